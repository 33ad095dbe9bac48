package rules

import (
	"slices"
	"time"
)

// group is the members and decisions of one rule.
type group struct {
	members []*member
	// cited are the ids that its decisions hold together, the latest decision's first.
	cited []string
	// decisions are places in the ledger, in order.
	decisions         []int
	history, standing []Decision
	// wordings are the first few distinct ways in which the rule was said.
	wordings  []*wording
	opposites []*group
	// clusters are those that it holds, best first.
	clusters []*cluster
	// echoes marks a rule that is much like a cluster which another rule holds.
	echoes   bool
	habit    *minedHabit
	workflow *workflow
	// into is the group that absorbed this one.
	into *group
	// rule is nil until the group is described, and if it yields none.
	rule *Rule
}

func (g *group) root() *group {
	for g.into != nil {
		g = g.into
	}
	return g
}

func (g *group) isStated() bool { return g.order() == Order{} && !g.isWorkflow() }

func (g *group) has(from source) bool {
	return slices.ContainsFunc(g.members, func(m *member) bool { return m.source == from })
}

// openAt reports whether what was said at t can join the rule. What is said after
// an approval's last day is a new rule, which would never be seen inside the expired one.
func (g *group) openAt(t time.Time) bool { return !ended(lastApproval(g.standing), t) }

func ended(approval *Decision, t time.Time) bool {
	return approval != nil && approval.Expires != "" && isAfter(t, approval.Expires)
}

func (g *group) opposes(other *group) bool {
	return slices.ContainsFunc(g.opposites, func(o *group) bool { return o.root() == other })
}

func (g *group) oppose(other *group) {
	if g != other && !g.opposes(other) {
		g.opposites = append(g.opposites, other)
		other.opposites = append(other.opposites, g)
	}
}

// approval returns the approval that words the rule: the one in force or, for a
// rule that was since taken back, the last one that was not undone.
func (g *group) approval() *Decision {
	if a := lastApproval(g.standing); a != nil || len(g.standing) == 0 {
		return a
	}
	replaced := map[string]bool{}
	for _, d := range g.standing {
		replaced[d.ID] = true
	}
	for i, d := range slices.Backward(g.history) {
		if !replaced[d.ID] || d.Action == Undo {
			continue
		}
		if d.Action == Approve {
			return &g.history[i]
		}
		for _, id := range d.Replaces {
			replaced[id] = true
		}
	}
	return nil
}

// ids lists the members, and the cited observations that are gone. The first is
// the earliest, which a decision remembers even after its session is forgotten.
func (g *group) ids() []string {
	ids := make([]string, len(g.members))
	for i, m := range g.members {
		ids[i] = m.ID
	}
	if len(g.cited) == 0 {
		return ids
	}
	known := setOf(ids)
	for i, id := range g.cited {
		switch {
		case known[id]:
		case i == 0:
			ids = slices.Insert(ids, 0, id)
		default:
			ids = append(ids, id)
		}
		known[id] = true
	}
	return ids
}

// derived lists those of the ids that no observations file holds, and that no
// earlier decision has already given an Origin.
func (g *group) derived(ids []string) []string {
	if !g.has(fromTurn) && !g.has(fromModel) && !slices.ContainsFunc(g.history, func(d Decision) bool { return len(d.Members) > 0 }) {
		return nil
	}
	stored := map[string]bool{}
	for _, m := range g.members {
		stored[m.ID] = m.source == fromCues || m.source == fromPerson
	}
	for i := range g.history {
		for _, id := range g.history[i].Observations {
			// The last release does not read amendments.
			stored[id] = stored[id] || !g.history[i].amends()
		}
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return stored[id] })
}
