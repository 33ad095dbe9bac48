package ingest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// typeOf returns a record's type, which is nearly always its first key.
func typeOf(head string) string {
	if rest, ok := strings.CutPrefix(head, `{"type":"`); ok {
		if end := strings.IndexByte(rest, '"'); end >= 0 && strings.IndexByte(rest[:end], '\\') < 0 {
			return rest[:end]
		}
	}
	return gjson.Get(head, "type").Str
}

// worthSkimming is the length from which a record is skimmed before it is parsed.
const worthSkimming = 512

// skim appends a record to dst with the strings under the unread keys emptied.
// Those hold reasoning and tool output, which are most of a record's bytes, and
// the parser would go over them one byte at a time, more than once.
//
// A torn record stays malformed: all that is removed lies between two quotes.
func skim(dst []byte, record string, unread []string) []byte {
	copied, key, keyEnd := 0, "", 0
	for at := 0; ; {
		open := strings.IndexByte(record[at:], '"')
		if open < 0 {
			break
		}
		open += at + 1
		end := closingQuote(record, open)
		if end < 0 {
			break
		}
		if end-open > 32 && record[keyEnd:open] == `":"` && slices.Contains(unread, key) {
			dst, copied = append(dst, record[copied:open]...), end
		}
		key, keyEnd, at = record[open:end], end, end+1
	}
	return append(dst, record[copied:]...)
}

// closingQuote returns the end of the string whose content starts at from, or -1.
func closingQuote(text string, from int) int {
	for at := from; ; at++ {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		at += i
		escapes := 0
		for at-escapes > from && text[at-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at
		}
	}
}
