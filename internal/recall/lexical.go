package recall

import (
	"math"
	"slices"
)

// The constants of the lexical ranking.
const (
	// saturation and normalisation are BM25's k1 and b, at their usual values.
	saturation    = 1.2
	normalisation = 0.75
	// pairWeight is what neighbours in the query add where they are neighbours again.
	pairWeight = 0.3
	// pairSlack is how much further apart they may then be.
	pairSlack = 1
)

// queryTerms returns the terms by which a text is searched for, in order.
func queryTerms(text string) []term {
	terms := new(analyzer).analyze(text)
	if strong := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.weak }); len(strong) > 0 {
		return strong
	}
	return terms
}

// lexicalScores scores each document by the mean of BM25 over itself and over
// its group. That is 0 without a match, and about 1 where each term occurs once.
func (c *corpus) lexicalScores(terms []term) []float64 {
	s := newScorer(c)
	occurrences, rarity, full := map[key][]occurrence{}, map[key]float64{}, 0.0
	for _, t := range terms {
		if _, seen := occurrences[t.key]; !seen {
			occurrences[t.key] = c.occurrences(t.key)
			rarity[t.key] = s.addTerm(occurrences[t.key])
			full += rarity[t.key]
		}
	}
	terms = slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.joined })
	for i := 1; i < len(terms); i++ {
		if a, b := terms[i-1], terms[i]; a.key != b.key {
			s.addPair(occurrences[a.key], occurrences[b.key], b.position-a.position, pairWeight*(rarity[a.key]+rarity[b.key])/2)
		}
	}
	for number, score := range s.documents {
		if score > 0 {
			s.documents[number] = (score + s.groups[c.groupOf[number]]) / (2 * full)
		}
	}
	return s.documents
}

type scorer struct {
	*corpus
	documents, groups []float64
	groupLengths      []float64
	// Replies are much longer than what a person types, so each has its own mean.
	saidLength, replyLength, groupLength mean
}

type mean struct{ sum, count float64 }

func (m *mean) add(value float64) { m.sum, m.count = m.sum+value, m.count+1 }

func (m *mean) value() float64 { return m.sum / m.count }

func newScorer(c *corpus) *scorer {
	s := &scorer{corpus: c, documents: make([]float64, len(c.groupOf)), groups: make([]float64, len(c.groups)), groupLengths: make([]float64, len(c.groups))}
	for e := range c.entries() {
		s.meanLength(e).add(float64(e.row().length()))
		s.groupLengths[c.groupOf[e.number]] += float64(e.row().length())
	}
	for _, length := range s.groupLengths {
		s.groupLength.add(length)
	}
	return s
}

func (s *scorer) meanLength(e entry) *mean {
	if e.row().reply() {
		return &s.replyLength
	}
	return &s.saidLength
}

// addTerm scores the occurrences of one term, and returns its rarity among the documents.
func (s *scorer) addTerm(occurrences []occurrence) float64 {
	byDocument := tally(occurrences, func(u occurrence) int32 { return u.document })
	rarity := inverseFrequency(len(byDocument), s.size)
	for _, t := range byDocument {
		e := s.entry(int(t.of))
		s.documents[t.of] += rarity * saturate(t.count, float64(e.row().length())/s.meanLength(e).value())
	}
	byGroup := tally(occurrences, func(u occurrence) int32 { return s.groupOf[u.document] })
	groupRarity := inverseFrequency(len(byGroup), len(s.groups))
	for _, t := range byGroup {
		s.groups[t.of] += groupRarity * saturate(t.count, s.groupLengths[t.of]/s.groupLength.value())
	}
	return rarity
}

// addPair adds score to each document in which two terms are about as near as in the query.
func (s *scorer) addPair(first, second []occurrence, distance int, score float64) {
	reach, scored := int32(distance+pairSlack), int32(notSearched)
	for len(first) > 0 && len(second) > 0 {
		a, b := first[0], second[0]
		if a.document == b.document && a.document != scored && max(a.position-b.position, b.position-a.position) <= reach {
			s.documents[a.document] += score
			scored = a.document
		}
		if a.document < b.document || a.document == b.document && a.position < b.position {
			first = first[1:]
		} else {
			second = second[1:]
		}
	}
}

type tallied struct{ of, count int32 }

// tally counts the runs of occurrences that have the same owner.
func tally(occurrences []occurrence, owner func(occurrence) int32) []tallied {
	var runs []tallied
	for _, u := range occurrences {
		if of := owner(u); len(runs) == 0 || runs[len(runs)-1].of != of {
			runs = append(runs, tallied{of: of})
		}
		runs[len(runs)-1].count++
	}
	return runs
}

func inverseFrequency(matching, all int) float64 {
	return math.Log(1 + (float64(all-matching)+0.5)/(float64(matching)+0.5))
}

func saturate(count int32, relativeLength float64) float64 {
	return float64(count) * (saturation + 1) / (float64(count) + saturation*(1-normalisation+normalisation*relativeLength))
}
