package recall

import (
	"strings"
	"unicode/utf8"
)

// Excerpt returns about width bytes of the text on one line, around the place
// with the most different matches. Each match goes through mark.
func (h Hit) Excerpt(width int, mark func(string) string) string {
	window := h.window(width)
	var out strings.Builder
	if window.Start > 0 {
		out.WriteString("…")
	}
	at := window.Start
	for _, m := range h.Matches {
		if start, end := max(m.Start, window.Start), min(m.End, window.End); start < end {
			out.WriteString(h.Text[at:start] + mark(h.Text[start:end]))
			at = end
		}
	}
	out.WriteString(h.Text[at:window.End])
	if window.End < len(h.Text) {
		out.WriteString("…")
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func (h Hit) window(width int) Span {
	lead := width / 4
	start, most := 0, 0
	for i, first := range h.Matches {
		different := map[string]bool{}
		for _, m := range h.Matches[i:] {
			if m.Start >= first.Start+width-lead {
				break
			}
			different[strings.ToLower(h.Text[m.Start:m.End])] = true
		}
		if len(different) > most {
			start, most = first.Start-lead, len(different)
		}
	}
	start = max(0, min(start, len(h.Text)-width))
	return Span{cutBefore(h.Text, start, lead/2), cutBefore(h.Text, start+width, lead/2)}
}

// cutBefore returns a place to cut text, at or before end: after a space within
// reach if there is one, and never inside a character.
func cutBefore(text string, end, reach int) int {
	if end >= len(text) {
		return len(text)
	}
	from := max(0, end-reach)
	if space := strings.LastIndexAny(text[from:end], " \n"); space >= 0 {
		return from + space + 1
	}
	if from == 0 {
		return 0
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
