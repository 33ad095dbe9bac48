package rules

import "slices"

// group is the makings of one rule.
type group struct {
	// members are oldest first.
	members []*member
	// decisions are places in the ledger, in order.
	decisions         []int
	history, standing []Decision
	// wordings are the first few distinct ways in which the rule was said.
	wordings  []*wording
	opposites []*group
	// into is the group that absorbed this one.
	into *group
	// rule is nil until the group is judged, and if it yields none.
	rule *Rule
}

func (g *group) root() *group {
	for g.into != nil {
		g = g.into
	}
	return g
}

// absorb moves the decisions of other into g. Members follow by root.
func (g *group) absorb(other *group, l *ledger) {
	if other == g {
		return
	}
	other.into = g
	g.record(l, other.decisions...)
}

func (g *group) record(l *ledger, places ...int) {
	g.decisions = append(g.decisions, places...)
	slices.Sort(g.decisions)
	g.decisions = slices.Compact(g.decisions)
	g.history, g.standing = nil, nil
	for _, i := range g.decisions {
		g.history = append(g.history, l.decisions[i])
		if l.standing[i] {
			g.standing = append(g.standing, l.decisions[i])
		}
	}
}

// decidedGroups makes one group of the observations that decisions cite
// together, and gives each its members.
func decidedGroups(l *ledger, members []member, byID map[string]*member) []*group {
	var groups []*group
	cited := map[string]*group{}
	homes := make([][]*group, len(l.decisions))
	for i, d := range l.decisions {
		if d.Action == Undo {
			// One undo can take back an approval and the supersession that came
			// with it. It belongs to both rules and must not join them.
			for _, earlier := range l.replaced(d) {
				homes[i] = append(homes[i], homes[earlier]...)
			}
		} else if len(d.Observations) > 0 {
			g := &group{}
			groups, homes[i] = append(groups, g), []*group{g}
			for _, id := range d.Cited() {
				if other := cited[id]; other != nil {
					g.absorb(other.root(), l)
				}
				cited[id] = g
			}
		}
		for _, g := range homes[i] {
			g.root().record(l, i)
		}
	}
	for id, g := range cited {
		if m := byID[id]; m != nil {
			m.group = g.root()
		}
	}
	collect(members)
	return slices.DeleteFunc(groups, func(g *group) bool { return g.into != nil })
}

// collect fills each group's list of members from the members' own pointers.
func collect(members []member) {
	for i := range members {
		if m := &members[i]; m.group != nil {
			m.group = m.group.root()
			m.group.members = m.group.members[:0]
		}
	}
	for i := range members {
		if m := &members[i]; m.group != nil {
			m.group.members = append(m.group.members, m)
		}
	}
}

// ids lists the members, and the cited observations that are gone. The first is
// the earliest, which a decision remembers even after its session is forgotten.
func (g *group) ids() []string {
	ids := make([]string, 0, len(g.members))
	for _, m := range g.members {
		ids = append(ids, m.ID)
	}
	if len(g.history) == 0 {
		return ids
	}
	known := make(map[string]bool, len(ids))
	for _, id := range ids {
		known[id] = true
	}
	named := false
	for _, d := range slices.Backward(g.history) {
		if d.Action == Undo {
			continue
		}
		for _, id := range d.Cited() {
			switch {
			case known[id]:
			case named:
				ids = append(ids, id)
			default:
				ids = slices.Insert(ids, 0, id)
			}
			known[id], named = true, true
		}
	}
	return ids
}
