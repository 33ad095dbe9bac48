package meaning

import "slices"

// link is how two claims relate.
type link struct {
	relation Relation
	// weight is that of the terms on which it rests.
	weight    int
	closeness float64
}

// closer prefers, of two equally close links, the one that keeps sentences apart.
func (l link) closer(m link) link {
	if m.closeness > l.closeness || m.closeness == l.closeness && m.relation == Opposite {
		return m
	}
	return l
}

// relate compares claim i of s with claim j of t.
func relate(s, t *Sentence, i, j int) link {
	a, b := &s.claims[i], &t.claims[j]
	if a.mask&b.mask == 0 {
		return link{}
	}
	m := match{a: a, b: b}
	for _, own := range a.terms {
		if k := b.find(own.word); k >= 0 {
			m.shared += own.weight
			m.order += int(own.phase * b.terms[k].phase)
		}
	}
	rival, rivals := findRivals(a, b)
	if rivals > 1 || rivals == 0 && m.shared < plainWeight {
		return link{}
	}
	m.x, m.y = a.less(b, rival.a.word), b.less(a, rival.b.word)
	direct := m.shared
	switch {
	case m.x.weight == 0 && m.y.weight > 0 && len(s.claims) > 1:
		m.shared += m.y.reclaim(b, a, s)
	case m.y.weight == 0 && m.x.weight > 0 && len(t.claims) > 1:
		m.shared += m.x.reclaim(a, b, t)
	}
	l := link{weight: m.shared, closeness: float64(m.shared+1) / float64(m.shared+1+m.x.total()+m.y.total())}
	if m.shared > direct {
		l.closeness *= 0.99 // a claim that has the terms itself is closer
	}
	switch {
	case a.withdrawn != b.withdrawn:
		if rivals == 0 && (a.withdrawn && 2*m.x.weight <= m.shared || b.withdrawn && 2*m.y.weight <= m.shared) {
			l.relation = Opposite
		}
	case rivals == 1:
		l.relation, l.weight, l.closeness = m.byRivals(rival), m.shared+rival.a.weight, 0.9*l.closeness
	case m.competes():
		l.relation, l.weight = Opposite, m.shared+plainWeight
	default:
		l.relation = m.byStance()
	}
	return l
}

// match is the comparison of two claims.
type match struct {
	a, b *claim
	// x is what only a says, and y what only b says.
	x, y remainder
	// shared is the weight of what both say.
	shared int
	// order is negative if what comes first in one comes after in the other.
	order int
}

// byStance relates claims that are about one thing by whether each is for it.
func (m *match) byStance() Relation {
	x, y := m.x, m.y
	againstA, okA := m.a.stance(m.b, x, y)
	againstB, okB := m.b.stance(m.a, y, x)
	if !okA || !okB || x.aside || y.aside || m.swaps() {
		return Different
	}
	if againstB {
		x, y = y, x
	}
	switch {
	case (againstA == againstB) == (m.order >= 0):
		// Telling terms count twice.
		if !x.refused && !y.refused && !x.appraises && !y.appraises && !x.treats(m.a, m.b) && !y.treats(m.b, m.a) &&
			(m.shared >= 3*plainWeight || !m.a.acts(m.b) && !m.b.acts(m.a)) &&
			x.total()+y.total()+x.weight+y.weight <= 3*m.shared-namedWeight {
			return Same
		}
	case m.order < 0:
		if max(x.weight, y.weight) <= m.shared {
			return Opposite
		}
	// Here x is the ban. A narrow ban is an exception to a broad rule, not its opposite.
	case 3*x.weight <= m.shared && y.weight-y.setting <= m.shared && y.weight <= 3*m.shared:
		return Opposite
	}
	return Different
}

// swaps says whether each claim has something of its own in what is most likely
// one slot, as in "never mock the clock" and "never mock the network". Only much
// else in common makes that a rewording.
func (m *match) swaps() bool {
	x, y, shared := m.x, m.y, m.shared
	least := min(x.weight+x.common, y.weight+y.common)
	if least > 0 && x.slight+y.slight == 0 && x.weight+x.common == y.weight+y.common && least <= namedWeight {
		return true // One changed word, with all else equal, is another subject.
	}
	if x.placed && y.placed || x.known && y.known {
		return max(least, commonWeight)*6 > shared
	}
	return least*4 > shared
}

// stance says whether c is against the terms it shares with other. A verb such
// as "remove" that only c has turns it round. It fails where that verb is one
// action and the other claim names another.
func (c *claim) stance(other *claim, own, theirs remainder) (against, ok bool) {
	if !own.reverses {
		return c.against, true
	}
	if c.against {
		return false, other.keeps && !theirs.reverses
	}
	return true, theirs.weight == theirs.setting || theirs.reverses
}

// competes is true of two choices for one purpose, or two places for one thing.
func (m *match) competes() bool {
	a, b, x, y := m.a, m.b, m.x, m.y
	if a.against || b.against || x.weight == 0 || y.weight == 0 || x.reverses || y.reverses {
		return false
	}
	if a.chooses && b.chooses && x.aside && y.aside {
		return x.setting+y.setting == 0 && max(x.weight, y.weight) <= namedWeight
	}
	return a.places && b.places && x.setting == x.weight && y.setting == y.weight && !a.sharesSetting(b)
}

func (c *claim) sharesSetting(other *claim) bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.setting && t.telling() && other.find(t.word) >= 0 })
}
