package observe

import (
	"strings"
	"testing"
)

func TestCapitalize(t *testing.T) {
	for _, want := range []string{
		"Never push to main", "Don't guess", "Dont guess", "I prefer tabs", "Tests go in spec/", "Shorten the names",
		"Make sure tags are signed", "Make it small", "Use pnpm",
		"pnpm, never npm", "make test before pushing", "go vet must pass", "main is protected", "const over let", "wrangler deploys it",
		"parseConfig must not panic", "`test` first", "test.sh must pass", "commit -s always", "état: propre", "",
	} {
		typed := want
		if want != "" && want[0] <= 'Z' {
			typed = strings.ToLower(want[:1]) + want[1:]
		}
		if got := Capitalize(typed); got != want {
			t.Errorf("Capitalize(%q) = %q, want %q", typed, got, want)
		}
	}
}
