package english

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func Example() {
	const text = "Donot force-push the `release` branches."
	fmt.Println(slices.Collect(Words(text)))
	fmt.Println(Terms(text))
	// Output:
	// [don't force push the release branches]
	// [forc push releas branch]
}

func scan(text string) (tokens []Token) {
	s := NewScanner(text)
	for t, ok := s.Next(); ok; t, ok = s.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}

func TestScanner(t *testing.T) {
	for text, want := range map[string]string{
		"Don’t use --force, e.g. on src/a.go!": "W:don't W:use W:--force P:, N:e.g W:on N:src/a.go S:!",
		"is `a b` 'ok' in C++?":                "W:is C:a b Q:ok W:in N:c++ ?:?",
		"set parseAll to 80ms\nnow":            "W:set N:parseall W:to #:80ms S:\n W:now",
		`key [redacted:token] "it's open`:      "W:key M:redacted:token Q:it's open",
		"see: https://example.com/a now":       "W:see P:: N:https://example.com/a W:now",
		"a newer lever is done":                "W:a W:newer W:lever W:is W:done",
	} {
		var got []string
		for _, token := range scan(text) {
			got = append(got, fmt.Sprintf("%c:%s", " WN#CQMPS?"[token.Kind], token.Text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTokensAreInOrderAndWithinTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("nt1 .?-/_`'\"“’;[#+é")))).Draw(t, "text")
		end := 0
		for _, token := range scan(text) {
			if token.Start < end || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("%+v follows offset %d", token, end)
			}
			end = token.End
		}
		if slices.Contains(slices.Collect(Words(text)), "") {
			t.Fatal("an empty word")
		}
	})
}

func TestStem(t *testing.T) {
	for _, same := range [][2]string{{"commits", "committing"}, {"summarise", "summarized"}, {"add", "added"}, {"dependency", "dependencies"}} {
		if Stem(same[0]) != Stem(same[1]) {
			t.Errorf("%q have different stems", same)
		}
	}
	for _, different := range [][2]string{{"product", "production"}, {"contain", "container"}, {"pip", "pipe"}} {
		if Stem(different[0]) == Stem(different[1]) {
			t.Errorf("%q share a stem", different)
		}
	}
}
