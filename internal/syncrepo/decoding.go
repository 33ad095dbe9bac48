package syncrepo

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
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
		if !mayHoldEscape(last.text) {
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

// escapePattern matches an escape of JSON, YAML or Markdown. A surrogate pair is one.
var escapePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`''|\\(?:x[[:xdigit:]]{2}|U[[:xdigit:]]{8}|u[[:xdigit:]]{4}(?:\\u[dD][c-fC-F][[:xdigit:]]{2})?|[nrtabefv0NLP \n[:punct:]])`)
})

// unescape undoes one level of escapes in a line.
func unescape(line string) string {
	if !mayHoldEscape(line) {
		return line
	}
	return escapePattern().ReplaceAllStringFunc(line, func(escape string) string {
		const letters, controls = "nrtabefv0NLP_", "\n\n\t\a\b\x1b\f\v\x00\n\n\n "
		switch i := strings.IndexByte(letters, escape[1]); {
		case i >= 0:
			return controls[i : i+1]
		case escape[1] == 'u':
			return gjson.Parse(`"` + escape + `"`).Str
		case len(escape) > 2:
			r, _, _, _ := strconv.UnquoteChar(escape, 0) // one that is out of range gives NUL, which is cleaned away
			return string(r)
		}
		return strings.TrimSuffix(escape[1:], "\n") // an escaped line end joins the next line
	})
}

func mayHoldEscape(text string) bool {
	return strings.Contains(text, `\`) || strings.Contains(text, "''")
}
