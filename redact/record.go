package redact

import (
	"strings"
)

var (
	fieldOperatorBytes = setOf("\\\"'`*:=> \t")
	// nameField matches a field that says what a record holds, in JSON, YAML, XML, HCL or options.
	nameField = lazyRegexp(`(?i)(?:(?:name|key|id|label|type|title|variable|field|header|purpose|setting|parameter)[\\"'*]*[ \t]*[:=>]+|--?(?:name|key|n|secret-id) |(?:variable|output) )[ \t\\"'*]*([\w./:-]+(?: [A-Za-z]+\b){0,2})`)
)

func endsFieldName(text string, keyword span) bool {
	return fieldOperatorBytes.at(text, keyword.end) && (text[keyword.end] != ' ' || !lowers.at(text, keyword.end+1) || strings.HasSuffix(text[:keyword.start], "-"))
}

// readNamedValue finds the "value" of a record whose name, in another field, labels it.
func readNamedValue(text string, keyword span) span {
	start := fieldOperatorBytes.skip(text, keyword.end, 24)
	if !strings.ContainsAny(text[keyword.end:start], ":=>") && !strings.HasSuffix(text[:keyword.start], "-") {
		return span{}
	}
	if text[start-1] == '"' || text[start-1] == '\'' {
		start--
	}
	v := valueAt(text, start)
	s := strings.TrimSuffix(v.of(text), `\`)
	if s == "" || !isPassword(s) && !isToken(s) {
		return span{}
	}
	before, after := recordAround(text, span{keyword.start, v.end})
	names := nameField().FindAllStringSubmatch(before, -1)
	for _, name := range append(names, nameField().FindAllStringSubmatch(after, -1)...) {
		if cueOfName(name[1]).accepts(s) || strings.HasPrefix(name[1], "SecureString") && secretCue.accepts(s) {
			return v.whole(text)
		}
	}
	return span{}
}

// recordAround returns the text on each side of a field that belongs to the same record.
func recordAround(text string, field span) (before, after string) {
	start, end := field.start, field.end
	for depth := 0; start > max(0, field.start-maxRow); start-- {
		if depth += nesting[text[start-1]]; depth > 0 {
			// In HCL a block's name stands before its brace.
			if line, _ := lineOf(text, span{start, start}, maxName); hasAnyPrefix(line.of(text), "variable ", "output ") {
				start = line.start
			}
			break
		}
		if startsRecord(text[start-1:]) {
			break
		}
	}
	for depth := 0; end < min(len(text), field.end+maxRow) && !startsRecord(text[end:]); end++ {
		if depth += nesting[text[end]]; depth < 0 {
			break
		}
	}
	before, after = text[start:field.start], text[field.end:end]
	// If no separator lies between records, each has one value, and its name comes first.
	if i := max(strings.LastIndex(before, "value"), strings.LastIndex(before, "Value")); i >= 0 {
		before = before[i:]
	}
	if indexFold(strings.Replace(after, "</", "", 1), "value") > 0 {
		after = ""
	}
	return before, after
}

var nesting = [256]int{'{': 1, '}': -1}

func startsRecord(s string) bool {
	return s[0] == '\n' && hasAnyPrefix(s[blanks.skip(s, 1, 32):], "\n", "- ") || strings.HasPrefix(s, "/>")
}
