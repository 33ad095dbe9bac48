package store

import "strings"

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// Escape puts a backslash wherever text would otherwise give a Markdown file
// structure: a heading, a rule, front matter, a fence, HTML, a link or an
// image. Lists and emphasis are left as typed, and unescape undoes it exactly.
func Escape(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 8)
	for line := range strings.Lines(text) {
		opener := blockOpener(line)
		for i := range len(line) {
			switch c := line[i]; {
			case i == opener, c == '<',
				(c == '(' || c == ':') && i > 0 && line[i-1] == ']',
				c == '\\' && (i+1 == len(line) || isPunctuation(line[i+1])):
				out.WriteByte('\\')
			}
			out.WriteByte(line[i])
		}
	}
	return out.String()
}

// blockOpener returns the index of the character that makes line a heading, an
// underline, a fence or one of a candidate's own notes, or -1.
func blockOpener(line string) int {
	// Any of these may stand inside a list item or a quotation.
	rest := strings.TrimLeft(line, " \t>*+-_0123456789.)")
	for _, opener := range []string{"#", "```", "~~~", "[truncated", "|"} {
		if strings.HasPrefix(rest, opener) {
			return len(line) - len(rest)
		}
	}
	if strings.Trim(rest, "= \t\n") == "" {
		return strings.IndexAny(line, "-=*_")
	}
	return -1
}

func isPunctuation(c byte) bool { return strings.IndexByte(punctuation, c) >= 0 }

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && isPunctuation(text[i+1]) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
