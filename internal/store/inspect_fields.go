package store

import (
	"iter"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/sluice/sluice/internal/anchor"
)

// Field is one piece of text in a store file, with the file's escapes undone.
type Field struct {
	Text string
	line int
	// block says that the text's lines are the file's, not escapes on one line.
	block bool
}

// Line returns the line of the file that holds the field's nth line.
func (f Field) Line(n int) int {
	if f.block {
		return f.line + n - 1
	}
	return f.line
}

// isOwnValue reports whether a value is a hash, an id or a time of sluice's
// making. The key alone is not trusted, since anyone can write a file and name
// it after its hash.
func isOwnValue(key, value string) bool {
	switch key {
	case "id", "session_id", "turn_id", "turns", "observations", "members", "merged", "detached", "superseded_by", "template", "head", "source_hash":
		return strings.Trim(strings.TrimPrefix(value, "sha256:"), "0123456789abcdef-") == ""
	case "replaces":
		_, isSession := SessionOf(value)
		return isSession || strings.Trim(value, "0123456789abcdefTZ-") == ""
	case "time", "at", "observed_at", "extracted_at":
		_, err := time.Parse(time.RFC3339, value)
		return err == nil
	}
	return false
}

// isOwnKey reports whether key is spelled as sluice's are.
func isOwnKey(key string) bool {
	return len(key) <= 16 && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") == ""
}

// yamlFields walks the document, not the types that it decodes into, so that a
// key which a later release adds is covered too.
func yamlFields(data []byte) []Field {
	var root yaml.Node
	text := string(data)
	if yaml.Unmarshal(data, &root) != nil || strings.Contains(text, "\n---") || strings.Contains(text, "\n...") {
		// The parser reads only the first of several documents.
		return []Field{{text, 1, true}}
	}
	var fields []Field
	for key, node := range yamlNodes(&root) {
		if comment := node.HeadComment + node.LineComment + node.FootComment; comment != "" {
			fields = append(fields, Field{comment, node.Line, false})
		}
		switch {
		case node.Kind != yaml.ScalarNode, key == "" && isOwnKey(node.Value), isOwnValue(key, node.Value):
		case node.Style&yaml.LiteralStyle != 0:
			fields = append(fields, Field{node.Value, node.Line + 1, true})
		default:
			fields = append(fields, Field{node.Value, node.Line, false})
		}
	}
	return fields
}

// yamlNodes yields every node with the key that it is the value of. A key has none.
func yamlNodes(root *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		var walk func(key string, node *yaml.Node) bool
		walk = func(key string, node *yaml.Node) bool {
			more := yield(key, node)
			for i := 0; more && i < len(node.Content); i++ {
				if node.Kind == yaml.MappingNode {
					if key = ""; i%2 == 1 {
						key = node.Content[i-1].Value
					}
				}
				more = walk(key, node.Content[i])
			}
			return more
		}
		walk("", root)
	}
}

// candidateFields covers a candidate that parsed: its front matter by value,
// its body by section, and its table of turns by cell.
func candidateFields(file string) []Field {
	_, body, _ := parseFrontMatter(file)
	head := file[:len(file)-len(body)]
	body, table := cutLast(body, turnTableHeading)

	var fields []Field
	line := 0
	for row := range strings.Lines(head) {
		line++
		// Each line is parsed alone, since a repeated key would hide a value.
		pair, _, _ := parseFrontMatter("---\n" + row + "---\n")
		for key, value := range pair {
			if !isOwnKey(key) {
				fields = append(fields, Field{key, line, false})
			}
			if !isOwnValue(key, value) {
				fields = append(fields, Field{value, line, false})
			}
		}
	}
	// Escape guarantees that only sluice's own lines start with '#'.
	for section := range strings.SplitAfterSeq(body, "\n#") {
		heading, text, _ := strings.Cut(section, "\n")
		fields = append(fields, Field{heading, line + 1, false})
		text = strings.TrimSuffix(strings.TrimRight(text, "#\n"), truncatedNote)
		fields = append(fields, Field{unescape(text), line + 2, true})
		line += strings.Count(section, "\n")
	}
	line += strings.Count(turnTableHeading, "\n")
	seen := map[string]bool{}
	for row := range strings.Lines(table) {
		line++
		for cell := range strings.SplitSeq(strings.Trim(row, "| \n"), " | ") {
			if !seen[cell] && !isOwnValue("id", cell) && !isOwnValue("time", cell) {
				seen[cell] = true
				fields = append(fields, Field{unescape(cell), line, false})
			}
		}
	}
	return fields
}

func cutLast(text, separator string) (before, after string) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):]
	}
	return text, ""
}

// anchorLine finds the first part of a file that lacks its anchor.
func anchorLine(dir string, data []byte) int {
	var root yaml.Node
	if dir == CandidatesDir || yaml.Unmarshal(data, &root) != nil {
		return 1 // the front matter
	}
	for key, node := range yamlNodes(&root) {
		var a anchor.Anchor
		anchored := node.Kind == yaml.MappingNode && (key == "observations" || key == "origin")
		if anchored && (node.Decode(&a) != nil || a.Validate() != nil) {
			return node.Line
		}
	}
	return 0
}
