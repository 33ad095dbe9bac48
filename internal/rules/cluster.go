package rules

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
)

// cluster is an instruction that recurs across sessions, in varied words.
type cluster struct {
	members []*member
	// fit says how typical of the cluster each member's words are, from 0 to 1.
	fit   map[*member]float64
	score float64
	// remedy words the rule if the members only bring up a common fault.
	remedy string
}

const (
	// minClusterScore is the least score of a cluster that becomes a rule.
	minClusterScore = 0.45
	// maxClusters bounds those. The rest have less evidence.
	maxClusters = 200
)

// findClusters gives each instruction to the best grouping that has it. A
// grouping that mostly repeats a better one is the same cluster.
func (m *Mined) findClusters() []*cluster {
	s := scorer{make([]int, len(m.corpus.terms)), make([]int32, len(m.corpus.terms)), make([]float64, m.corpus.sessions)}
	groupings := slices.DeleteFunc(m.corpus.groupings(), func(c *grouping) bool {
		s.score(c)
		return c.score < minClusterScore
	})
	slices.SortFunc(groupings, func(a, b *grouping) int {
		return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.core[:], b.core[:]), trueFirst(a.against, b.against))
	})
	var chosen []*grouping
	owners := map[*clause]*grouping{}
	for _, c := range groupings {
		free, owner, owned := c.split(owners)
		switch {
		case 2*owned >= len(c.clauses) && !c.core.isOneWord() && c.against == owner.against:
			owner.clauses = append(owner.clauses, free...)
		case 5*owned >= 2*len(c.clauses) || len(chosen) == maxClusters:
			continue
		default:
			c.clauses = free
			if s.score(c); c.score < minClusterScore {
				continue
			}
			owner, free, chosen = c, c.clauses, append(chosen, c)
		}
		for _, cl := range free {
			owners[cl] = owner
		}
	}
	clusters := make([]*cluster, len(chosen))
	for i, c := range chosen {
		s.measureFit(c)
		clusters[i] = m.newCluster(c)
	}
	return clusters
}

// split returns the clauses that have no owner, and the owner that has the most of the others.
func (c *grouping) split(owners map[*clause]*grouping) (free []*clause, owner *grouping, owned int) {
	counts := map[*grouping]int{}
	for _, cl := range c.clauses {
		if o := owners[cl]; o == nil {
			free = append(free, cl)
		} else if counts[o]++; counts[o] > owned {
			owner, owned = o, counts[o]
		}
	}
	return free, owner, owned
}

// newCluster makes members of a grouping's clauses. Shared words do not show
// that "indent with tabs" opposes "indent with spaces", so each clause is also
// compared in full with the most typical one.
func (m *Mined) newCluster(c *grouping) *cluster {
	var typical *meaning.Sentence
	best := -1.0
	for i, cl := range c.clauses {
		if c.fit[i] > best && cl.canWord() {
			typical, best = m.read(cl.order), c.fit[i]
		}
	}
	made := &cluster{fit: map[*member]float64{}, score: c.score, remedy: c.remedy()}
	for i, cl := range c.clauses {
		// To name a fault reads as the opposite of banning it.
		if made.remedy == "" && relation(typical, m.read(cl.order)) == meaning.Opposite {
			continue
		}
		for _, o := range m.corpus.members(cl) {
			if _, twice := made.fit[o]; !twice {
				made.members, made.fit[o] = append(made.members, o), c.fit[i]
			}
		}
	}
	return made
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
	decided := r.mostOf(c.members, func(g *group, held int) bool { return len(g.history) > 0 && inside(g, held) })
	largest := r.mostOf(c.members, inside)
	home := cmp.Or(decided, largest)
	if home == nil {
		home = r.newGroup()
	}
	for {
		other := r.mostOf(c.members, func(g *group, held int) bool {
			return g != home && len(g.history) == 0 && inside(g, held) && r.mayJoin(home, g, c)
		})
		if other == nil {
			break
		}
		r.absorb(home, other)
	}
	modelled, held := home.has(fromModel), 0
	known := len(home.history) > 0 || slices.ContainsFunc(home.members, (*member).isStrong)
	for _, o := range c.members {
		switch g := r.groupOf(o); {
		case g == home:
			held++
		case g != nil:
			g.echoes = true
		// A suggestion does not say a known rule again.
		case known && o.Cue == suggestionCue && c.remedy == "":
			held++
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
	const typicalFit = 0.5
	// Where the cluster has none of the plain statements, their restatements stand in.
	plain := slices.DeleteFunc(slices.Clone(g.members), func(o *member) bool { return !o.isStrong() })
	if len(plain) == 0 {
		return true
	}
	if !slices.ContainsFunc(plain, func(o *member) bool { return c.fit[o] > 0 }) {
		plain = g.members
	}
	return slices.ContainsFunc(plain, func(o *member) bool { return c.fit[o] >= typicalFit || c.fit[o] > 0 && o.source == fromModel })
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
