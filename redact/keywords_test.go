package redact

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestKeywordIndexFindsWhatAPlainSearchFinds(t *testing.T) {
	keywords := []string{"abababababab", "abc", "bc"} // Longest first, as the index reports those that end together.
	index := newKeywordIndex([]*rule{{keywords: keywords}})
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"ab", "AB", "c", "ababab", strings.Repeat("ab", 127)}))
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		var got, want []span
		index.each(text, func(_ *rule, hit span) { got = append(got, hit) })
		for end := range len(text) + 1 {
			for _, word := range keywords {
				if end >= len(word) && strings.EqualFold(text[end-len(word):end], word) {
					want = append(want, span{end - len(word), end})
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in %q: got %v, want %v", text, got, want)
		}
	})
}
