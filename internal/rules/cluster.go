package rules

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// cluster is an instruction that recurs across sessions, in varied words.
type cluster struct {
	members []*member
	// fit says how typical of the cluster each member's words are, from 0 to 1.
	fit   map[*member]float64
	score float64
	// practice says that the members ask for one of the common practices.
	practice bool
}

const (
	// maxCopies is how many sessions of one exact wording are weighed.
	maxCopies = 12
	// maxClusters bounds the clusters that become rules. The rest have less evidence.
	maxClusters = 200
)

var P = map[string]float64{
	"minFit": .3, "minScore": .6, "copy": .5, "single": .5, "practice": 2.2, "custom": 1.5, "pts": .06, "pair": .5, "pairPts": 7, "pad": 1, "customOnce": 1.2, "share": 1.5, "best": .5, "q0": .6, "q1": .08, "remind": 1,
	"claim": .4, "joinFit": .5, "cue": 1, "growth": 1, "confident": 1.05, "floor": .5, "size": 20, "fill": 12, "demote": .3, "strong": 1.3, "mention": 1,
}

// core is the words that all of a candidate's clauses share: two terms in
// order, one term twice, or the negated number of a common practice twice.
type core [2]int32

// cores yields each specific word of a clause, alone and with each word near it.
func (c *clause) cores() iter.Seq2[core, bool] {
	return func(yield func(words core, against bool) bool) {
		if c.Practice > 0 && !yield(core{int32(-c.Practice), int32(-c.Practice)}, c.Against) {
			return
		}
		for i, a := range c.Keywords {
			for j := i; j < min(len(c.Keywords), i+1+observe.PairDistance); j++ {
				b, x, y := c.Keywords[j], c.terms[i], c.terms[j]
				if (a.Specific() || b.Specific()) && !yield(core{min(x, y), max(x, y)}, a.Against() || b.Against()) {
					return
				}
			}
		}
	}
}

// candidate is the instructions that share a core, and take the same side on it.
type candidate struct {
	core    core
	against bool
	clauses []*clause
	// share is the part of the core's uses that are instructions. People also ask
	// and report about their product, but mostly just order their routine.
	share float64
	fit   []float64
	score float64
}

// candidates returns every core that more than one session has in an instruction.
func (c *corpus) candidates() []*candidate {
	type uses struct {
		sides           [2][]*clause
		ordered, others int
	}
	byCore := map[core]*uses{}
	for i := range c.clauses {
		cl := &c.clauses[i]
		if cl.Role < observe.Reminds {
			continue
		}
		for words, against := range cl.cores() {
			u := byCore[words]
			if u == nil {
				u = &uses{}
				byCore[words] = u
			}
			side := &u.sides[0]
			if against {
				side = &u.sides[1]
			}
			*side, u.ordered = append(*side, cl), u.ordered+cl.copies()
		}
	}
	for i := range c.clauses {
		if cl := &c.clauses[i]; cl.Role < observe.Reminds {
			for words := range cl.cores() {
				if u := byCore[words]; u != nil {
					u.others += cl.copies()
				}
			}
		}
	}
	var all []*candidate
	for words, u := range byCore {
		for side, clauses := range u.sides {
			if len(clauses) > 1 || len(clauses) == 1 && clauses[0].copies() > 1 {
				all = append(all, &candidate{core: words, against: side == 1, clauses: clauses, share: float64(u.ordered) / (float64(u.ordered+1) + P["mention"]*float64(u.others))})
			}
		}
	}
	return all
}

// copies is the number of sessions whose use of this exact text is weighed.
func (c *clause) copies() int {
	if c.text.Template != "" {
		return 1
	}
	return min(len(c.text.firsts), maxCopies)
}

// scorer holds the scratch space for scoring candidates.
type scorer struct {
	// sessions counts by term the sessions that use it, and last is the latest of them.
	sessions []int
	last     []string
	best     map[string]float64
}

// measureFit sets each clause's fit: the share of its weight that other sessions' clauses have too.
func (s *scorer) measureFit(c *candidate) (sessions int) {
	latest := ""
	for _, cl := range c.clauses {
		session, n := cl.text.firsts[0].SessionID, cl.copies()
		if sessions += n - 1; session != latest {
			sessions, latest = sessions+1, session
		}
		for _, term := range cl.terms {
			if s.sessions[term] += n - 1; s.last[term] != session {
				s.sessions[term], s.last[term] = s.sessions[term]+1, session
			}
		}
	}
	c.fit = c.fit[:0]
	for _, cl := range c.clauses {
		shared, total := 0, int(P["pad"])
		for i, term := range cl.terms {
			shared, total = shared+cl.Keywords[i].Weight()*(s.sessions[term]-1), total+cl.Keywords[i].Weight()
		}
		c.fit = append(c.fit, float64(shared)/float64(total*max(1, sessions-1)))
	}
	for _, cl := range c.clauses {
		for _, term := range cl.terms {
			s.sessions[term], s.last[term] = 0, ""
		}
	}
	return sessions
}

