package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/internal/rules"
)

// approve fills in what an approval approves: the rule as it stands, or as typed.
// If a new scope or last day calls for another target, it leaves that empty for settleConflicts.
func approve(d *rules.Decision, r rules.Rule, typed Typed) {
	d.Text, d.Scope, d.Habit = cmp.Or(typed[Text], r.Text), cmp.Or(typed[Scope], r.Scope), r.Habit
	d.Body, d.About, d.Tier = r.Body, cmp.Or(typed[About], r.About), cmp.Or(typed[Tier], r.Tier)
	if typed[About] != "" && typed[Scope] == "" {
		// Only personal rules go to a context repo, where subjects are kept.
		d.Scope = rules.Personal
	}
	if d.Expires = cmp.Or(typed[Expires], r.Expires); d.Expires == Never {
		d.Expires = ""
	}
	moved := (d.Scope == rules.Personal) != (r.Scope == rules.Personal)
	retimed := (d.Expires == "") != (r.Expires == "") && (r.Target == rules.Active || r.Approval() == nil)
	if d.Target = rules.Target(typed[Target]); d.Target == "" && !moved && !retimed {
		d.Target = r.Target
	}
}

// settleConflicts completes the approvals. It looks at the rules as they will
// be, since a new wording or scope can start a conflict or end one.
func (p *plan) settleConflicts() {
	approves := func(s step) bool { return s.Decision.Action == rules.Approve && s.memory == nil }
	if !slices.ContainsFunc(p.steps, approves) {
		return
	}
	after := p.rules
	if slices.ContainsFunc(p.steps, func(s step) bool { return approves(s) && !s.approvesAsListed() }) {
		after = p.preview()
	}
	planned := make([]rules.Rule, len(p.steps))
	places := map[string]int{}
	for i, s := range p.steps {
		planned[i], _ = after.Find(s.Rule.ID) // a decision keeps its rule
		places[planned[i].ID] = i
	}
	for i, r := range planned {
		s := p.steps[i]
		// Applying a queue file again must not supersede rules that came later.
		if !approves(s) || p.known.isStale(s.Rule) {
			continue
		}
		p.steps[i].Decision.Target = cmp.Or(s.Decision.Target, r.Target)
		for _, id := range r.Conflicts {
			switch j, inPlan := places[id]; {
			case !inPlan:
				places[id] = len(p.steps)
				p.supersede(s.request, id, r.ID, after)
			case j < len(planned) && approves(p.steps[j]) && (j < i || p.known.isStale(p.steps[j].Rule)):
				p.refuse(s.request, "", fmt.Errorf("rules %s and %s say opposite things; approve only one", id, r.ID))
			}
		}
	}
}

// supersede plans a Supersede of the opposite of an approved rule, unless that was turned down already.
func (p *plan) supersede(request int, loser, winner string, after rules.Set) {
	r, _ := after.Find(loser) // the id came from this set
	switch {
	case !supersedable(r.Status):
	case p.known.isStale(r):
		p.refuse(request, "", fmt.Errorf("rule %s says the opposite of %s, and was approved %w", loser, winner, ErrStale))
	default:
		d := p.decision(r, rules.Supersede)
		d.SupersededBy = winner
		p.steps = append(p.steps, step{Outcome: Outcome{Rule: r, Was: r.Status, Decision: d}, request: request, needed: true})
	}
}

// approvesAsListed reports whether an approval leaves a pending rule's wording and
// scope as they are, so that its conflicts are those that it is listed with.
func (s step) approvesAsListed() bool {
	r, d := &s.Rule, &s.Decision
	return r.Status == rules.Pending && !d.Adds() && d.Text == r.Wording() && d.Scope == r.Scope && d.Target != ""
}
