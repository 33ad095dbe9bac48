package rules

import (
	"iter"
	"math"
	"slices"

	"github.com/sluice/sluice/internal/observe"
)

// These weigh a grouping. They were chosen on labelled histories: see docs/rules.md.
const (
	// minFit is the least fit of a clause that counts. A common practice has none.
	minFit = 0.3
	// goodFit is the least fit that counts in full. Below it, clauses may share no
	// more than a verb or one of the product's nouns.
	goodFit, goodPracticeFit = 0.55, 0.5
	// A session weighs baseWeight, and pointWeight more for each of its clause's points.
	baseWeight, pointWeight = 0.9, 0.12
	minPoints, maxPoints    = -3, 10
	// reminderPoints stands in for the points of a complaint.
	reminderPoints = 5
	// A grouping gains meanWeight for each point by which its clauses' mean is above usualPoints.
	meanWeight, usualPoints = 0.05, 3
	// plainPoints marks a clause that would be a rule by itself.
	plainPoints = 12
	// copyFactor applies to the very same text in a later session, which may be a
	// retry. At most maxCopies such sessions are weighed.
	copyFactor, maxCopies = 0.5, 12
	// These apply to a core that is a common practice, that names a tool or a style, or that is one other word.
	practiceFactor, customFactor, singleFactor = 2.2, 1.5, 0.5
	// banFactor applies to what is forbidden, which is seldom a task.
	banFactor = 1.5
	// faultSessions is how many must bring up a fault that the person never words a rule against.
	faultSessions = 3
)

// core is the words that all of a grouping's clauses share: two terms in
// order, one term twice, or the negated number of a common practice twice.
type core [2]int32

func (c core) isPractice() bool { return c[0] < 0 }
func (c core) isOneWord() bool  { return c[0] == c[1] && !c.isPractice() }

// cores yields each specific word of a clause, alone and with each word near it that is on the same side.
func (c *clause) cores() iter.Seq2[core, bool] {
	return func(yield func(words core, against bool) bool) {
		if c.Practice > 0 && !yield(core{int32(-c.Practice), int32(-c.Practice)}, c.Against) {
			return
		}
		for i, a := range c.Keywords {
			for j := i; j < min(len(c.Keywords), i+1+observe.PairDistance); j++ {
				b, x, y := c.Keywords[j], c.terms[i], c.terms[j]
				if (a.Specific() || b.Specific()) && a.Against() == b.Against() && !yield(core{min(x, y), max(x, y)}, a.Against()) {
					return
				}
			}
		}
	}
}

// grouping is the instructions that share a core, and take the same side on it.
type grouping struct {
	core    core
	against bool
	clauses []*clause
	// share is the part of the core's uses that are instructions on this side. People
	// also ask and report about their product, but mostly just order their routine.
	share float64
	fit   []float64
	score float64
}

// groupings returns every core that more than one session has in an instruction.
func (c *corpus) groupings() []*grouping {
	type uses struct {
		sides   [2][]*clause
		ordered [2]int
		others  int
	}
	byCore := map[core]*uses{}
	for i := range c.clauses {
		cl := &c.clauses[i]
		if cl.Role < observe.Suggests {
			continue
		}
		for words, against := range cl.cores() {
			u := byCore[words]
			if u == nil {
				u = &uses{}
				byCore[words] = u
			}
			side := 0
			if against {
				side = 1
			}
			u.sides[side], u.ordered[side] = append(u.sides[side], cl), u.ordered[side]+cl.copies
		}
	}
	for i := range c.clauses {
		if cl := &c.clauses[i]; cl.Role < observe.Suggests {
			for words := range cl.cores() {
				if u := byCore[words]; u != nil {
					u.others += cl.copies
				}
			}
		}
	}
	var all []*grouping
	for words, u := range byCore {
		for side, clauses := range u.sides {
			if len(clauses) > 1 || len(clauses) == 1 && clauses[0].copies > 1 {
				share := float64(u.ordered[side]) / float64(u.ordered[0]+u.ordered[1]+u.others+1)
				all = append(all, &grouping{core: words, against: side == 1, clauses: clauses, share: share})
			}
		}
	}
	return all
}

// copies is the number of sessions whose use of this exact text is weighed.
func (t *text) copies() int {
	if t.Template != "" {
		return 1
	}
	return min(len(t.firsts), maxCopies)
}

