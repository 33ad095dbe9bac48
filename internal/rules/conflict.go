package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// noteConflicts names for each rule the opposite rules that could apply in the same place.
func (r *replay) noteConflicts() {
	// The text that an approval would record is compared too, so that approving
	// it never finds a conflict that was not listed.
	for _, g := range r.groups {
		if g.rule.Kind != Stated || !g.rule.showable() || len(g.members) > 0 && g.members[0].Kind == observe.Retraction {
			continue
		}
		if s := r.read(g.rule.Wording()); !slices.ContainsFunc(g.wordings, func(w *wording) bool { return w.Key == s.Key }) {
			_, opposites := r.search(s, func(*group) bool { return false })
			r.addWording(g, s, opposites)
		}
	}
	for _, g := range r.groups {
		g.listConflicts()
	}
	r.disputeOpposites()
}

// overlap says whether two scopes can apply in the same place.
func overlap(a, b string) bool { return a == Personal || b == Personal || anchor.SameRepository(a, b) }

func (g *group) listConflicts() {
	r := g.rule
	later := true
	for _, o := range g.opposites {
		other := o.root().rule
		if other == nil || other == r || !r.showable() || !other.showable() || !overlap(r.Scope, other.Scope) {
			continue
		}
		r.Conflicts = append(r.Conflicts, other.ID)
		later = later && cmp.Or(r.lastSaid().Compare(other.lastSaid()), cmp.Compare(r.ID, other.ID)) > 0
	}
	slices.Sort(r.Conflicts)
	r.Conflicts = slices.Compact(r.Conflicts)
	r.Later = later && len(r.Conflicts) > 0
}

func (r *Rule) lastSaid() time.Time {
	if len(r.Evidence) == 0 {
		return time.Time{}
	}
	return r.Evidence[len(r.Evidence)-1].Time
}

// disputeOpposites disputes the approved rules whose approvals say opposite things
// where both apply. Approving supersedes an opposite, so these did not know of each
// other. Only approved texts count: new evidence must not unpublish a rule.
func (r *replay) disputeOpposites() {
	opposed := func(a, b *group) bool {
		for _, x := range a.standing {
			for _, y := range b.standing {
				if x.ID != y.ID && overlap(x.Scope, y.Scope) && relation(r.read(x.Text), r.read(y.Text)) == meaning.Opposite {
					return true
				}
			}
		}
		return false
	}
	var disputed []*Rule
	for _, g := range r.groups {
		if g.rule.Status != Approved {
			continue
		}
		rival := func(o *group) bool {
			o = o.root()
			return o.rule != nil && o.rule.Status == Approved && opposed(g, o)
		}
		if rival(g) || slices.ContainsFunc(g.opposites, rival) {
			disputed = append(disputed, g.rule)
		}
	}
	for _, rule := range disputed {
		rule.Status = Disputed
	}
}