// score drops the clauses that share little but the core, and weighs the rest.
// Each session counts for its best clause, by how typical and how rule-like that is.
func (s *scorer) score(c *candidate) {
	c.score = 0
	s.measureFit(c)
	var kept []*clause
	for i, cl := range c.clauses {
		if c.fit[i] >= P["minFit"] || c.core[0] < 0 && c.fit[i] >= P["minFit"]/2 {
			kept = append(kept, cl)
		}
	}
	if c.clauses = kept; s.measureFit(c) < 2 || !slices.ContainsFunc(kept, func(cl *clause) bool { return cl.Role == observe.Instructs }) {
		return
	}
	clear(s.best)
	sum, most := 0.0, 0.0
	for i, cl := range c.clauses {
		weight := c.fit[i] * (P["q0"] + P["q1"]*float64(max(-3, min(10, cl.Points))))
		if cl.Role == observe.Reminds {
			weight = c.fit[i] * P["remind"]
		}
		for copied, turn := range cl.text.firsts[:cl.copies()] {
			if copied == 1 {
				// The very same text may be a retry, or recalled from the prompt's history.
				weight *= P["copy"]
			}
			if gain := weight - s.best[turn.SessionID]; gain > 0 {
				sum, most, s.best[turn.SessionID] = sum+gain, max(most, weight), weight
			}
		}
	}
	if len(s.best) < 2 {
		return
	}
	c.score = (sum - P["best"]*most) * math.Pow(c.share, P["share"])
	if c.core[0] < 0 {
		c.score *= P["practice"]
		return
	}
	if len(s.best) == 2 && !slices.ContainsFunc(kept, func(cl *clause) bool { return float64(cl.Points) >= P["pairPts"] }) {
		c.score *= P["pair"]
	}
	if c.core[0] == c.core[1] {
		c.score *= P["single"]
	}
	for i, term := range kept[0].terms {
		if (term == c.core[0] || term == c.core[1]) && kept[0].Keywords[i].NamesCustom() {
			c.score *= P["custom"]
			break
		}
	}
}

// findClusters gives each instruction to the best candidate that has it. A
// candidate that mostly repeats a better one is the same cluster.
func (m *Mined) findClusters() []*cluster {
	s := scorer{make([]int, len(m.corpus.terms)), make([]string, len(m.corpus.terms)), map[string]float64{}}
	candidates := slices.DeleteFunc(m.corpus.candidates(), func(c *candidate) bool {
		s.score(c)
		return c.score < P["minScore"]
	})
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.core[:], b.core[:]), trueFirst(a.against, b.against))
	})
	var chosen []*candidate
	owners := map[*clause]int{}
	for _, c := range candidates {
		claims, top := map[int]int{}, 0
		free := slices.DeleteFunc(slices.Clone(c.clauses), func(cl *clause) bool {
			owner, owned := owners[cl]
			if owned {
				if claims[owner]++; claims[owner] > claims[top] {
					top = owner
				}
			}
			return owned
		})
		if float64(claims[top]) >= P["claim"]*float64(len(c.clauses)) {
			if 2*claims[top] < len(c.clauses) || c.core[0] == c.core[1] && c.core[0] >= 0 || c.against != chosen[top].against {
				continue
			}
			chosen[top].clauses = append(chosen[top].clauses, free...)
		} else {
			c.clauses = free
			if s.score(c); c.score < P["minScore"] || len(chosen) == maxClusters {
				continue
			}
			top, free, chosen = len(chosen), c.clauses, append(chosen, c)
		}
		for _, cl := range free {
			owners[cl] = top
		}
	}
	clusters := make([]*cluster, len(chosen))
	for i, c := range chosen {
		s.measureFit(c)
		clusters[i] = m.newCluster(c)
	}
	return clusters
}

// newCluster makes members of a candidate's clauses. Shared words do not show
// that "indent with tabs" opposes "indent with spaces", so each clause is also
// compared in full with the most typical one.
func (m *Mined) newCluster(c *candidate) *cluster {
	var typical *meaning.Sentence
	best := -1.0
	for i, cl := range c.clauses {
		if cl.Role == observe.Instructs && c.fit[i] > best {
			typical, best = m.read(cl.quote()), c.fit[i]
		}
	}
	made := &cluster{fit: map[*member]float64{}, score: c.score, practice: c.core[0] < 0}
	for i, cl := range c.clauses {
		if cl.Role == observe.Instructs && relation(typical, m.read(cl.quote())) == meaning.Opposite {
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
