package review

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
)

// The keys of a queue file, beside the fields.
const (
	schemaKey   Field = "schema"
	exportedKey Field = "exported"
	rulesKey    Field = "rules"
	seenKey     Field = "seen"
	decisionKey Field = "decision"
)

// queueFile is an export as a person left it. It is read node by node, so that
// every mistake has a line and no alias is ever expanded.
type queueFile struct {
	// exported is the day from which 30d counts, so that it means one date.
	exported time.Time
	known    Known
	entries  []entry
	invalid  ValidationErrors
}

// entry is one rule of the file. Its Action is empty if it is undecided.
type entry struct {
	Request
	lines map[Field]int
}

// readQueueFile fails if r is no queue file at all. Lesser mistakes are in the result.
func readQueueFile(r io.Reader, now time.Time) (*queueFile, error) {
	root, err := readYAML(r)
	if err != nil {
		return nil, err
	}
	f := &queueFile{exported: now, known: Known{}}
	top := f.mapping(root, schemaKey, exportedKey, rulesKey, seenKey)
	switch schema := strings.ToLower(f.scalar(top[schemaKey], schemaKey)); {
	case schema == queueSchema:
	case strings.HasPrefix(schema, strings.TrimSuffix(queueSchema, "1")):
		return nil, invalidAt(top[schemaKey].Line, "the file was exported by a newer sluice; upgrade to apply it")
	default:
		return nil, invalidAt(root.Line, "this is not a queue file: it lacks `schema: "+queueSchema+"`")
	}
	if value := f.scalar(top[exportedKey], exportedKey); value != "" {
		day, _ := parseExpires(value, now)
		if f.exported, err = time.Parse(time.DateOnly, day); err != nil {
			f.exported = now
			f.refuse(top[exportedKey], "exported must be a date as YYYY-MM-DD")
		}
	}
	for m := range strings.FieldsSeq(f.scalar(top[seenKey], seenKey)) {
		f.known[strings.ToLower(m)] = true
	}
	switch list := top[rulesKey]; {
	case list == nil:
		f.refuse(root, "the file has no list of rules")
	case list.Kind == yaml.SequenceNode:
		for _, item := range list.Content {
			f.readEntry(item)
		}
	case !blank(list):
		f.refuse(list, "rules must be a list, with `- id:` before each rule")
	}
	return f, nil
}

func (f *queueFile) refuse(at *yaml.Node, format string, args ...any) {
	f.invalid = append(f.invalid, ValidationError{Line: at.Line, Err: fmt.Errorf(format, args...)})
}

func (f *queueFile) readEntry(node *yaml.Node) {
	if blank(node) {
		return
	}
	exportedKeys := []Field{ID, decisionKey, Text, Scope, Expires, Target, Reason}
	values := f.mapping(node, append(exportedKeys, About, Tier)...)
	if values == nil {
		return
	}
	e := entry{Request: Request{Typed: Typed{}}, lines: map[Field]int{ID: node.Line}}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		e.lines[key] = values[key].Line
		before := len(f.invalid)
		if value := f.scalar(values[key], key); len(f.invalid) == before {
			e.Typed[key] = value
		}
	}
	for _, key := range exportedKeys {
		if values[key] == nil && strings.Contains(plain.OneLine(e.Typed[Text])+" ", " "+string(key)+": ") {
			f.refuse(values[Text], "the %s line is indented so far that it is part of the text; line it up with `text:`", key)
		}
	}
	e.ID = e.Typed[ID]
	action, err := parseAction(e.Typed[decisionKey])
	switch {
	case err != nil:
		f.refuse(values[decisionKey], "%w", err)
	case e.ID == "" && action != "":
		f.refuse(node, "the rule has no id; `sluice add` makes a new rule")
	default:
		e.Action = action
	}
	e.Typed = f.meant(e.Action, e.Typed)
	f.entries = append(f.entries, e)
}

// meant returns the values that bear on an action, with blanks read as a person means them.
func (f *queueFile) meant(action rules.Action, values Typed) Typed {
	typed := Typed{}
	for key, value := range values {
		switch {
		case key == ID, key == decisionKey, value == "" && slices.Contains([]Field{Target, Reason, About, Tier}, key):
		case key != Reason && (action == rules.Reject || action == rules.Retire):
		case key != Expires:
			typed[key] = value
		default:
			// What does not parse is refused later, if the rule is approved.
			day, _ := parseExpires(cmp.Or(value, Never), f.exported)
			typed[key] = cmp.Or(day, value)
		}
	}
	return typed
}

func parseAction(word string) (rules.Action, error) {
	switch strings.ToLower(strings.TrimSuffix(word, ".")) {
	case "approve", "approved":
		return rules.Approve, nil
	case "reject", "rejected":
		return rules.Reject, nil
	case "retire", "retired":
		return rules.Retire, nil
	case "", "skip", "pending":
		return "", nil
	case "yes", "no", "y", "n", "true", "false", "on", "off", "x", "ok":
		return "", errors.New("a yes or a no is not a decision; write approve or reject, or leave it blank")
	}
	return "", errors.New("the decision must be approve, reject, retire or blank")
}

// mapping returns a mapping's values by key, in any letter case, or nil if node is none.
func (f *queueFile) mapping(node *yaml.Node, keys ...Field) map[Field]*yaml.Node {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = string(key)
	}
	if node.Kind != yaml.MappingNode {
		f.refuse(node, "expected `key: value` lines, with the keys %s", strings.Join(names, ", "))
		return nil
	}
	values := map[Field]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key := Field(strings.ToLower(plain.OneLine(pair[0].Value))); {
		case !slices.Contains(keys, key):
			f.refuse(pair[0], "unknown key; the keys here are %s", strings.Join(names, ", "))
		case values[key] != nil:
			f.refuse(pair[0], "%s is given twice", key)
		default:
			values[key] = pair[1]
			// A blank value's own position can be that of the next key.
			pair[1].Line = pair[0].Line
			pair[1].LineComment += pair[0].LineComment
		}
	}
	return values
}

// scalar returns a value as it was typed, whatever type YAML would give it. It
// refuses one from which YAML has taken something.
func (f *queueFile) scalar(node *yaml.Node, key Field) string {
	const advice = "write it on the line below `%[1]s: >-`, indented"
	prose := key == Text || key == Reason
	switch {
	case node == nil:
	case node.Kind == yaml.AliasNode || node.Anchor != "" || node.Style&yaml.TaggedStyle != 0:
		f.refuse(node, "the %s starts with *, & or !, and a queue file has no aliases or tags; "+advice, key)
	case node.Kind != yaml.ScalarNode:
		f.refuse(node, "the %s must be one value, not a list or a mapping; "+advice, key)
	case prose && node.Style == 0 && node.LineComment != "":
		f.refuse(node, "YAML would cut the %s at its #; "+advice, key)
	case prose && node.Style == yaml.DoubleQuotedStyle && strings.ContainsFunc(node.Value, unicode.IsControl):
		f.refuse(node, "YAML reads a backslash between double quotes as an escape in the %s; "+advice, key)
	case prose && !blank(node):
		return strings.TrimSpace(node.Value)
	case !blank(node):
		return plain.OneLine(node.Value)
	}
	return ""
}

func blank(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }
