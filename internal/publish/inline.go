package publish

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/redact"
)

// flatten makes text one line, with nothing invisible in it.
func flatten(text string) string { return strings.Join(strings.Fields(redact.Clean(text)), " ") }

// opener matches up to the character that would make a line a heading, a list,
// a quotation, a fence, a rule, a checkbox or the definition of a link.
var opener = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([-+=#>~\[])|([*_])(?: |[*_ ]*$)|\d+([.)])(?: |$))`)
})

// inline makes text one line of Markdown that has no structure but its emphasis
// and its code spans, in which an agent should find commands exactly as typed.
func inline(text string) string {
	text = flatten(text)
	var out strings.Builder
	for i := 0; i < len(text); {
		if text[i] != '`' {
			out.WriteString(escapeAt(text, i))
			i++
			continue
		}
		ticks := backticks(text[i:])
		span := codeSpan(text[i:], ticks)
		// Tools that look for comments and markers know nothing of code spans.
		if span == "" || strings.Contains(span, "<!--") || strings.Contains(span, "-->") {
			out.WriteString(strings.Repeat("\\`", ticks))
			i += ticks
			continue
		}
		out.WriteString(span)
		i += len(span)
	}
	line := out.String()
	if m := opener().FindStringSubmatchIndex(line); m != nil {
		at := max(m[2], m[4], m[6])
		return line[:at] + `\` + line[at:]
	}
	return line
}

// escapeAt returns what stands for the byte text[i] outside a code span.
func escapeAt(text string, i int) string {
	before, char, after := text[:i], text[i:i+1], text[i+1:]
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case char == "<" && next == '!':
		return "&lt;"
	case char == ">" && strings.HasSuffix(before, "--"):
		return "&gt;"
	case char == "<" && next != ' ',
		char == "(" && last == ']',
		char == `\` && !isWord(next) && next != ' ',
		// Several agents read @path as an order to import that file.
		char == "@" && !isWord(last):
		return `\` + char
	}
	return char
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func backticks(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }

// codeSpan returns the span that text's opening ticks start, or "" if nothing closes it.
func codeSpan(text string, ticks int) string {
	for i := ticks; i < len(text); {
		n := backticks(text[i:])
		if n == ticks {
			return text[:i+n]
		}
		i += max(n, 1)
	}
	return ""
}
