package syncrepo

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sluice/sluice/redact"
)

// maxEscapeDepth covers a tool's arguments: a command, in JSON, in a YAML string.
const maxEscapeDepth = 3

// decoding is one way to read a file as text.
type decoding struct {
	text string
	// lines holds the file's line for each line of text, if they differ.
	lines []int
}

// line returns the line of the file that the decoding's nth line comes from.
func (r decoding) line(n int) int {
	if r.lines == nil {
		return n
	}
	return r.lines[min(n, len(r.lines))-1]
}

// decodeBOM undoes the encoding in which an editor saved a file.
func decodeBOM(data []byte) string {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return string(data)
	}
	return string(decoded)
}

// decodings returns a file's text as a person would see it, and then as a parser
// would at each depth of escaping. It needs no parser itself, since captures are
// often not valid YAML and the same goes for whatever else lies in a store.
func decodings(text string) []decoding {
	all := []decoding{decoding{text: text}.rewrite(redact.Clean)}
	for range maxEscapeDepth {
		last := all[len(all)-1]
		if !strings.Contains(last.text, `\`) && !strings.Contains(last.text, "''") {
			break
		}
		next := last.rewrite(func(line string) string { return redact.Clean(unescape(line)) })
		if next.text == last.text {
			break
		}
		all = append(all, next)
	}
	return all
}

// rewrite passes each line through f, which may split it or join it to the next.
func (r decoding) rewrite(f func(line string) string) decoding {
	var out strings.Builder
	out.Grow(len(r.text))
	var lines []int
	n, joined := 0, false
	for line := range strings.Lines(r.text) {
		n++
		if joined {
			line = strings.TrimLeft(line, " \t")
		} else {
			lines = append(lines, r.line(n))
		}
		line = f(line)
		out.WriteString(line)
		inner, ended := strings.CutSuffix(line, "\n")
		for range strings.Count(inner, "\n") {
			lines = append(lines, r.line(n))
		}
		joined = !ended
	}
	return decoding{out.String(), lines}
}

// unescape undoes one level of the escapes of JSON, YAML and Markdown in a line.
// Whatever is not an escape stays as it is.
func unescape(line string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(line, `\`)
		out.WriteString(strings.ReplaceAll(before, "''", "'"))
		if !found {
			return out.String()
		}
		text, size := escaped(rest)
		out.WriteString(text)
		line = rest[size:]
	}
}

// escaped returns the text that follows a backslash, and how many bytes spell it.
func escaped(rest string) (text string, size int) {
	const letters, controls = "nrtabefv0NLP_", "\n\n\t\a\b\x1b\f\v\x00\n\n\n "
	if rest == "" {
		return `\`, 0
	}
	if i := strings.IndexByte(letters, rest[0]); i >= 0 {
		return controls[i : i+1], 1
	}
	if r, size := codePoint(rest); size > 0 {
		if next, ok := strings.CutPrefix(rest[size:], `\`); ok && utf16.IsSurrogate(r) {
			if low, more := codePoint(next); utf16.IsSurrogate(low) {
				return string(utf16.DecodeRune(r, low)), size + 1 + more
			}
		}
		return string(r), size
	}
	switch {
	case rest[0] == '\n':
		return "", 1 // a string that goes on in the next line
	case strings.IndexByte(" !\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", rest[0]) >= 0:
		return rest[:1], 1
	}
	return `\`, 0
}

// codePoint reads x41, u0041 or U00000041.
func codePoint(rest string) (r rune, size int) {
	if rest == "" {
		return 0, 0
	}
	kind := strings.IndexByte("xuU", rest[0])
	if kind < 0 || len(rest) <= 2<<kind {
		return 0, 0
	}
	size = 1 + 2<<kind
	value, err := strconv.ParseUint(rest[1:size], 16, 21)
	if err != nil {
		return 0, 0
	}
	return rune(value), size
}
