package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/jsonedit"
	"github.com/sluice/sluice/internal/plain"
)

// document is the text of a JSON object.
type document struct{ text string }

func parseDocument(text string) (*document, error) {
	if strings.TrimSpace(text) == "" {
		return &document{"{}\n"}, nil
	}
	// The parser's own message quotes the text, which may hold a credential.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, fmt.Errorf("line %d: not valid JSON, which has no comment or trailing comma; an agent skips such a file", 1+strings.Count(text[:bad.Offset-1], "\n"))
	}
	if !jsonedit.Parse(text).IsObject() {
		return nil, errors.New("the settings are not a JSON object")
	}
	return &document{text}, nil
}

// editJSON applies edit to a text that is an object, or blank. It returns "" if the edit took the last member.
func editJSON(text string, edit func(*document) error) (string, error) {
	d, err := parseDocument(text)
	if err != nil {
		return "", err
	}
	before := *d
	switch err := edit(d); {
	case err != nil || *d == before:
		return text, err
	case len(d.at().Children()) == 0:
		return "", nil
	case len(before.at().Children()) == 0:
		return indent(d.text, "", "  "), nil
	}
	return d.text, nil
}

func marshal[T any](value T) string {
	line, _ := plain.JSONLine(value) // plain data always encodes
	return strings.TrimSpace(line)
}

func indent(value, prefix, step string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(value), prefix, step) // the value is valid
	return out.String()
}

// at returns the value under a path of keys.
func (d *document) at(path ...string) jsonedit.Node {
	n := jsonedit.Parse(d.text)
	for _, key := range path {
		n = n.Member(key)
	}
	return n
}

// layOut gives a child of parent the indentation of the others.
func (d *document) layOut(value string, parent jsonedit.Node) string {
	_, step, _ := strings.Cut(d.at().Margin(d.text), "\n")
	if _, prefix, onLines := strings.Cut(parent.Margin(d.text), "\n"); onLines {
		return indent(value, prefix, step)
	}
	return value
}

// add puts a value under a key of the object at path or, without a key, into the
// array there. It makes what is missing of the path.
func (d *document) add(path []string, key, value string) error {
	opening, closing, label := "[", "]", ""
	if key != "" {
		opening, closing, label = "{", "}", strconv.Quote(key)+": "
	}
	switch parent, last := d.at(path...), len(path)-1; {
	case !parent.Exists():
		return d.add(path[:last], path[last], opening+label+value+closing)
	case !strings.HasPrefix(parent.Raw, opening):
		return fmt.Errorf("%q is not of the form %s", path[last], opening+closing)
	default:
		d.text = parent.Insert(d.text, label+d.layOut(value, parent))
		return nil
	}
}

// remove deletes a value, and each object or array that held nothing else.
func (d *document) remove(n jsonedit.Node) {
	isIt := func(child jsonedit.Node) bool { return child.Index == n.Index }
	parent := d.at().Find(func(each jsonedit.Node) bool { return slices.ContainsFunc(each.Children(), isIt) })
	if len(parent.Children()) == 1 && parent.Index != d.at().Index {
		d.remove(parent)
	} else {
		d.text = parent.Delete(d.text, slices.IndexFunc(parent.Children(), isIt))
	}
}
