// Package jsonedit searches a JSON text, and edits it so that its layout stays.
// An edit returns a new text, which must be parsed again.
package jsonedit

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

const jsonSpace = " \t\r\n"

// Node is a value of a valid JSON text, which knows its place in that text.
// The zero Node does not exist and has no children.
type Node struct {
	gjson.Result
	// Key exists if the value is a member of an object.
	Key gjson.Result
}

// Parse returns the root of a text, which must be valid.
func Parse(text string) Node {
	return Node{Result: gjson.Parse(strings.TrimRight(text, jsonSpace))}
}

func (n Node) start() int {
	if n.Key.Exists() {
		return n.Key.Index
	}
	return n.Index
}

// End is the offset after the value.
func (n Node) End() int { return n.Index + len(n.Raw) }

// Children returns the members of an object, or the elements of an array.
func (n Node) Children() []Node {
	var children []Node
	if n.Type == gjson.JSON {
		n.ForEach(func(key, value gjson.Result) bool {
			if n.IsArray() {
				key = gjson.Result{}
			}
			children = append(children, Node{value, key})
			return true
		})
	}
	return children
}

// Find returns the shallowest node that matches, starting with n.
func (n Node) Find(matches func(Node) bool) Node {
	for queue := []Node{n}; len(queue) > 0; queue = append(queue[1:], queue[0].Children()...) {
		if matches(queue[0]) {
			return queue[0]
		}
	}
	return Node{}
}

// Member returns the value of an object under a key.
func (n Node) Member(key string) Node {
	for _, child := range n.Children() {
		if child.Key.Str == key {
			return child
		}
	}
	return Node{}
}

// Margin returns the space that Insert puts before an item.
func (n Node) Margin(text string) string {
	if children := n.Children(); len(children) > 0 {
		return cmp.Or(spaceBefore(text, children[len(children)-1].start()), " ")
	}
	if own := spaceBefore(text, n.start()); n.IsObject() && strings.Contains(own, "\n") {
		return own + strings.TrimLeft(own, "\r\n")
	}
	return ""
}

// Insert returns text with item as n's last child, laid out like the one before it.
func (n Node) Insert(text, item string) string {
	margin := n.Margin(text)
	if children := n.Children(); len(children) > 0 {
		end := children[len(children)-1].End()
		return text[:end] + "," + margin + item + text[end:]
	}
	if margin != "" {
		item = margin + item + spaceBefore(text, n.start())
	}
	return text[:n.Index+1] + item + text[n.End()-1:]
}

// Replace returns text with another value in n's place.
func (n Node) Replace(text, value string) string { return text[:n.Index] + value + text[n.End():] }

// Delete returns text without n's child i. It undoes Insert.
func (n Node) Delete(text string, i int) string {
	switch children := n.Children(); {
	case i > 0:
		return text[:children[i-1].End()] + text[children[i].End():]
	case len(children) > 1:
		return text[:children[0].start()] + text[children[1].start():]
	}
	return text[:n.Index+1] + text[n.End()-1:]
}

// spaceBefore returns the space that leads up to text[at], with one line end at most.
func spaceBefore(text string, at int) string {
	space := text[len(strings.TrimRight(text[:at], jsonSpace)):at]
	if i := strings.LastIndexByte(space, '\n'); i >= 0 {
		return space[len(strings.TrimSuffix(space[:i], "\r")):]
	}
	return space
}
