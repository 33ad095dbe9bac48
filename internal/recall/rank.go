package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// The constants of the ranking.
const (
	// What a person reviewed counts for more than what they said, and that for more than a reply.
	ruleWeight   = 1.5
	memoryWeight = 1.2
	replyWeight  = 0.8
	// repeatWeight discounts each further hit in a session, so that a long one does not fill the list.
	repeatWeight = 0.7
	// similarityWeight is what a standard deviation of similarity adds to a score.
	similarityWeight = 0.15
	// groupShare is the part of a turn's similarity that is its session's mean.
	groupShare = 0.3
)

// fuse adds to the lexical scores how far each document's similarity stands out
// from the rest. Unlike a cosine, that has the same scale with every model. A
// lexical score is squared, since to share a few of a query's words is often chance.
func (c *corpus) fuse(scores []float64, similarities []similarity) {
	for i := range scores {
		scores[i] *= scores[i]
	}
	var all, squares mean
	groups := make([]mean, len(c.groups))
	for _, e := range similarities {
		v := e.cosine
		all.add(v)
		squares.add(v * v)
		if !e.row().reply() {
			groups[c.groupOf[e.number]].add(v)
		}
	}
	usual, deviation := all.value(), math.Sqrt(max(0, squares.value()-all.value()*all.value()))
	if deviation < 1e-6 { // there is nothing to stand out from
		usual, deviation = 0, 1
	}
	for _, e := range similarities {
		v := e.cosine
		if group := groups[c.groupOf[e.number]]; group.count > 0 {
			v += groupShare * (group.value() - v)
		}
		scores[e.number] += similarityWeight * max(0, v-usual) / deviation
	}
}

// ranked is a document and its score.
type ranked struct {
	entry
	score float64
}

// compareRanked puts the better first, and of equals the newer. The order does
// not depend on the segment that a document is in.
func compareRanked(a, b ranked) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(b.row().time(), a.row().time()), strings.Compare(a.ID, b.ID), a.place()-b.place())
}

// rank returns the documents that have a score, in no order.
func (c *corpus) rank(scores []float64) []ranked {
	var all []ranked
	for g := range c.groups {
		group, start := &c.groups[g], len(all)
		for number := group.first; number < group.first+group.Size; number++ {
			if e := (entry{group, number}); scores[number] > 0 {
				all = append(all, ranked{e, scores[number] * e.weight()})
			}
		}
		slices.SortFunc(all[start:], compareRanked)
		for i, weight := start, 1.0; i < len(all); i, weight = i+1, weight*repeatWeight {
			all[i].score *= weight
		}
	}
	return all
}

func (e entry) weight() float64 {
	switch {
	case e.source.kind == Rule:
		return ruleWeight
	case e.source.kind == Memory:
		return memoryWeight
	case e.row().reply():
		return replyWeight
	}
	return 1
}

// openings returns the first of the person's turns in each session, scored by
// the time of the session's last turn.
func (c *corpus) openings() []ranked {
	var all []ranked
	for e := range c.entries() {
		if len(all) == 0 || all[len(all)-1].corpusGroup != e.corpusGroup {
			all = append(all, ranked{entry: e})
		}
		opening := &all[len(all)-1]
		if opening.row().reply() && !e.row().reply() {
			opening.entry = e
		}
		opening.score = float64(e.row().time())
	}
	return all
}

// takeBest removes the best n from all, and returns them in order.
func takeBest(all []ranked, n int) (best, rest []ranked) {
	if len(all) <= n {
		slices.SortFunc(all, compareRanked)
		return all, nil
	}
	// all[:n] stays sorted. Few of the others are better than its last.
	slices.SortFunc(all[:n], compareRanked)
	for i := n; i < len(all); i++ {
		if r := all[i]; compareRanked(r, all[n-1]) < 0 {
			at, _ := slices.BinarySearchFunc(all[:n], r, compareRanked)
			all[i] = all[n-1]
			copy(all[at+1:n], all[at:])
			all[at] = r
		}
	}
	return all[:n], all[n:]
}

// putRulesFirst raises each rule that is below a memory record to just above it.
func putRulesFirst(hits []Hit) {
	first := slices.IndexFunc(hits, func(h Hit) bool { return h.Kind == Memory })
	for i := first; first >= 0 && i < len(hits); i++ {
		if rule := hits[i]; rule.Kind == Rule {
			rule.Score = hits[first].Score
			copy(hits[first+1:i+1], hits[first:])
			hits[first] = rule
			first++
		}
	}
}
