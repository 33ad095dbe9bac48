package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxValue is the longest value that is read after a label.
const maxValue = 16 << 10

// value is a candidate credential, without its quotes.
type value struct {
	span
	quote string
}

// maxExamined is how much of a value is read to classify it. It bounds the work for each keyword.
const maxExamined = 256

var quotes = [][2]string{
	{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {`\\\"`, `\\\"`}, {"**", "**"},
	{"“", "”"}, {"‘", "’"}, {"「", "」"}, {"«", "»"},
}

func valueAt(text string, start int) value { return readValue(text, start, maxExamined) }

// whole returns the value with any part that was past maxExamined.
func (v value) whole(text string) span {
	if v.len() < maxExamined/2 {
		return v.span
	}
	return readValue(text, v.start-len(v.quote), maxValue).span
}

func readValue(text string, start, limit int) value {
	rest := text[start:min(len(text), start+limit)]
	if alnums.at(rest, 0) {
		return value{span: span{start, start + bareLen(rest)}}
	}
	for _, q := range quotes {
		inner, ok := strings.CutPrefix(rest, q[0])
		if !ok || q[0] == "**" && strings.HasPrefix(inner, "*") {
			continue
		}
		start += len(q[0])
		// A quote that closes a string, as in "password=" + x, opens no value.
		if inner == "" || strings.IndexByte(" \n,;)]", inner[0]) >= 0 {
			return value{span: span{start, start}}
		}
		if strings.HasPrefix(inner, "`") && q[0] == "**" {
			return readValue(text, start, limit)
		}
		n := quotedLen(inner, q[1])
		if n < 0 {
			return value{span: span{start, start + bareLen(inner)}}
		}
		return value{span{start, start + n}, q[0]}
	}
	return value{span: span{start, start + bareLen(rest)}}
}

// quotedLen returns where the quote closes on this line, or -1.
func quotedLen(s, closing string) int {
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], closing) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

// bareLen returns the length of the unquoted value that starts s.
func bareLen(s string) int {
	n := 0
	for n < len(s) {
		if n = alnums.skip(s, n, len(s)); n == len(s) {
			break
		}
		if strings.HasPrefix(s[n:], "***") { // A masked part, not the end of bold text.
			n = len(s) - len(strings.TrimLeft(s[n:], "*"))
			continue
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		if endsValue(s[n:]) || !wordBytes[s[n]] && !unicode.In(r, unicode.Latin, unicode.Cyrillic) {
			break
		}
		n += size
	}
	if v := strings.TrimRight(s[:n], `.,;:?)]}>\`); !strings.HasSuffix(s[:n], "...") || len(v) >= 20 {
		return len(v)
	}
	return n // The ellipsis marks it as cut short.
}

// endsValue reports whether s starts with what follows a value: the next pair
// of a query or a connection string, a closing tag, or an escaped line end.
func endsValue(s string) bool {
	switch s[0] {
	case ';', '&', ',':
		end := nameBytes.skip(s, 1, 32)
		if s[0] == ';' && blanks.at(s, end) {
			end = letters.skip(s, end+1, 16) // User Id=
		}
		return end > 1 && strings.HasPrefix(s[end:], "=") || strings.HasPrefix(s, "&&")
	case '<', '\\', '*', ']':
		return hasAnyPrefix(s, "</", `\n`, `\r`, "]]>") || strings.HasPrefix(s, "**") && !wordBytes.at(strings.TrimLeft(s[2:], ".,"), 0)
	}
	return false
}
