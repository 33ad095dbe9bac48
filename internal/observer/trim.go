package observer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/observe"
)

// The limits on what is sent, in bytes.
const (
	// shortTurn is sent whole: little would be saved, and prose can be mistaken for a paste.
	shortTurn = 600
	maxTurn   = 3000
	// maxPaste is enough to show what a paste is.
	maxPaste = 300
	maxAfter = 200
	// maxWord is longer than any path or URL that a rule would name.
	maxWord = 200
)

const gap = "…"

// trimTurn shortens each paste in a turn, and then the turn if it is still long.
func trimTurn(text string) string {
	if text = strings.TrimSpace(text); len(text) <= shortTurn {
		return text
	}
	var kept strings.Builder
	rest := text
	for line := range observe.Prose(text) {
		if paste, after, ok := strings.Cut(rest, line); ok {
			kept.WriteString(ends(paste, maxPaste) + line)
			rest = after
		}
	}
	return ends(kept.String()+ends(rest, maxPaste), maxTurn)
}

// ends keeps about n bytes of text from its two ends, which is where people put
// their own words around a paste.
func ends(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return head(text, n*2/3) + "\n" + gap + "\n" + tail(text, n/3)
}

// trimReply keeps the end of a reply, on one line.
func trimReply(text string) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) > maxAfter {
		return gap + tail(text, maxAfter)
	}
	return text
}

// head returns at most n bytes from the start of text. It ends between words, so
// that no mask is split, unless the script has no spaces.
func head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	if space := strings.LastIndexFunc(text[:n+1], unicode.IsSpace); space > 0 && n-space < maxWord {
		return strings.TrimRightFunc(text[:space], unicode.IsSpace)
	}
	for !utf8.RuneStart(text[n]) {
		n--
	}
	if open := strings.LastIndexByte(text[:n], '['); open > 0 && open > strings.LastIndexByte(text[:n], ']') {
		n = open
	}
	return text[:n]
}

// tail is [head] for the end of text.
func tail(text string, n int) string {
	if len(text) <= n {
		return text
	}
	start := len(text) - n
	if space := strings.IndexFunc(text[start:], unicode.IsSpace); space >= 0 && space < maxWord/2 {
		return strings.TrimLeftFunc(text[start+space:], unicode.IsSpace)
	}
	for !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
