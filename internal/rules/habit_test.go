package rules

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sluice/sluice/internal/observe"
)

const targeted, suite observe.Step = "targeted-test", "full-suite"

func TestHabitConditions(t *testing.T) {
	for name, test := range map[string]struct {
		seen             observations
		text, scope, why string
	}{
		"docs-only": {
			slices.Concat(ran("a", 5, targeted, suite, docsOnly), ran("b", 1, suite, targeted, docsOnly)),
			"In docs-only changes, run a targeted test before the full suite.", "acme/api",
			"Seen, not said: you ran a targeted test before the full suite in 5 docs-only sessions; 1 went the other way. Is this a pattern?",
		},
		"everywhere": {
			slices.Concat(ran("a", 2, "lint", "commit", docsOnly), ran("b", 2, "lint", "commit", in("acme/web"))),
			"Run the linter before committing.", Personal,
			"Seen, not said: you ran the linter before committing in 4 sessions across 2 repositories. Is this a pattern?",
		},
		"one repository": {
			slices.Concat(ran("a", 3, "script make schema", "commit"), ran("b", 1, "script make schema", "commit", in("acme/web")),
				ran("c", 4, "commit", "script make schema", in("acme/web"))),
			"Run `make schema` before committing.", "acme/api",
			"Seen, not said: you ran `make schema` before committing in 3 sessions in acme/api; 4 other sessions had the reverse order. Is this a pattern?",
		},
	} {
		set := build(test.seen)
		wantListed(t, set, "a0")
		r := find(t, set, "a1")
		equal(t, name, fmt.Sprintln(r.Kind, r.Text, r.Scope, r.Why), fmt.Sprintln(Habit, test.text, test.scope, test.why))
	}
}

func TestNoHabit(t *testing.T) {
	for name, seen := range map[string]observations{
		"once":        ran("a", 1, targeted, suite),
		"either way":  slices.Concat(ran("a", 6, targeted, suite), ran("b", 5, suite, targeted)),
		"a late lint": ran("a", 5, "commit", "lint"),
	} {
		listed, fewer := build(seen).Listed(1)
		equal(t, name, len(listed)+fewer, 0)
	}
}

func TestHabitsDoNotSwamp(t *testing.T) {
	set := build(slices.Concat(
		ran("lint", 12, "lint", "commit"), ran("push", 4, "lint", "push"), ran("rare", 2, "benchmark", "commit"),
		observations{said("said", 1, "never force push"), said("again", 2, "never force push")},
	))
	wantListed(t, set, "said", "lint0")
	equal(t, "a habit that is no longer listed", find(t, set, "push3").ID, "push0")
}

func TestHabitDecisions(t *testing.T) {
	set := build(ran("a", 5, targeted, suite), decide("1", Reject, []string{"a2", "a3"}))
	equal(t, "rule", fmt.Sprint(len(set), set[0].Status, set[0].Sessions), "1rejected5")

	set = build(slices.Concat(ran("a", 2, targeted, suite), ran("b", 9, suite, targeted)), decide("1", Approve, []string{"a0"}))
	equal(t, "conflicts once the habit turned", fmt.Sprint(find(t, set, "a0").Conflicts), "[b0]")
}
