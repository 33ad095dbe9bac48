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
	// never is the Needs of a rule that no number of sessions would list.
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

// minedHabit is all the observations of one order, weighed against its reverse.
type minedHabit struct {
	order     Order
	members   []*member
	condition condition
	// against is the evidence for the reverse order.
	against []*observe.Observation
	rule    *Rule
	// sessions has the session's number for each of the rule's Evidence.
	sessions []int
}

func (h *minedHabit) recurs() bool { return h.rule.Needs != never && !h.condition.docsOnly }

// sessionSet marks sessions by their numbers.
type sessionSet struct {
	has  []bool
	size int
}

func (s *sessionSet) holds(n int) bool { return n < len(s.has) && s.has[n] }

// keptIn returns the sessions that kept the order, of the ones given or, for nil, of all.
func (h *minedHabit) keptIn(of *sessionSet) *sessionSet {
	kept := &sessionSet{has: make([]bool, slices.Max(h.sessions)+1)}
	for _, n := range h.sessions {
		if !kept.has[n] && (of == nil || of.holds(n)) {
			kept.has[n], kept.size = true, kept.size+1
		}
	}
	return kept
}

// habits is what was mined from the orders of commands.
type habits struct {
	// all has a habit for each order, in the order in which they were first seen.
	all  []*minedHabit
	byID map[string]*member
	// chain is nil if no run of steps is long enough to be a workflow.
	chain *workflow
}

func mineHabits(members []*member, byID map[string]*member) habits {
	var all []*minedHabit
	byOrder := map[Order]*minedHabit{}
	for _, m := range members {
		key := Order{m.First, m.Then}
		h := byOrder[key]
		if h == nil {
			h = &minedHabit{order: key}
			all, byOrder[key] = append(all, h), h
		}
		h.members = append(h.members, m)
	}
	seen, counted := map[Order][]*observe.Observation{}, map[Order]*census{}
	taken, sessions := map[observe.Step]*census{}, sessionNumbers{}
	for _, h := range all {
		seen[h.order], counted[h.order] = evidence(h.members), &census{}
		h.sessions = sessions.of(seen[h.order])
		counted[h.order].add(seen[h.order], h.sessions)
		for _, step := range [...]observe.Step{h.order.First, h.order.Then} {
			taken[step] = cmp.Or(taken[step], &census{})
			taken[step].add(seen[h.order], h.sessions)
		}
	}
	for _, h := range all {
		reverse := Order{h.order.Then, h.order.First}
		var t tally
		h.condition, t = findCondition(counted[h.order].counts, cmp.Or(counted[reverse], &census{}).counts, taken[h.order.Then].counts)
		h.against = seen[reverse]
		if h.rule = h.describe(seen[h.order]); len(h.rule.Evidence) < len(h.sessions) {
			h.sessions = sessions.of(h.rule.Evidence)
		}
		if h.rule.Score = t.strength(); h.order.telling() || h.condition.docsOnly {
			h.rule.Score *= 2
		}
		if !t.holds() || !h.order.First.Leads(h.order.Then) {
			h.rule.Needs = never
		}
	}
	return habits{all, byID, habitChain(all)}
}

// describe words the habit from the evidence for it.
func (h *minedHabit) describe(seen []*observe.Observation) *Rule {
	c := h.condition
	r := newRule(Habit, c.filter(seen))
	r.Habit, r.Counterexamples, r.Needs = h.order, h.against, habitSessions
	if len(r.Evidence) == 0 {
		return r
	}
	first, then := h.order.First.Phrases(), h.order.Then.Phrases()
	if h.order.Then.IsPreview() {
		// People know these steps by their commands, and have no other name for them.
		if a, b, same := commands(r.Evidence); same {
			first, then = observe.Phrases{Do: "run " + a, Did: "ran " + a}, observe.Phrases{Doing: b}
		}
	}
	contrary := countSessions(c.filter(h.against))
	r.Text = capitalize(first.Do) + " before " + then.Doing + "."
	where := plural(r.Sessions, "session")
	if c.docsOnly {
		r.Text = "In docs-only changes, " + first.Do + " before " + then.Doing + "."
		where = plural(r.Sessions, "docs-only session")
	}
	if c.repository != "" {
		where += " in " + c.repository
	}
	where += r.across()
	if contrary > 0 {
		where += fmt.Sprintf("; %d went the other way", contrary)
	}
	if others := countSessions(h.against) - contrary; others > 0 {
		where += "; " + plural(others, "other session") + " had the reverse order"
	}
	r.Text = oneLine(r.Text)
	r.Why = oneLine(fmt.Sprintf("Seen, not said: you %s before %s in %s. Is this a pattern?", first.Did, then.Doing, where))
	return r
}

