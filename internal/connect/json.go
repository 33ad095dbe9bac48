package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// node is a JSON value that can be edited with its layout kept. Its
// Value is nil if there is no such value, and then its methods find nothing.
type node struct {
	*hujson.Value
	// indent is that of the value's own line, and step what each level adds.
	indent, step string
}

// editJSON applies edit to a document that is an object, or empty. It returns
// nothing if the edit took the last member.
func editJSON(text []byte, edit func(root node) error) ([]byte, error) {
	document := text
	if len(bytes.TrimSpace(text)) == 0 {
		document = []byte("{}\n")
	}
	value, err := hujson.Parse(document)
	if err != nil {
		// The message goes on to quote the text, which may hold a credential.
		where, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, fmt.Errorf("%s: not valid JSON", where)
	}
	if !value.IsStandard() {
		return nil, errors.New("JSON allows no comment or trailing comma, and an agent skips a file that has one")
	}
	root := node{Value: &value, step: "  "}
	if root.object() == nil {
		return nil, errors.New("the settings are not a JSON object")
	}
	if m := regexp.MustCompile(`\n([ \t]+)"`).FindSubmatch(document); m != nil {
		root.step = string(m[1])
	}
	wasEmpty := root.empty()
	switch err := edit(root); {
	case err != nil:
		return nil, err
	case root.empty() && wasEmpty:
		return text, nil
	case string(bytes.TrimSpace(value.Pack())) == "{}":
		return nil, nil
	}
	return value.Pack(), nil
}

func marshal[T any](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data always encodes
	return bytes.TrimSpace(out.Bytes())
}

func as[T hujson.ValueTrimmed](n node) (value T) {
	if n.Value != nil {
		value, _ = n.Value.Value.(T)
	}
	return value
}

func (n node) object() *hujson.Object { return as[*hujson.Object](n) }
func (n node) array() *hujson.Array   { return as[*hujson.Array](n) }

func (n node) child(v *hujson.Value) node { return node{v, n.indent + n.step, n.step} }

// text returns a string's content, or "".
func (n node) text() string {
	if literal := as[hujson.Literal](n); literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func (n node) empty() bool {
	return n.object() != nil && len(n.object().Members) == 0 || n.array() != nil && len(n.array().Elements) == 0
}

func (n node) index(name string) int {
	if n.object() == nil {
		return -1
	}
	return slices.IndexFunc(n.object().Members, func(m hujson.ObjectMember) bool { return n.child(&m.Name).text() == name })
}

func (n node) member(name string) node {
	if i := n.index(name); i >= 0 {
		return n.child(&n.object().Members[i].Value)
	}
	return node{}
}

func (n node) elements() (elements []node) {
	if array := n.array(); array != nil {
		for i := range array.Elements {
			elements = append(elements, n.child(&array.Elements[i]))
		}
	}
	return elements
}

// ensure returns the named member, which it adds as empty, "{}" or "[]", if there is none.
func (n node) ensure(name, empty string) (node, error) {
	if n.index(name) < 0 {
		n.add(name, []byte(empty))
	}
	member := n.member(name)
	if byte(member.Value.Value.Kind()) != empty[0] {
		return member, fmt.Errorf("%q is not of the form %s", name, empty)
	}
	return member, nil
}

// add appends a value to an array or, under a name, to an object.
func (n node) add(name string, data []byte) {
	var indented bytes.Buffer
	_ = json.Indent(&indented, data, n.indent+n.step, n.step) // the data is valid
	value, _ := hujson.Parse(indented.Bytes())
	before := hujson.Extra("\n" + n.indent + n.step)
	if n.empty() {
		*n.end() = hujson.Extra("\n" + n.indent)
	}
	if array := n.array(); array != nil {
		value.BeforeExtra = before
		array.Elements = append(array.Elements, value)
		return
	}
	value.BeforeExtra = hujson.Extra(" ")
	n.object().Members = append(n.object().Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: value})
}

// end returns the space before the closing bracket.
func (n node) end() *hujson.Extra {
	if array := n.array(); array != nil {
		return &array.AfterExtra
	}
	return &n.object().AfterExtra
}

// deleteElements deletes the elements that match, and reports whether there were any.
func (n node) deleteElements(match func(node) bool) bool {
	deleted := false
	for i, element := range slices.Backward(n.elements()) {
		if match(element) {
			n.array().Elements, deleted = slices.Delete(n.array().Elements, i, i+1), true
			n.closeIfEmpty()
		}
	}
	return deleted
}

func (n node) deleteMember(name string) {
	i := n.index(name)
	n.object().Members = slices.Delete(n.object().Members, i, i+1)
	n.closeIfEmpty()
}

// deleteIfEmpty deletes a member that is an empty object or array, and reports whether it did.
func (n node) deleteIfEmpty(name string) bool {
	empty := n.member(name).empty()
	if empty {
		n.deleteMember(name)
	}
	return empty
}

func (n node) closeIfEmpty() {
	if n.empty() {
		*n.end() = nil
	}
}
