package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/english/meaning"
)

// placeDecided indexes a decided group. It joins another only where two machines
// each decided what one machine would have shown as a single rule.
func (m *merger) placeDecided(g *group) {
	sentences := m.decidedSentences(g)
	home := m.twin(g, sentences)
	if home != nil {
		home.absorb(g, m.ledger)
	} else {
		home, m.groups = g, append(m.groups, g)
	}
	approval := lastApproval(g.standing)
	for _, s := range sentences {
		if known := m.byKey[s.Key]; known != home {
			_, opposites := m.search(s, func(*group) bool { return false })
			m.add(home, s, opposites)
			m.byKey[s.Key] = cmp.Or(known, home)
		}
		if approval != nil {
			m.approved[scoped{s.Key, approval.Scope}] = home
		}
	}
}

// decidedSentences reads the approved text, then the quotes. It leaves out a
// quote that the person turned into its opposite when approving it.
func (m *merger) decidedSentences(g *group) []*meaning.Sentence {
	var sentences []*meaning.Sentence
	approval := g.approval()
	reworded := approval != nil && approval.Text != ""
	if reworded {
		sentences = append(sentences, m.reader().Read(approval.Text))
	}
	for _, o := range g.members {
		s := m.read(o)
		if reworded {
			if relation, _ := meaning.Compare(sentences[0], s); relation == meaning.Opposite {
				continue
			}
		}
		sentences = append(sentences, s)
	}
	return sentences
}

// twin returns the decided group that is the same rule as g, or nil. It looks by
// the approved text and by the first quote, which are g's first sentences.
func (m *merger) twin(g *group, sentences []*meaning.Sentence) *group {
	for i, s := range sentences[:min(2, len(sentences))] {
		twin, _ := m.search(s, func(other *group) bool {
			alike := m.saidAlike(g, other)
			return (i == 0 || alike) && mayFuse(g, other, m.byKey[s.Key] == other, alike)
		})
		if twin != nil {
			return twin
		}
	}
	return nil
}

// saidAlike says whether the first quotes of two groups would have made one rule.
func (m *merger) saidAlike(a, b *group) bool {
	if len(a.members) == 0 || len(b.members) == 0 {
		return false
	}
	x, y := a.members[0], b.members[0]
	relation, _ := meaning.Compare(m.read(x), m.read(y))
	return relation == meaning.Same && !ended(a.approval(), y.Time) && !ended(b.approval(), x.Time)
}

// ended says whether an approval lasted until a day before t. What is said after
// that is a new rule, which would never be seen inside the expired one.
func ended(approval *Decision, t time.Time) bool {
	return approval != nil && approval.Expires != "" && isAfter(t, approval.Expires)
}

// mayFuse says whether two decided groups that mean the same can be one rule.
// Fusing never costs an approval its scope or its term, and starts a dispute only
// if the two were said alike: a person may reject one rule and approve another in its words.
func mayFuse(a, b *group, identical, saidAlike bool) bool {
	if x, y := a.approval(), b.approval(); x != nil && y != nil && (x.Scope != y.Scope || x.Expires != y.Expires) {
		return false
	}
	added := func(m *member) bool { return m.added }
	byHand := slices.ContainsFunc(a.members, added) || slices.ContainsFunc(b.members, added)
	x, y := lastApproval(a.standing) != nil, lastApproval(b.standing) != nil
	if x && y {
		return identical || !byHand
	}
	return !byHand && (saidAlike || x == y)
}

// disputeOpposites disputes the approved rules whose approvals say opposite things
// where both apply. Approving supersedes an opposite, so these did not know of each
// other. Only approved texts count: new evidence must not unpublish a rule.
func disputeOpposites(groups []*group, reader func() *meaning.Reader) {
	opposed := func(a, b *group) bool {
		for _, x := range a.standing {
			for _, y := range b.standing {
				if x.ID == y.ID || !overlap(x.Scope, y.Scope) {
					continue
				}
				if relation, _ := meaning.Compare(reader().Read(x.Text), reader().Read(y.Text)); relation == meaning.Opposite {
					return true
				}
			}
		}
		return false
	}
	var disputed []*Rule
	for _, g := range groups {
		if g.rule.Status != Approved {
			continue
		}
		rival := func(o *group) bool { return o.rule != nil && o.rule.Status == Approved && opposed(g, o) }
		if rival(g) || slices.ContainsFunc(g.opposites, rival) {
			disputed = append(disputed, g.rule)
		}
	}
	for _, r := range disputed {
		r.Status = Disputed
	}
}