// scorer holds the scratch space for scoring groupings.
type scorer struct {
	// sessions counts by term the sessions that use it, and last is the number of the latest, from 1.
	sessions []int
	last     []int32
	// best is by session the weight of its best clause.
	best []float64
}

// measureFit sets each clause's fit: the share of its weight that other sessions' clauses have too.
func (s *scorer) measureFit(c *grouping) (sessions int) {
	latest := int32(0)
	for _, cl := range c.clauses {
		session, n := cl.text.sessions[0]+1, cl.copies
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
		shared, total := 0, 1
		for i, term := range cl.terms {
			shared, total = shared+cl.Keywords[i].Weight()*(s.sessions[term]-1), total+cl.Keywords[i].Weight()
		}
		c.fit = append(c.fit, float64(shared)/float64(total*max(1, sessions-1)))
	}
	for _, cl := range c.clauses {
		for _, term := range cl.terms {
			s.sessions[term], s.last[term] = 0, 0
		}
	}
	return sessions
}

// score drops the clauses that share little but the core, and weighs the rest.
func (s *scorer) score(c *grouping) {
	s.measureFit(c)
	var kept []*clause
	for i, cl := range c.clauses {
		if c.fit[i] >= minFit || c.core.isPractice() {
			kept = append(kept, cl)
		}
	}
	if c.clauses, c.score = kept, 0; len(kept) == 0 {
		return
	}
	sessions := s.measureFit(c)
	if sessions > 1 && (slices.ContainsFunc(kept, (*clause).canWord) || sessions >= faultSessions && c.remedy() != "") {
		c.score = s.weighSessions(c) * c.share * math.Sqrt(c.share) * c.coreFactor() * c.toneFactor() * lengthFactor(len(s.best))
	}
}

// canWord reports whether the clause could be a rule's text.
func (c *clause) canWord() bool {
	return c.Role == observe.Instructs || c.Role == observe.Reminds && c.order != ""
}

// remedy is the rule against the common fault that the clauses are about, if any.
func (c *grouping) remedy() string {
	if !c.core.isPractice() {
		return ""
	}
	return c.clauses[0].Remedy()
}

// toneFactor says how much the clauses as a whole sound like a rule.
func (c *grouping) toneFactor() float64 {
	sum := 0
	for _, cl := range c.clauses {
		sum += max(minPoints, min(plainPoints, cl.Points))
	}
	factor := 1 + float64(meanWeight*(float64(sum)/float64(len(c.clauses))-usualPoints))
	if c.against {
		return factor * banFactor
	}
	return factor
}

// weighSessions counts each session for its best clause, by how typical and how rule-like that is.
func (s *scorer) weighSessions(c *grouping) float64 {
	sum, most, sessions, plain := 0.0, 0.0, 0, false
	good := goodFit
	if c.core.isPractice() {
		good = goodPracticeFit
	}
	for i, cl := range c.clauses {
		points := max(minPoints, min(maxPoints, cl.Points))
		switch cl.Role {
		case observe.Reminds:
			points = reminderPoints
		case observe.Suggests:
			points = minPoints
		default:
		}
		// The conversions forbid fused multiply-adds, so that every processor ranks alike.
		weight := float64(c.fit[i] * (baseWeight + float64(pointWeight*float64(points))))
		weight = float64(weight * min(1, c.fit[i]/good))
		plain = plain || cl.Points >= plainPoints
		for copied, session := range cl.text.sessions[:cl.copies] {
			if copied == 1 {
				weight = float64(weight * copyFactor)
			}
			if s.best[session] == 0 && weight > 0 {
				sessions++
			}
			if gain := weight - s.best[session]; gain > 0 {
				sum, most, s.best[session] = sum+gain, max(most, weight), weight
			}
		}
	}
	for _, cl := range c.clauses {
		for _, session := range cl.text.sessions[:cl.copies] {
			s.best[session] = 0
		}
	}
	switch {
	case sessions < 2:
		return 0
	case plain:
		return sum
	}
	// One session shows no repetition, so the best counts for less.
	return sum - most/3
}

func (c *grouping) coreFactor() float64 {
	if c.core.isPractice() {
		return practiceFactor
	}
	for i, term := range c.clauses[0].terms {
		if slices.Contains(c.core[:], term) && c.clauses[0].Keywords[i].NamesCustom() {
			return customFactor
		}
	}
	if c.core.isOneWord() {
		return singleFactor
	}
	return 1
}
