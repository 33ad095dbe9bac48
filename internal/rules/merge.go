package rules

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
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
	found, _ := r.mostOf(o.overlaps, func(g *group, _ int) bool { return g.has(fromModel) && open(g) })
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
	if o.Cue == reminderCue || o.source == fromModel && o.Draft == "" || len(g.wordings) == 0 {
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

// addRestatements searches all turns for the rule's approved text and its first few quotes.
func (r *replay) addRestatements(g *group) {
	const searchedQuotes = 3
	var texts []string
	if a := g.approval(); a != nil {
		texts = append(texts, a.Text)
	}
	for _, o := range g.members[:min(len(g.members), searchedQuotes)] {
		if len(o.copies) > 0 && o.Kind != observe.Retraction && o.Expires == "" && (o.source == fromCues || o.Draft != "") && !r.contradicts(g, o) {
			texts = append(texts, cmp.Or(o.Draft, o.Quote))
		}
	}
	for _, text := range texts {
		for _, o := range r.restatements(text) {
			if r.groupOf(o) == nil && g.openAt(o.Time) && !r.contradicts(g, o) {
				r.assign(o, g)
			}
		}
	}
}

// placeCluster makes one rule of a cluster and the rules that are mostly inside it.
func (r *replay) placeCluster(c *cluster) {
	inside := func(g *group, held int) bool {
		size := len(g.members)
		if len(g.cited) > 0 {
			size = min(size, len(g.cited))
		}
		return g.isStated() && 2*held >= min(size, len(c.members)) && (len(g.clusters) == 0 || 2*held >= len(c.members) || len(g.history) > 0) && c.typifies(g)
	}
	decided, _ := r.mostOf(c.members, func(g *group, held int) bool { return len(g.history) > 0 && inside(g, held) })
	largest, _ := r.mostOf(c.members, inside)
	home := cmp.Or(decided, largest)
	if home == nil {
		home = r.newGroup()
	}
	for {
		other, _ := r.mostOf(c.members, func(g *group, held int) bool {
			return g != home && len(g.history) == 0 && inside(g, held) && r.mayJoin(home, g, c)
		})
		if other == nil {
			break
		}
		r.absorb(home, other)
	}
	modelled, held := home.has(fromModel), 0
	for _, o := range c.members {
		switch g := r.groupOf(o); {
		case g == home:
			held++
		case g != nil:
			g.echoes = true
		// A model that passed over a clause knows better than shared words do.
		case home.openAt(o.Time) && !r.contradicts(home, o) && (!modelled || !o.turn.Examined):
			r.assign(o, home)
			held++
		}
	}
	if 2*held >= len(c.members) {
		home.clusters = append(home.clusters, c)
	}
}

// typifies reports whether the group says what the cluster does. A plainly
// stated rule that only shares a phrase with it stays a rule of its own.
func (c *cluster) typifies(g *group) bool {
	strong := false
	for _, o := range g.members {
		if fit, ok := c.fit[o]; ok && o.isStrong() && (fit >= P["joinFit"] || o.source == fromModel) {
			return true
		}
		_, ok := c.fit[o]
		strong = strong || ok && o.isStrong()
	}
	return !strong
}

// mayJoin reports whether a cluster is reason enough to join two groups. Two
// plainly stated rules are joined only if one says no more than the other, since
// "never mock the clock" and "never mock the network" also share a phrase.
func (r *replay) mayJoin(home, g *group, c *cluster) bool {
	if home.opposes(g) || home.has(fromModel) && g.has(fromModel) || !home.openAt(g.members[0].Time) || r.contradicts(home, g.members[0]) {
		return false
	}
	stated := func(o *member) bool { return o.source != fromTurn }
	i, j := slices.IndexFunc(home.members, stated), slices.IndexFunc(g.members, stated)
	if i < 0 || j < 0 {
		return true
	}
	a, b := home.members[i], g.members[j]
	if len(c.members) > 2 && (!a.isStrong() || !b.isStrong()) {
		return true
	}
	x, y := r.readMember(a), r.readMember(b)
	if x.Size > y.Size {
		x, y = y, x
	}
	return len(c.members) > 2 && !slices.ContainsFunc(x.Topics, func(t meaning.Term) bool { return !slices.Contains(y.Topics, t) })
}
