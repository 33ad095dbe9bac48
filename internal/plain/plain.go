// Package plain formats short plain text: one-line values and lists of names.
package plain

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/redact"
)

// OneLine cleans text and joins its words with single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(redact.Clean(text)), " ") }

// List joins names with commas, and counts those past the eighth.
func List(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Start returns at most the first n characters of text, and an ellipsis if it cut any.
func Start(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n]) + "…"
	}
	return text
}

// End returns at most the last n characters of text, after an ellipsis if it cut any.
func End(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return "…" + string(runes[len(runes)-n:])
	}
	return text
}
