package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text safe to scan, store and print. Every kind of line end
// becomes \n, and invalid UTF-8 becomes U+FFFD. Terminal escapes, controls other
// than \n and \t, noncharacters and invisible characters are removed. A joiner
// or a variation selector stays where it shapes an emoji or a non-Latin word.
// Cleaning twice changes nothing, and clean text is returned without a copy.
func Clean(text string) string {
	var out strings.Builder
	copied := 0   // text[copied:i] is clean, and not yet in out
	var last rune // the last character kept
	for i := 0; i < len(text); {
		if end := plainBytes.skip(text, i, len(text)); end > i {
			i, last = end, rune(text[end-1])
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		replacement := ""
		switch {
		case r == '\r' && strings.HasPrefix(text[i+1:], "\n"):
		case r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			replacement, last = "\n", '\n'
		case r == utf8.RuneError && size == 1:
			replacement, last = string(utf8.RuneError), r
		case r == escape, r == controlSequence:
			size = escapeLen(text[i:])
		case !hidden(r) || shapes(last, r, text[i+size:]):
			i, last = i+size, r
			continue
		}
		if copied == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[copied:i])
		out.WriteString(replacement)
		i += size
		copied = i
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

const (
	escape          = '\x1b'
	controlSequence = '\u009b'
	nonJoiner       = '\u200c'
	joiner          = '\u200d'
	emojiStyle      = '\ufe0f'
	keycap          = "\u20e3"
)

var (
	plainBytes        = byteRange(' ', '~', "\n\t")
	parameterBytes    = byteRange('0', '?', "")
	intermediateBytes = byteRange(' ', '/', "")
	finalBytes        = byteRange('0', '~', "")
)

// escapeLen returns the length of the ECMA-48 sequence that starts text. Of one
// that never ends only the opening counts, so that it cannot swallow a turn.
func escapeLen(text string) int {
	const opening = 2 // both ESC [ and U+009B
	if strings.HasPrefix(text, "\x1b[") || text[0] != escape {
		end := intermediateBytes.skip(text, parameterBytes.skip(text, opening, len(text)), 1)
		if finalBytes.at(text, end) && text[end-1] != ' ' || strings.HasPrefix(text[end:], "q") {
			return end + 1
		}
		return opening
	}
	if len(text) >= opening && strings.IndexByte("]PX^_", text[1]) >= 0 {
		if end := strings.IndexAny(text[opening:], "\a\x1b\u009c\n"); end >= 0 {
			for _, terminator := range []string{"\a", "\x1b\\", "\u009c"} {
				if strings.HasPrefix(text[opening+end:], terminator) {
					return opening + end + len(terminator)
				}
			}
		}
		return opening
	}
	if end := intermediateBytes.skip(text, 1, 1); finalBytes.at(text, end) && text[end-1] != ' ' {
		return end + 1
	}
	return 1
}

// hidden reports whether r shows as nothing, or is no character at all.
func hidden(r rune) bool {
	switch {
	case r < 0xA0:
		return true // Printable ASCII does not get here.
	case r < 0x34F:
		return r == '\u00ad'
	case 0x2070 <= r && r < 0x3164, 0x3164 < r && r < 0xFDD0:
		return false // Symbols and CJK, which are common, skip the tables.
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point,
		unicode.Noncharacter_Code_Point) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// shapes reports whether the invisible r changes how the character before it is
// drawn. Beside ASCII it could only split a word, and a run of them can encode hidden text.
func shapes(last, r rune, rest string) bool {
	if last < utf8.RuneSelf {
		return r == emojiStyle && strings.ContainsRune("#*0123456789", last) && strings.HasPrefix(rest, keycap)
	}
	if r == joiner || r == nonJoiner {
		return last == emojiStyle || !hidden(last)
	}
	return unicode.Is(unicode.Variation_Selector, r) && !hidden(last)
}
