package rules

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules/meaning"
)

// maxWordings bounds the wordings of one rule that a newcomer is held against.
const maxWordings = 8

// wording is one distinct way of saying a rule.
type wording struct {
	*meaning.Sentence
	group *group
}

// merger sorts statements into groups. It takes decided groups first and then
// each statement oldest first, and a statement only ever joins a group. So new
// evidence cannot fuse two rules, and leaves earlier groups as they were.
type merger struct {
	ledger *ledger
	// reader is made on first use, since most weeks bring nothing to merge.
	reader func() *meaning.Reader
	index  index
	byKey  map[uint64]*group
	groups []*group
}

// mergeStated returns the groups of all that was said, decided ones included.
func mergeStated(l *ledger, decided []*group, members []member) []*group {
	m := merger{ledger: l, reader: sync.OnceValue(meaning.NewReader), byKey: make(map[uint64]*group, len(members))}
	for _, g := range decided {
		if !g.isHabit() {
			m.placeDecided(g)
		}
	}
	// Reading and placing each keep their own tables in cache, if done apart.
	sentences := make([]*meaning.Sentence, len(members))
	for i := range members {
		if o := &members[i]; o.group == nil && o.Kind != observe.Habit {
			sentences[i] = m.read(o)
		}
	}
	for i, s := range sentences {
		if s != nil {
			members[i].group = m.place(s, members[i].Time)
		}
	}
	return m.groups
}

func (m *merger) read(o *member) *meaning.Sentence {
	if o.Kind == observe.Retraction {
		return m.reader().ReadRetraction(o.Quote)
	}
	return m.reader().Read(o.Quote)
}

// place returns the group for a statement, which may be a new one.
func (m *merger) place(s *meaning.Sentence, said time.Time) *group {
	open := func(g *group) bool { return !g.endedBefore(said) }
	if g := m.byKey[s.Key]; g != nil && open(g) {
		return g
	}
	g, opposites := m.search(s, open)
	if g == nil {
		g = &group{}
		m.groups = append(m.groups, g)
	}
	m.add(g, s, opposites)
	m.byKey[s.Key] = g
	return g
}

// endedBefore says whether the rule was approved until a day before t. What is
// said after that is a new rule, which would never be seen inside the expired one.
func (g *group) endedBefore(t time.Time) bool {
	a := lastApproval(g.standing)
	return a != nil && a.Expires != "" && isAfter(t, a.Expires)
}

// placeDecided indexes a decided group. It joins another only where two machines
// each decided what one machine would have shown as a single rule.
func (m *merger) placeDecided(g *group) {
	sentences := m.decidedSentences(g)
	home := g
	for i, s := range sentences {
		twin, opposites := m.search(s, func(other *group) bool { return i == 0 && mayFuse(g, other, m.byKey[s.Key] == other) })
		if twin != nil {
			twin.absorb(g, m.ledger)
			home = twin
		}
		if known := m.byKey[s.Key]; known != home {
			m.add(home, s, opposites)
			m.byKey[s.Key] = cmp.Or(known, home)
		}
	}
	if home == g {
		m.groups = append(m.groups, g)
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

// mayFuse says whether two decided groups that mean the same can be one rule.
// Likeness alone never starts a dispute, and never costs an approval its scope or its term.
func mayFuse(a, b *group, identical bool) bool {
	x, y := lastApproval(a.standing), lastApproval(b.standing)
	added := func(m *member) bool { return m.added }
	byHand := slices.ContainsFunc(a.members, added) || slices.ContainsFunc(b.members, added)
	if x != nil && y != nil {
		return x.Scope == y.Scope && x.Expires == y.Expires && (identical || !byHand)
	}
	return !byHand && (identical || x == nil && y == nil)
}

// search returns the allowed group that best matches s, and the groups that oppose it.
func (m *merger) search(s *meaning.Sentence, allowed func(*group) bool) (best *group, opposites []*group) {
	bestScore := 0.0
	for _, w := range m.index.near(s) {
		switch relation, score := meaning.Compare(s, w.Sentence); relation {
		case meaning.Opposite:
			opposites = append(opposites, w.group)
		case meaning.Same:
			if score > bestScore && w.group.admits(s) && allowed(w.group) {
				best, bestScore = w.group, score
			}
		case meaning.Different:
		}
	}
	return best, opposites
}

// admits says whether s opposes none of the group's wordings, and matches the
// first or half of them all. One loose link is not enough, so chains stay short.
func (g *group) admits(s *meaning.Sentence) bool {
	first, same := false, 0
	for i, w := range g.wordings {
		switch relation, _ := meaning.Compare(s, w.Sentence); relation {
		case meaning.Opposite:
			return false
		case meaning.Same:
			first, same = first || i == 0, same+1
		case meaning.Different:
		}
	}
	// A rejection is meant for every wording that the person saw.
	return first || 2*same >= len(g.wordings) || verdict(g.standing) == Rejected
}

func (m *merger) add(g *group, s *meaning.Sentence, opposites []*group) {
	if len(g.wordings) == maxWordings {
		return
	}
	w := &wording{Sentence: s, group: g}
	g.wordings = append(g.wordings, w)
	m.index.add(w)
	for _, other := range opposites {
		g.oppose(other)
	}
}

func (g *group) oppose(other *group) {
	if g != other && !slices.Contains(g.opposites, other) {
		g.opposites = append(g.opposites, other)
		other.opposites = append(other.opposites, g)
	}
}
