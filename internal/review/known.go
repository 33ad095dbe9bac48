package review

import (
	"slices"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
)

// Known holds a short hash of each decision that was in force when a person was
// shown the queue. A decision that it lacks was made later, whatever the clocks say.
type Known map[string]bool

// shortHash is short because a queue file lists them all.
func shortHash(parts ...string) string { return observe.NewID(parts...)[:8] }

func knownIn(set rules.Set) Known {
	known := Known{}
	for i := range set {
		for _, d := range set[i].Standing {
			known[shortHash(d.ID)] = true
		}
	}
	return known
}

// isStale reports whether the rule was decided after the person saw it. Commands
// pass a nil Known, for which no rule is stale.
func (s Known) isStale(r rules.Rule) bool {
	return s != nil && slices.ContainsFunc(r.Standing, func(d rules.Decision) bool { return !s[shortHash(d.ID)] })
}
