package review

import (
	"slices"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
)

// Seen holds a mark for each decision that was in force when a person was shown
// the queue. It tells what was decided since, on any machine, without a clock.
type Seen map[string]bool

// mark is short because a queue file lists them all.
func mark(parts ...string) string { return observe.NewID(parts...)[:8] }

func seenIn(set rules.Set) Seen {
	seen := Seen{}
	for i := range set {
		for _, d := range set[i].Standing {
			seen[mark(d.ID)] = true
		}
	}
	return seen
}

// missed reports whether the rule was decided after the person saw it. A nil
// Seen belongs to a command, which acts on the rule however it stands.
func (s Seen) missed(r rules.Rule) bool {
	return s != nil && slices.ContainsFunc(r.Standing, func(d rules.Decision) bool { return !s[mark(d.ID)] })
}
