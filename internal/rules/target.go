package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/observe"
)

// targetHints suggest where a personal rule belongs, by the starts of its words.
// The first row that fits wins.
var targetHints = []struct {
	target  Target
	reason  string
	starts  string
	example string
}{
	{Core, "How to talk to the person is theirs alone to write.", "apolog sorry replies reply answer flatter tone", "keep your answers short"},
	{CodeWorkflow, "It is about how a change is shared.", "commit push branch merg rebas squash pull amend", "never force push"},
	{ContentWorkflow, "It is about writing for people.", "docs document readme changelog blog prose spelling heading markdown", "use British spelling in the docs"},
	{QualityBar, "It says what counts as done.", "test lint coverage error warning secur review mock", "every bug fix needs a test"},
	{ToolPreferences, "It picks a tool.", "use using prefer instead", "use pnpm, not npm"},
}

// suggestTarget says where the rule would be published.
func suggestTarget(r *Rule) Target {
	switch {
	case r.Scope != Personal:
		return Instructions
	case r.Expires != "":
		return Active
	case r.Kind == Habit:
		return CodeWorkflow
	case len(r.Evidence) > 0 && !slices.ContainsFunc(r.Evidence, func(o *observe.Observation) bool { return o.Kind != observe.Decision }):
		return Decisions
	}
	words := strings.FieldsFunc(strings.ToLower(r.Text), func(c rune) bool { return !unicode.IsLetter(c) })
	for _, home := range targetHints {
		for start := range strings.FieldsSeq(home.starts) {
			if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, start) && (start != "use" || word == start) }) {
				return home.target
			}
		}
	}
	return CodeWorkflow
}
