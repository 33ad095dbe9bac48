package publish

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/plain"
)

// opener matches up to the character that would make a line a heading, a list,
// a quotation, a fence, a rule, a checkbox or the definition of a link.
var opener = lazyRegexp(`^(?:([-+=#>~\[])|([*_])(?: |[*_ ]*$)|\d+([.)])(?: |$))`)

// SafeLine makes text one line of Markdown that is safe to give an agent. It has
// no structure but its emphasis and code spans, and no @path in it makes an agent
// import a file. The text is not scanned for credentials.
func SafeLine(text string) string {
	text = plain.OneLine(text)
	mentions := strings.Contains(text, "@")
	var out strings.Builder
	for i := 0; i < len(text); {
		safe, n := escapeAt(text, i), 1
		switch {
		case text[i] == '`':
			safe, n = quoteCode(text, i, mentions)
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

// quoteCode returns what stands for the code span or stray backticks at text[i],
// and how many bytes that covers.
//
// The agents' parsers differ from CommonMark and from each other, so a line that
// mentions a path keeps only the spans that all of them pair alike: single
// backticks, with none escaped. A new span starts at each @ that follows a space,
// since in a list item Claude Code imports such a path even from inside one.
func quoteCode(text string, i int, mentions bool) (string, int) {
	ticks := backticks(text[i:])
	span := codeSpan(text[i:], ticks)
	usable := span != "" && !hasComment(span)
	switch {
	case !mentions && usable:
		return span, len(span)
	case !mentions:
		return strings.Repeat("\\`", ticks), ticks
	case usable && !inURL(text[:i]):
		code := strings.TrimSpace(span[ticks : len(span)-ticks])
		if code != "" && !strings.Contains(code, "`") && !strings.HasSuffix(code, `\`) && !strings.Contains(code, `\ @`) {
			return "`" + strings.ReplaceAll(code, " @", "` `@") + "`", len(span)
		}
	}
	return strings.Repeat("&#96;", ticks), ticks
}

// hasComment matters even in code, since tools that look for comments do not parse Markdown.
func hasComment(text string) bool {
	return strings.Contains(text, "<!--") || strings.Contains(text, "-->")
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

// inURL reports whether a backtick after this text could be taken as part of a bare URL.
func inURL(before string) bool {
	word := strings.ToLower(lastWord(before))
	return strings.Contains(word, "://") || strings.Contains(word, "www.")
}

// inAddress reports whether an @ after this text is the one in user@host, which no agent imports.
func inAddress(before string) bool {
	word := lastWord(before)
	last, _ := utf8.DecodeLastRuneInString(word)
	return last < utf8.RuneSelf && isWord(last) && !strings.Contains(word, "@")
}

// quoteMention puts the @path at text[i] in a code span, and returns how many bytes
// that covers. A backslash would not do, since Copilot ignores it. Where there
// can be no span, the @ becomes an entity.
func quoteMention(text string, i int) (string, int) {
	word, _, _ := strings.Cut(text[i:], " ")
	mention := strings.TrimRight(word, `.,;:!?)]}"'*_~\`)
	switch {
	case word == "@":
		return word, 1
	case strings.Contains(word, "`"), strings.HasSuffix(text[:i], "`"), hasComment(word), inURL(text[:i]):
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
