package contextrepo

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

const jsonSpace = " \t\r\n"

// node is a value of a valid JSON text, which knows its place in that text.
// The zero node does not exist and has no children.
type node struct {
	gjson.Result
	// key exists if the value is a member of an object.
	key gjson.Result
}

func parseJSON(text string) node {
	return node{Result: gjson.Parse(strings.TrimRight(text, jsonSpace))}
}

func (n node) start() int {
	if n.key.Exists() {
		return n.key.Index
	}
	return n.Index
}

func (n node) end() int { return n.Index + len(n.Raw) }

func (n node) children() []node {
	var children []node
	if n.Type == gjson.JSON {
		n.ForEach(func(key, value gjson.Result) bool {
			if n.IsArray() {
				key = gjson.Result{}
			}
			children = append(children, node{value, key})
			return true
		})
	}
	return children
}

// find returns the shallowest node that matches, starting with n.
func (n node) find(matches func(node) bool) node {
	for queue := []node{n}; len(queue) > 0; queue = append(queue[1:], queue[0].children()...) {
		if matches(queue[0]) {
			return queue[0]
		}
	}
	return node{}
}

// strings returns every string at or under n.
func (n node) strings() []string {
	if n.Type == gjson.String {
		return []string{n.Str}
	}
	var all []string
	for _, child := range n.children() {
		all = append(all, child.strings()...)
	}
	return all
}

// list returns the list of files that n is, or that it holds as in {"files": […]}.
func (n node) list() node {
	if n.IsArray() {
		return n
	}
	return n.find(func(each node) bool {
		return each.IsArray() && (each.key.Str == "files" || strings.Contains(each.Raw, `.md"`))
	})
}

// name is a task's key or, in a list of tasks, what the task calls itself.
func (n node) name() string { return cmp.Or(n.key.Str, n.Get("task").Str, n.Get("name").Str) }

// insert returns text with item as n's last child, laid out like the one before it.
func (n node) insert(text, item string) string {
	children := n.children()
	if len(children) > 0 {
		last := children[len(children)-1]
		return text[:last.end()] + "," + cmp.Or(spaceBefore(text, last.start()), " ") + item + text[last.end():]
	}
	if margin := spaceBefore(text, n.start()); n.IsObject() && strings.Contains(margin, "\n") {
		item = margin + strings.TrimLeft(margin, "\r\n") + item + margin
	}
	return text[:n.Index+1] + item + text[n.end()-1:]
}

// delete returns text without n's child i. It undoes insert.
func (n node) delete(text string, i int) string {
	switch children := n.children(); {
	case i > 0:
		return text[:children[i-1].end()] + text[children[i].end():]
	case len(children) > 1:
		return text[:children[0].start()] + text[children[1].start():]
	}
	return text[:n.Index+1] + text[n.end()-1:]
}

// spaceBefore returns the space that leads up to text[at], with one line end at most.
func spaceBefore(text string, at int) string {
	space := text[len(strings.TrimRight(text[:at], jsonSpace)):at]
	if i := strings.LastIndexByte(space, '\n'); i >= 0 {
		return space[len(strings.TrimSuffix(space[:i], "\r")):]
	}
	return space
}