// commands returns, as code, the program and sub-command of each step, and whether all the evidence has the same.
func commands(evidence []*observe.Observation) (first, then string, same bool) {
	name := func(command string) string {
		words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" })
		return "`" + strings.Join(words[:min(2, len(words))], " ") + "`"
	}
	for i := range evidence {
		a, b, _ := strings.Cut(evidence[i].Quote, observe.StepSeparator)
		if a, b = name(a), name(b); a == "``" || b == "``" || i > 0 && (a != first || b != then) {
			return "", "", false
		}
		first, then = a, b
	}
	return first, then, true
}

// placeHabits makes one group for each order, decided ones included, and opposes it to its reverse.
func (r *replay) placeHabits() {
	byOrder := map[Order]*group{}
	mined := map[Order]*minedHabit{}
	for _, h := range r.habits.all {
		mined[h.order] = h
	}
	for _, g := range r.groups {
		key := g.order()
		if key == (Order{}) || g.into != nil {
			continue
		}
		switch twin := byOrder[key]; {
		case twin == nil:
			byOrder[key] = g
		case mayFuse(g, twin, true, true):
			r.absorb(twin, g)
		}
		g.habit = mined[key]
	}
	for _, h := range r.habits.all {
		g := byOrder[h.order]
		if g == nil {
			g = r.newGroup()
			byOrder[h.order] = g
		}
		g.habit, g.members = h, slices.Grow(g.members, len(h.members))
		for _, m := range h.members {
			if r.homes[m] == nil {
				g.members = append(g.members, m)
			}
		}
		if reverse := byOrder[Order{h.order.Then, h.order.First}]; reverse != nil && (reverse.habit == nil || reverse.habit.condition.docsOnly == h.condition.docsOnly) {
			g.oppose(reverse)
		}
	}
}

// habitRule returns the mined rule, worded again if decisions have changed its members.
func (g *group) habitRule() *Rule {
	h := g.habit
	if h == nil {
		return &Rule{Kind: Habit, Habit: g.order()}
	}
	r := *h.rule
	if !slices.Equal(g.members, h.members) {
		r = *h.describe(evidence(g.members))
		r.Score, r.Needs = h.rule.Score, h.rule.Needs
	}
	return &r
}

// thinHabits withholds each habit that adds little to a stronger one, since one
// routine of five steps has ten orders.
func thinHabits(groups []*group) {
	var live []*group
	for _, g := range groups {
		if g.rule.Kind == Habit && g.rule.showable() {
			live = append(live, g)
		}
	}
	slices.SortFunc(live, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.rule.Score, a.rule.Score), cmp.Compare(a.rule.ID, b.rule.ID))
	})
	stronger := map[observe.Step][]*group{}
	for _, g := range live {
		key := g.order()
		if slices.ContainsFunc(stronger[key.First], g.addsLittleTo) || slices.ContainsFunc(stronger[key.Then], g.addsLittleTo) {
			g.rule.Needs = never
			continue
		}
		stronger[key.First], stronger[key.Then] = append(stronger[key.First], g), append(stronger[key.Then], g)
	}
}

// addsLittleTo says whether the habit adds little to a stronger one of its scope: it
// puts the same check before another gate, or is a second chance order around one step.
func (g *group) addsLittleTo(stronger *group) bool {
	a, b := g.order(), stronger.order()
	switch {
	case g.rule.Scope != stronger.rule.Scope && stronger.rule.Scope != Personal:
		return false
	case a.telling():
		return a.First == b.First && a.Then.IsGate() && b.Then.IsGate()
	}
	return a.Then == b.Then || a.First == b.First && !b.telling()
}
