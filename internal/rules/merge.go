package rules

import (
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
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
	reader func() *meaning.Reader
	// index numbers the wordings.
	index    meaning.Index
	wordings []*wording
	byKey    map[uint64]*group
	// approved tells apart the rules that were approved in the same words for different scopes.
	approved map[scoped]*group
	groups   []*group
}

// scoped is a sentence's key within a scope.
type scoped struct {
	key   uint64
	scope string
}

// mergeStated returns the groups of all that was said, decided ones included.
func mergeStated(l *ledger, decided []*group, members []member, reader func() *meaning.Reader) []*group {
	m := merger{ledger: l, reader: reader, byKey: make(map[uint64]*group, len(members)), approved: map[scoped]*group{}}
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
			members[i].group = m.place(s, &members[i])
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
func (m *merger) place(s *meaning.Sentence, o *member) *group {
	open := func(g *group) bool { return !ended(lastApproval(g.standing), o.Time) }
	for _, g := range [...]*group{m.approved[scoped{s.Key, o.Anchor.Repository}], m.byKey[s.Key]} {
		if g != nil && open(g) {
			return g
		}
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

// search returns the allowed group that best matches s, and the groups that oppose it.
func (m *merger) search(s *meaning.Sentence, allowed func(*group) bool) (best *group, opposites []*group) {
	bestScore := 0.0
	for _, i := range m.index.Near(s) {
		w := m.wordings[i]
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
	m.wordings = append(m.wordings, w)
	m.index.Add(s)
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
