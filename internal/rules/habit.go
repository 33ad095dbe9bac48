package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/observe"
)

const (
	// habitSessions is the fewest sessions in which an order can be said to recur.
	habitSessions = 2
	// never is the needs of a rule that no number of sessions would list.
	never = math.MaxInt
)

// Order is a habit's two steps, as they ran.
type Order struct {
	First observe.Step `yaml:"first"`
	Then  observe.Step `yaml:"then"`
}

// telling marks the orders that people choose on purpose. The rest may be chance.
func (o Order) telling() bool { return o.Then.IsGate() || o.First.Narrows(o.Then) }

// order is zero unless the group is a habit. An approval remembers it after the
// sessions are forgotten.
func (g *group) order() Order {
	if len(g.members) > 0 {
		return Order{g.members[0].First, g.members[0].Then}
	}
	if a := g.approval(); a != nil {
		return a.Habit
	}
	return Order{}
}

func (g *group) isHabit() bool { return g.order() != Order{} }

// mergeHabits returns one group for each order, decided ones included.
func mergeHabits(l *ledger, decided []*group, members []member) []*group {
	var groups []*group
	byOrder := map[Order]*group{}
	for _, g := range decided {
		if !g.isHabit() {
			continue
		}
		key := g.order()
		switch twin := byOrder[key]; {
		case twin == nil:
			byOrder[key] = g
		case mayFuse(g, twin, true, true):
			twin.absorb(g, l)
			continue
		}
		groups = append(groups, g)
	}
	for i := range members {
		if m := &members[i]; m.group == nil && m.Kind == observe.Habit {
			key := Order{m.First, m.Then}
			if byOrder[key] == nil {
				byOrder[key] = &group{}
				groups = append(groups, byOrder[key])
			}
			m.group = byOrder[key]
		}
	}
	return groups
}

// judgeHabits gives each order its rule, weighing it against its reverse.
func judgeHabits(in Input, groups []*group) {
	seen := make([][]observe.Observation, len(groups))
	byOrder := map[Order]int{}
	taken := map[observe.Step]census{}
	for i, g := range slices.Backward(groups) {
		key := g.order()
		seen[i], byOrder[key] = evidence(g.members), i
		taken[key.First] = taken[key.First].add(seen[i])
		taken[key.Then] = taken[key.Then].add(seen[i])
	}
	conditions := make([]condition, len(groups))
	for i, g := range groups {
		key := g.order()
		var against []observe.Observation
		reverse, reversed := byOrder[Order{key.Then, key.First}]
		if reversed {
			against = seen[reverse]
		}
		c, t := findCondition(census{}.add(seen[i]), census{}.add(against), taken[key.Then])
		r := habitRule(key, c, seen[i], against)
		r.Score = t.strength()
		if key.telling() || c.docsOnly {
			r.Score *= 2
		}
		if !t.holds() || !key.First.Leads(key.Then) {
			r.Needs = never
		}
		g.judge(in, r)
		conditions[i] = c
		if reversed && reverse < i && c.docsOnly == conditions[reverse].docsOnly {
			g.oppose(groups[reverse])
		}
	}
	thinHabits(groups)
}

func habitRule(key Order, c condition, with, against []observe.Observation) *Rule {
	r := &Rule{Kind: Habit, Habit: key, Evidence: c.filter(with), Counterexamples: against, Needs: habitSessions}
	if len(r.Evidence) == 0 {
		r.Why = evidenceGone
		return r
	}
	first, then := key.First.Phrases(), key.Then.Phrases()
	sessions, contrary := countSessions(r.Evidence), countSessions(c.filter(against))
	r.Text = strings.ToUpper(first.Do[:1]) + first.Do[1:] + " before " + then.Doing + "."
	where := plural(sessions, "session")
	if c.docsOnly {
		r.Text = "In docs-only changes, " + first.Do + " before " + then.Doing + "."
		where = plural(sessions, "docs-only session")
	}
	if c.repository != "" {
		where += " in " + c.repository
	}
	where += across(r.Evidence)
	if contrary > 0 {
		where += fmt.Sprintf("; %d went the other way", contrary)
	}
	if others := countSessions(against) - contrary; others > 0 {
		where += "; " + plural(others, "other session") + " had the reverse order"
	}
	r.Text = oneLine(r.Text)
	r.Why = oneLine(fmt.Sprintf("Seen, not said: you %s before %s in %s. Is this a pattern?", first.Did, then.Doing, where))
	return r
}

// thinHabits keeps habits from crowding out what was said, and each other. One
// routine of five steps has ten orders, so each habit ranks well below the one
// before, and one that adds little to a stronger one is not proposed.
func thinHabits(groups []*group) {
	live := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.rule == nil || !g.rule.showable() })
	slices.SortFunc(live, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.rule.Score, a.rule.Score), cmp.Compare(a.rule.ID, b.rule.ID))
	})
	stronger := map[observe.Step][]*group{}
	place := 0.0
	for _, g := range live {
		key, r := g.order(), g.rule
		if slices.ContainsFunc(stronger[key.First], g.echoes) || slices.ContainsFunc(stronger[key.Then], g.echoes) {
			r.Needs = never
			continue
		}
		stronger[key.First], stronger[key.Then] = append(stronger[key.First], g), append(stronger[key.Then], g)
		if !r.decided() {
			place++
			r.Score *= 1.5 / place
		}
	}
}

// echoes says whether the habit adds little to a stronger one of its scope: it
// puts the same check before another gate, or is a second chance order around one step.
func (g *group) echoes(stronger *group) bool {
	a, b := g.order(), stronger.order()
	switch {
	case g.rule.Scope != stronger.rule.Scope && stronger.rule.Scope != Personal:
		return false
	case a.telling():
		return a.First == b.First && a.Then.IsGate() && b.Then.IsGate()
	}
	return a.Then == b.Then || a.First == b.First && !b.telling()
}
