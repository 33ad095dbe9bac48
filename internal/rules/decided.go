package rules

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// groupDecided makes one group of the observations that decisions cite together.
func (r *replay) groupDecided() {
	l := &r.ledger
	cited := map[string]*group{}
	homes := make([][]*group, len(l.decisions))
	for i := range l.decisions {
		d := &l.decisions[i]
		if d.Adds() {
			r.addStandIn(d)
		}
		if d.Action == Undo {
			// One undo can take back an approval and the supersession that came
			// with it. It belongs to both rules and must not join them.
			for _, earlier := range l.replaced(*d) {
				homes[i] = append(homes[i], homes[earlier]...)
			}
		} else if ids := l.members(i); len(ids) > 0 {
			g := r.newGroup()
			g.cited, homes[i] = slices.Clip(ids), []*group{g}
			for _, id := range ids {
				if other := cited[id]; other != nil {
					r.absorb(g, other.root())
				}
				cited[id] = g
			}
		}
		for _, g := range homes[i] {
			r.record(g.root(), i)
		}
	}
	r.groups = slices.DeleteFunc(r.groups, func(g *group) bool { return g.into != nil })
	for _, g := range r.groups {
		seen := map[string]bool{}
		g.cited = slices.DeleteFunc(slices.Clone(g.cited), func(id string) (twice bool) {
			twice, seen[id] = seen[id], true
			return twice
		})
		for _, id := range g.cited {
			if m := r.member(id); m != nil {
				r.assign(m, g)
			}
		}
		slices.SortFunc(g.members, compareMembers)
	}
}

// addStandIn makes the member of an added rule. Two machines may each have added it.
func (r *replay) addStandIn(d *Decision) {
	o := d.standIn()
	if known := r.added[o.ID]; known == nil || o.Time.Before(known.Time) {
		r.added[o.ID] = newMember(o, fromPerson, nil)
	}
}

// indexDecided indexes a decided group. It joins another only where two machines
// each decided what one machine would have shown as a single rule.
func (r *replay) indexDecided(g *group) {
	sentences := r.decidedSentences(g)
	home := r.twin(g, sentences)
	if home != nil {
		r.absorb(home, g)
	} else {
		home = g
	}
	approval := lastApproval(g.standing)
	for _, s := range sentences {
		if known := r.byKey[s.Key]; known != home && len(home.wordings) <= maxWordings {
			_, opposites := r.search(s, func(*group) bool { return false })
			r.addWording(home, s, opposites)
		}
		r.byKey[s.Key] = cmp.Or(r.byKey[s.Key], home)
		if approval != nil {
			r.approved[scoped{s.Key, approval.Scope}] = home
		}
	}
}

// decidedSentences reads the approved text, then the stored quotes. It leaves out
// a quote that the person turned into its opposite when approving it.
func (r *replay) decidedSentences(g *group) []*meaning.Sentence {
	var sentences []*meaning.Sentence
	approval := g.approval()
	reworded := approval != nil && approval.Text != ""
	if reworded {
		sentences = append(sentences, r.read(approval.Text))
	}
	for _, o := range g.members {
		if o.source == fromTurn || o.source == fromModel && o.Draft == "" {
			continue
		}
		s := r.readMember(o)
		if !reworded || relation(sentences[0], s) != meaning.Opposite {
			sentences = append(sentences, s)
		}
	}
	return sentences
}

// twin returns the decided group that is the same rule as g, or nil. It looks by
// the approved text and by the first quote, which are g's first sentences.
func (r *replay) twin(g *group, sentences []*meaning.Sentence) *group {
	for i, s := range sentences[:min(2, len(sentences))] {
		twin, _ := r.search(s, func(other *group) bool {
			alike := r.saidAlike(g, other)
			return (i == 0 || alike) && mayFuse(g, other, r.byKey[s.Key] == other, alike)
		})
		if twin != nil {
			return twin
		}
	}
	return nil
}

// saidAlike says whether the first quotes of two groups would have made one rule.
func (r *replay) saidAlike(a, b *group) bool {
	if len(a.members) == 0 || len(b.members) == 0 {
		return false
	}
	x, y := a.members[0], b.members[0]
	return relation(r.readMember(x), r.readMember(y)) == meaning.Same && !ended(a.approval(), y.Time) && !ended(b.approval(), x.Time)
}

// mayFuse says whether two decided groups that mean the same can be one rule.
// Fusing never costs an approval its scope or its term, and starts a dispute only
// if the two were said alike: a person may reject one rule and approve another in its words.
func mayFuse(a, b *group, identical, saidAlike bool) bool {
	if x, y := a.approval(), b.approval(); x != nil && y != nil && (x.Scope != y.Scope || x.Expires != y.Expires) {
		return false
	}
	if a.detached(b) || b.detached(a) {
		return false
	}
	byHand := a.has(fromPerson) || b.has(fromPerson)
	x, y := lastApproval(a.standing) != nil, lastApproval(b.standing) != nil
	if x && y {
		return identical || !byHand
	}
	return !byHand && (saidAlike || x == y)
}

// detached reports whether a member of other was once taken out of g.
func (g *group) detached(other *group) bool {
	return slices.ContainsFunc(g.history, func(d Decision) bool { return d.Action == Detach && sharesAny(d.Detached, other.cited) })
}

// applyDetachments takes out of each rule the quotes that were detached from it,
// and that likeness has put back. One that was stated becomes a rule of its own.
func (r *replay) applyDetachments() {
	for _, g := range r.groups {
		if g.into != nil {
			continue
		}
		for _, i := range g.decisions {
			if d := &r.ledger.decisions[i]; d.Action == Detach && !r.ledger.undone[i] {
				r.detach(g, d.Detached)
			}
		}
	}
}

func (r *replay) detach(g *group, ids []string) {
	var parted []*member
	for _, id := range ids {
		// A later decision that cites the quote has merged it back.
		if m := r.member(id); m != nil && !slices.Contains(g.cited, id) {
			parted = append(append(parted, m), m.overlaps...)
		}
	}
	var own *group
	g.members = slices.DeleteFunc(g.members, func(m *member) bool {
		if !slices.Contains(parted, m) {
			return false
		}
		if m.source != fromTurn && m.Kind != observe.Habit {
			if own == nil {
				own = r.newGroup()
			}
			r.assign(m, own)
		}
		return true
	})
}
