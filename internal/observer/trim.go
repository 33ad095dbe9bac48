package observer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// What is sent of a turn and of the reply before it, in bytes.
const (
	maxTurn  = 3000
	maxAfter = 200
	// maxFenced is the lines kept of a code block: enough to show what it is.
	maxFenced = 3
	// maxWord is longer than any path or URL that a rule would name.
	maxWord = 200
)

const gap = "…"

// trimTurn shortens code blocks, then keeps the two ends of a turn that is still
// long, which is where people put their own words around a paste.
func trimTurn(text string) string {
	var kept strings.Builder
	fenced := -1 // the lines read of the open code block
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch isFence := strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1; {
		case isFence && fenced < 0:
			// A block that is never closed may be followed by the person's words.
			if strings.Count(text, "```")%2 == 0 {
				fenced = 0
			}
		case fenced >= 0 && strings.Contains(line, "```"):
			fenced = -1
		case fenced >= 0:
			if fenced++; fenced == maxFenced+1 {
				line = gap + "\n"
			} else if fenced > maxFenced {
				continue
			}
		}
		kept.WriteString(line)
	}
	text = strings.TrimSpace(kept.String())
	if len(text) <= maxTurn {
		return text
	}
	return head(text, maxTurn*2/3) + "\n" + gap + "\n" + tail(text, maxTurn/3)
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
		return strings.TrimSpace(text[:space])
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
		return strings.TrimSpace(text[start+space:])
	}
	for !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
