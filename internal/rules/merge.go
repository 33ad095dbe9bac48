package rules

import (
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
)

// maxWordings bounds the wordings of one rule that a statement is compared with.
const maxWordings = 8

// wording is one distinct way of saying a rule.
type wording struct {
	*meaning.Sentence
	group *group
}

// scoped is a sentence's key within a scope.
type scoped struct {
	key   uint64
	scope string
}

// place puts a statement with a model's finding of the same words, or else with
// the rule that means the same, or else in a new group.
func (r *replay) place(o *member) {
	s := r.readMember(o)
	open := func(g *group) bool { return g.openAt(o.Time) }
	found := r.mostOf(o.overlaps, func(g *group, _ int) bool { return g.has(fromModel) && open(g) })
	for _, g := range [...]*group{r.approved[scoped{s.Key, o.Anchor.Repository}], found, r.byKey[s.Key]} {
		if g != nil && open(g.root()) {
			r.assign(o, g.root())
			return
		}
	}
	g, opposites := r.search(s, open)
	if g == nil {
		g = r.newGroup()
	}
	if len(g.wordings) < maxWordings {
		r.addWording(g, s, opposites)
	}
	r.byKey[s.Key] = g
	r.assign(o, g)
}

// search returns the allowed group that best matches s, and the groups that oppose it.
func (r *replay) search(s *meaning.Sentence, allowed func(*group) bool) (best *group, opposites []*group) {
	bestScore := 0.0
	for _, i := range r.index.Near(s) {
		g := r.wordings[i].group.root()
		switch relation, score := meaning.Compare(s, r.wordings[i].Sentence); relation {
		case meaning.Opposite:
			opposites = append(opposites, g)
		case meaning.Same:
			if score > bestScore && allowed(g) && g.admits(s) {
				best, bestScore = g, score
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
		switch relation(s, w.Sentence) {
		case meaning.Opposite:
			return false
		case meaning.Same:
			first, same = first || i == 0, same+1
		case meaning.Different:
		}
	}
	// A rejection is meant for every wording that the person saw.
	return first || 2*same >= len(g.wordings) || statusOf(g.standing) == Rejected
}

// contradicts reports whether the member opposes one of the group's wordings.
func (r *replay) contradicts(g *group, o *member) bool {
	// A complaint or a question asks for the opposite of what it describes.
	if o.isHint() || o.source == fromModel && o.Draft == "" || len(g.wordings) == 0 {
		return false
	}
	s := r.readMember(o)
	return slices.ContainsFunc(g.wordings, func(w *wording) bool { return relation(s, w.Sentence) == meaning.Opposite })
}

func (r *replay) addWording(g *group, s *meaning.Sentence, opposites []*group) {
	w := &wording{Sentence: s, group: g}
	g.wordings, r.wordings = append(g.wordings, w), append(r.wordings, w)
	r.index.Add(s)
	for _, other := range opposites {
		g.oppose(other)
	}
}
