package redact

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestClean(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"line ends":           {"a\r\nb\rc\u0085d\u2028e\u2029f\r\r\n", "a\nb\nc\nd\ne\nf\n\n"},
		"colour and cursor":   {"a\x1b[1;31mb\x1b[?25lc\u009b0md\x1b[2 qe", "abcde"},
		"hyperlink":           {"\x1b]8;;https://example.com\x1b\\link\x1b]8;;\a", "link"},
		"device control":      {"a\x1bPq#0\u009cb", "ab"},
		"short escapes":       {"a\x1b(Bb\x1b7c", "abc"},
		"unfinished escapes":  {"a\x1b]title\nb\x1b[ c\x1b d\x1b", "atitle\nb c d"},
		"controls":            {"a\x00\b\x7f\u0090\tb", "a\tb"},
		"invisible":           {"\ufeffa\u200b\u2060\u00ad\u202e\u2066\u3164\u034fb", "ab"},
		"tag characters":      {"a\U000e0041\U000e007fb", "ab"},
		"noncharacters":       {"a\ufffe\ufdd0\U0001ffffb", "ab"},
		"invalid UTF-8":       {"a\xffb\xe2\x00\x80", "a\ufffdb\ufffd\ufffd"},
		"joiners in ASCII":    {"ab\u200dcd\u200cef\ufe0f1\ufe0f2", "abcdef12"},
		"a run of selectors":  {"\u2764\ufe0f\ufe01\U000e0101", "\u2764\ufe0f"},
		"a run of joiners":    {"\u0645\u200c\u200d\u200c\u06cc", "\u0645\u200c\u06cc"},
		"no trimming happens": {" a \r\n", " a \n"},
	} {
		if got := Clean(c.text); got != c.want {
			t.Errorf("%s: got %+q, want %+q", name, got, c.want)
		}
	}
}

func TestCleanTextIsNotCopied(t *testing.T) {
	for _, text := range []string{
		"plain\n\ttext", "caf\u00e9 \u5bc6\u7801 \u2192 \ufffd\u00a0",
		"\U0001f469\u200d\U0001f4bb", "\u2764\ufe0f\u200d\U0001f525", "1\ufe0f\u20e3", // emoji
		"\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645", "\u0915\u094d\u200d\u0937", // Persian, Devanagari
	} {
		var got string
		if allocs := testing.AllocsPerRun(1, func() { got = Clean(text) }); got != text || allocs > 0 {
			t.Errorf("Clean(%+q) = %+q with %v allocations", text, got, allocs)
		}
	}
}

func TestCleanIsSafeAndIdempotent(t *testing.T) {
	piece := rapid.OneOf(rapid.StringN(0, 2, -1), rapid.SampledFrom([]string{
		"\x1b", "[", "]", "0", ";", "m", " ", "\a", "\\", "\r", "\n", "\u009b", "\u009c", "\xe2", "\x80", "\x8b",
		"\u200b", "\u200c", "\u200d", "\ufe0f", "\u20e3", "\u2764",
	}))
	rapid.Check(t, func(t *rapid.T) {
		once := Clean(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if !utf8.ValidString(once) || strings.ContainsFunc(once, control) || Clean(once) != once {
			t.Fatalf("cleaned to %+q, and then to %+q", once, Clean(once))
		}
	})
}
