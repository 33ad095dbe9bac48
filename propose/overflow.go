package propose

import (
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
)

// These bound, in bytes, what is stored beyond a candidate: of a person's turn, and of a reply.
const maxOverflow, maxReplyEnd = 16 << 10, 400

// paragraphBreak opens overflow that does not continue the candidate's text.
const paragraphBreak = "\n\n"

// proseAfter returns the person's own prose in text[from:], without what was
// pasted. Past the limit it keeps the end, where a rule tends to follow a task.
func proseAfter(text string, from int) string {
	var out strings.Builder
	end := 0
	for line := range observe.Prose(text) {
		i := strings.Index(text[end:], line)
		if i < 0 {
			continue
		}
		start, previous := end+i, end
		if end = start + len(line); end <= from {
			continue
		}
		// Between two lines of prose lie a line break and perhaps a bullet, or a paste.
		if gap := text[previous:start]; start < from || len(gap) < 16 && strings.Trim(gap, " \t\n-*•0123456789.)") == "" {
			out.WriteString(text[max(previous, from):end])
		} else {
			out.WriteString(paragraphBreak + line)
		}
	}
	return endOf(out.String(), maxOverflow)
}

// endOf returns text, or as many of its last words as fit the limit.
func endOf(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	// A mask holds no space, so none is cut in half.
	last := text[len(text)-limit:]
	if i := strings.IndexAny(last, " \n。"); i >= 0 {
		_, size := utf8.DecodeRuneInString(last[i:])
		return paragraphBreak + last[i+size:]
	}
	return ""
}

// overflowOf returns what the store lacks of a person's turn, or of the end of a reply
// that they answered. The turn is given as it is or will be stored.
func (pt *part) overflowOf(i int, stored *store.Turn) string {
	read := pt.turns[i]
	rest := pt.overflow[read.ID]
	switch {
	case read.Role != store.User && (stored.Number == 0 || i+1 == len(pt.turns) || pt.turns[i+1].Role != store.User):
		return ""
	case stored.Number == 0:
		return strings.TrimSpace(proseAfter(read.Text, 0) + rest)
	case !stored.Truncated || rest == "":
		return ""
	case stored.Text != read.Text:
		// It was stored under other secret rules, and so cut at another place.
		return paragraphBreak + strings.TrimSpace(rest)
	}
	return rest
}

// scanOverflow masks it once more, since lines that a paste kept apart may now read as a label and its value.
func (b *batch) scanOverflow(file *store.Overflow) error {
	texts := make([]*string, len(file.Turns))
	for i := range texts {
		texts[i] = &file.Turns[i].Text
	}
	return b.scanner.Mask(texts...)
}
