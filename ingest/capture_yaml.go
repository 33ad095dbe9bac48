package ingest

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

// The extension writes files that are not valid YAML as a whole: items lack
// their last line feed, and blocks hold characters that YAML forbids or takes
// for line ends. So a capture is split at its unindented lines first.

// section is a key and everything indented under it.
type section struct {
	// key is empty for an unindented line that is not `key: value`.
	key string
	// rest follows the colon, and body is the lines below.
	rest, body string
	line       int
}

// sections splits text, whose first line has the given number.
func sections(text string, line int) iter.Seq[section] {
	return func(yield func(section) bool) {
		var open section
		bodyAt, at := 0, 0
		for row := range strings.Lines(text) {
			if first := row[0]; first != ' ' && first != '\t' && first != '\n' && (first != '-' || !isList(open)) {
				if open.body = text[bodyAt:at]; open.line > 0 && !yield(open) {
					return
				}
				key, rest, ok := strings.Cut(row, ":")
				if key = strings.TrimSpace(key); !ok || strings.ContainsAny(key, " #") {
					key, rest = "", row
				}
				open, bodyAt = section{key: key, rest: strings.TrimSpace(rest), line: line}, at+len(row)
			}
			at += len(row)
			line++
		}
		if open.body = text[bodyAt:]; open.line > 0 {
			yield(open)
		}
	}
}

// isList reports whether unindented items may follow, as a YAML formatter leaves them.
func isList(s section) bool { return s.key != "" && s.rest == "" }

func parseYAMLCapture(text string) (capture, error) {
	var c capture
	fields := map[string]*value{"timestamp": &c.timestamp, "sessionId": &c.sessionID, "prompt": &c.prompt, "response": &c.response}
	inText := false
	for s := range sections(text, 1) {
		field := fields[s.key]
		marker := s.key == "" && (s.rest == "---" || s.rest == "..." || strings.HasPrefix(s.rest, "#"))
		switch {
		case field != nil && field.line > 0:
			return c, &SyntaxError{s.line, "a second " + s.key + "; a capture holds one turn"}
		case field != nil:
			var err error
			if field.text, err = s.scalar(); err != nil {
				return c, err
			}
			field.line = s.line
		case s.key == "tools":
			c.tools = s
		case inText && s.key == "" && (!marker || strings.TrimSpace(s.body) != ""):
			return c, &SyntaxError{s.line, "a line of text is not indented under its key"}
		}
		inText = s.key == "prompt" || s.key == "response" || inText && marker
	}
	return c, nil
}

// scalar returns the section's value as text.
func (s section) scalar() (string, error) {
	if strings.HasPrefix(s.rest, "|") {
		if strings.Contains(s.rest[:min(len(s.rest), 3)], "2") {
			return dedent(s.body, 2), nil
		}
		return dedent(s.body, len(s.body)), nil
	}
	// The extension quotes as JSON does, half a surrogate pair and all.
	if strings.HasPrefix(s.rest, `"`) && gjson.Valid(s.rest) && strings.TrimSpace(s.body) == "" {
		return gjson.Parse(s.rest).Str, nil
	}
	// Only a scalar is handed to the parser, so nothing nests and no alias expands.
	var document struct{ Value yaml.Node }
	if strings.IndexAny(s.rest, "[{*&") == 0 ||
		yaml.Unmarshal([]byte("value: "+s.rest+"\n"+s.body), &document) != nil || document.Value.Kind != yaml.ScalarNode {
		return "", &SyntaxError{s.line, "the value of " + s.key + " is not a plain, quoted or block string"}
	}
	return document.Value.Value, nil
}

// dedent removes the indentation that all of a block's lines share, up to indent spaces.
func dedent(block string, indent int) string {
	for row := range strings.Lines(block) {
		if strings.TrimSpace(row) != "" {
			indent = min(indent, leadingSpaces(row))
		}
	}
	var out strings.Builder
	for row := range strings.Lines(block) {
		out.WriteString(row[min(indent, leadingSpaces(row)):])
	}
	return out.String()
}

func leadingSpaces(row string) int { return len(row) - len(strings.TrimLeft(row, " ")) }

// items yields the entries of a list of mappings, each as a body of sections.
func (s section) items() iter.Seq[section] {
	return func(yield func(section) bool) {
		line := s.line
		for i, item := range strings.Split("\n"+dedent(s.body, len(s.body)), "\n-") {
			if i > 0 && !yield(section{body: dedent(" "+item, len(item)), line: line}) {
				return
			}
			line += strings.Count(item, "\n") + 1
		}
	}
}
