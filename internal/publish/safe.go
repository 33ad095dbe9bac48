package publish

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/plain"
)

// opener matches up to the character that would make a line a heading, a list,
// a quotation, a fence, a rule, a checkbox or the definition of a link.
var opener = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([-+=#>~\[])|([*_])(?: |[*_ ]*$)|\d+([.)])(?: |$))`)
})

// SafeLine makes text one line of Markdown that is safe to give an agent. It has
// no structure but its emphasis and code spans, and no @path in it makes an agent
// import a file. The text is not scanned for credentials.
func SafeLine(text string) string {
	text = plain.OneLine(text)
	// Copilot pairs backticks without regard to escapes, and would misplace the spans.
	strayTick := "\\`"
	if strings.Contains(text, "@") {
		strayTick = "&#96;"
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		safe, n := escapeAt(text, i), 1
		switch {
		case text[i] == '`':
			n = backticks(text[i:])
			safe = strings.Repeat(strayTick, n)
			if span := codeSpan(text[i:], n); keepsSpan(span) {
				safe, n = splitAtMentions(span), len(span)
			}
		case text[i] == '@' && !inAddress(text[:i]):
			safe, n = quoteMention(text, i)
		}
		out.WriteString(safe)
		i += n
	}
	line := out.String()
	if m := opener().FindStringSubmatchIndex(line); m != nil {
		at := max(m[2], m[4], m[6])
		return line[:at] + `\` + line[at:]
	}
	return line
}

// keepsSpan reports whether a code span can stay one.
func keepsSpan(span string) bool {
	ticks := backticks(span)
	return span != "" && !hasComment(span) && (!strings.Contains(span, "@") || strings.Count(span, "`") == 2*ticks)
}

// hasComment matters even in code, since tools that look for comments do not parse Markdown.
func hasComment(text string) bool {
	return strings.Contains(text, "<!--") || strings.Contains(text, "-->")
}

// splitAtMentions starts a new code span at each @ that follows a space. In a
// list item, Claude Code imports such a path even from inside a span.
func splitAtMentions(span string) string {
	if !strings.Contains(span, " @") {
		return span
	}
	return "`" + strings.ReplaceAll(strings.Trim(span, "` "), " @", "` `@") + "`"
}

// inAddress reports whether an @ after this text is the one in user@host, which no agent imports.
func inAddress(before string) bool {
	word := before[strings.LastIndexByte(before, ' ')+1:]
	last, _ := utf8.DecodeLastRuneInString(word)
	return last < utf8.RuneSelf && isWord(last) && !strings.Contains(word, "@")
}

// quoteMention puts the @path at text[i] in a code span, and returns how many bytes
// that covers. A backslash would not do, since Copilot ignores it. Where there
// can be no span, the @ becomes an entity.
func quoteMention(text string, i int) (string, int) {
	word, _, _ := strings.Cut(text[i:], " ")
	mention := strings.TrimRight(word, `.,;:!?)]}"'*_~`)
	switch {
	case word == "@":
		return word, 1
	case strings.Contains(word, "`"), strings.HasSuffix(text[:i], "`"), hasComment(word):
		return "&#64;", 1
	}
	return "`" + mention + "`", len(mention)
}

// escapeAt returns what stands for the byte text[i] outside a code span.
func escapeAt(text string, i int) string {
	before, char, after := text[:i], text[i:i+1], text[i+1:]
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case char == "<" && next == '!':
		return "&lt;"
	case char == ">" && strings.HasSuffix(before, "--"):
		return "&gt;"
	case char == "<" && next != ' ',
		char == "(" && strings.HasSuffix(before, "]"),
		char == `\` && !isWord(next) && next != ' ':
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
