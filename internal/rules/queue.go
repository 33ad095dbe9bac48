package rules

import (
	"cmp"
	"slices"
)

// These shape the default queue.
const (
	// The queue takes up to longQueue stated rules with a fairScore. If there are
	// too few, it is filled to shortQueue with any.
	longQueue, shortQueue = 20, 12
	fairScore             = 0.45

	queueHabits, queueWorkflows = 3, 2
)

// Listed returns the rules that reach minSessions or were decided, and how many
// more stated rules there are. With minSessions 0 it returns the default queue
// instead: the best pending rules, however often they were said, and a few habits
// and workflows. Every rule that conflicts with a listed one is listed too, since
// a change of mind is often said only once.
func (s Set) Listed(minSessions int) (listed Set, fewer int) {
	shown := map[string]bool{}
	byID := map[string]*Rule{}
	var open []string
	queued := map[Kind]int{}
	for i := range s {
		r := &s[i]
		if len(r.Conflicts) > 0 {
			byID[r.ID] = r
		}
		switch {
		case r.decided():
		case !r.showable(), r.Sessions < minSessions, minSessions == 0 && !r.queues(queued[r.Kind]):
			continue
		default:
			queued[r.Kind]++
		}
		shown[r.ID], open = true, append(open, r.Conflicts...)
	}
	for len(open) > 0 {
		id := open[0]
		if open = open[1:]; !shown[id] && byID[id] != nil {
			shown[id], open = true, append(open, byID[id].Conflicts...)
		}
	}
	for i := range s {
		switch r := &s[i]; {
		case shown[r.ID]:
			listed = append(listed, *r)
		case r.Kind == Stated && r.showable() && (r.Needs == 0 || minSessions == 0):
			fewer++
		}
	}
	return listed, fewer
}

// queues reports whether the default queue takes the rule after so many of its kind.
func (r *Rule) queues(ahead int) bool {
	switch {
	case r.Kind == Habit:
		return ahead < queueHabits
	case r.Kind == Workflow:
		return ahead < queueWorkflows
	case len(r.History) > 0:
		return true
	case r.Score >= fairScore:
		return ahead < longQueue
	}
	return ahead < shortQueue
}

func (r *Rule) decided() bool { return len(r.Standing) > 0 }

// showable says whether any call of Listed could return the rule.
func (r *Rule) showable() bool {
	return r.decided() || r.Status != Expired && r.Sessions >= r.Needs
}

// rank puts first what needs a person. Within a status, what was said comes
// before what was only seen, and then the best supported.
func rank(groups []*group) Set {
	statuses := []Status{Disputed, Pending, Approved, Expired, Superseded, Retired, Rejected}
	kinds := []Kind{Stated, Habit, Workflow}
	type entry struct {
		section int
		score   float64
		last    int64
		rule    *Rule
	}
	entries := make([]entry, len(groups))
	for i, g := range groups {
		r := g.rule
		entries[i] = entry{slices.Index(statuses, r.Status)*len(kinds) + slices.Index(kinds, r.Kind), r.Score, r.lastSaid().Unix(), r}
		// The sides of a conflict are decided together, so they rank together.
		for _, o := range g.opposites {
			if other := o.root().rule; other != nil && slices.Contains(r.Conflicts, other.ID) {
				entries[i].score = max(entries[i].score, other.Score)
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if c := cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(b.score, a.score), cmp.Compare(b.last, a.last)); c != 0 {
			return c
		}
		return cmp.Compare(a.rule.ID, b.rule.ID)
	})
	set := make(Set, len(entries))
	for i, e := range entries {
		set[i] = *e.rule
	}
	return set
}
