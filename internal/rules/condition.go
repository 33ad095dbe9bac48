package rules

import (
	"maps"
	"slices"

	"github.com/sluice/sluice/internal/observe"
)

// condition narrows a habit. The zero value is no condition.
type condition struct {
	docsOnly   bool
	repository string
}

func (c condition) filter(all []*observe.Observation) []*observe.Observation {
	if c == (condition{}) {
		return all
	}
	var met []*observe.Observation
	for _, o := range all {
		if (o.DocsOnly || !c.docsOnly) && (c.repository == "" || o.Anchor.Repository == c.repository) {
			met = append(met, o)
		}
	}
	return met
}

// sessionNumbers numbers each session once for each condition that it meets.
type sessionNumbers map[conditionedSession]int

type conditionedSession struct {
	condition
	id string
}

func conditionOf(o *observe.Observation) condition { return condition{o.DocsOnly, o.Anchor.Repository} }

func (s sessionNumbers) of(observations []*observe.Observation) []int {
	numbers := make([]int, len(observations))
	for i, o := range observations {
		key, known := conditionedSession{conditionOf(o), o.SessionID}, false
		if numbers[i], known = s[key]; !known {
			numbers[i] = len(s)
			s[key] = numbers[i]
		}
	}
	return numbers
}

// census counts sessions by their repository and whether they were docs-only.
type census struct {
	counts map[condition]int
	// counted is by session number.
	counted []bool
}

func (c *census) add(observations []*observe.Observation, numbers []int) {
	if c.counts == nil {
		c.counts = map[condition]int{}
	}
	for i, n := range numbers {
		if n >= len(c.counted) {
			c.counted = append(c.counted, make([]bool, n+1)...)
		}
		if !c.counted[n] {
			c.counted[n] = true
			c.counts[conditionOf(observations[i])]++
		}
	}
}

// tally counts the sessions that kept an order, those that reversed it, and all
// that are known to have taken its second step.
type tally struct{ with, against, occasions int }

func (t tally) plus(u tally) tally {
	return tally{t.with + u.with, t.against + u.against, t.occasions + u.occasions}
}

// holds asks for about three sessions to each that went the other way, with some
// allowance while there are few, and for at least a third of the occasions.
func (t tally) holds() bool {
	return t.with >= habitSessions && t.with >= 3*t.against-2 && 3*t.with >= t.occasions
}

// strength is below one. One session is added to the divisor, so that a small sample scores less.
func (t tally) strength() float64 {
	return float64(t.with) / float64(t.occasions+t.against+1)
}

// findCondition returns the widest condition under which an order holds, and its tally.
func findCondition(with, against, occasions map[condition]int) (condition, tally) {
	var docs, code tally
	byRepository := map[string]tally{}
	for cell, sessions := range occasions {
		t := tally{with[cell], against[cell], sessions}
		byRepository[cell.repository] = byRepository[cell.repository].plus(t)
		if with[condition{true, cell.repository}] == 0 && with[condition{false, cell.repository}] == 0 {
			// A repository that never has the first step may simply lack the tool.
			t.occasions = t.against
		}
		if cell.docsOnly {
			docs = docs.plus(t)
		} else {
			code = code.plus(t)
		}
	}
	all := docs.plus(code)
	switch {
	case docs.holds() && !code.holds():
		return condition{docsOnly: true}, docs
	case all.holds():
		return condition{}, all
	}
	best, most := condition{}, 0
	for _, repository := range slices.Sorted(maps.Keys(byRepository)) {
		if t := byRepository[repository]; t.holds() && t.with > most {
			best, most, all = condition{repository: repository}, t.with, t
		}
	}
	return best, all
}
