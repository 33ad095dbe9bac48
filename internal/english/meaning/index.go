package meaning

import "slices"

// These bound the work for one search, so that matching n sentences takes linear time.
const (
	// minPostings is how many of a topic's latest sentences are searched in a huge
	// index. A commoner topic says little, and the sentence's rarer ones find the match.
	minPostings = 48
	// postingBudget, divided by the size of the index, is the limit for a smaller
	// one. An index of about a thousand sentences is searched whole.
	postingBudget = 1 << 21
	// maxNear is how many candidates a search returns.
	maxNear = 12
)

// Index finds the sentences that share the most topics with a given one. They
// are numbered from zero as they are added. The zero value is an empty index.
type Index struct {
	postings [][]int32 // by topic
	sizes    []uint8   // by sentence

	// Scratch space for Near.
	shared         []uint8
	touched, found []int32
	tiers          [8][]int32
}

// Add indexes s under the next number.
func (x *Index) Add(s *Sentence) {
	for _, t := range s.Topics {
		for int(t) >= len(x.postings) {
			x.postings = append(x.postings, nil)
		}
		x.postings[t] = append(x.postings[t], int32(len(x.sizes)))
	}
	x.sizes = append(x.sizes, uint8(min(s.Size, 255)))
	x.shared = append(x.shared, 0)
}

// Near returns the numbers of the likeliest matches, best first. The result is valid until the next call.
func (x *Index) Near(s *Sentence) []int32 {
	x.touched = x.touched[:0]
	limit := max(minPostings, postingBudget/(len(x.sizes)+1))
	for _, t := range s.Topics {
		if int(t) >= len(x.postings) {
			continue
		}
		places := x.postings[t]
		for _, i := range places[max(0, len(places)-limit):] {
			if x.shared[i] == 0 {
				x.touched = append(x.touched, i)
			}
			x.shared[i]++
		}
	}
	for tier := range x.tiers {
		x.tiers[tier] = x.tiers[tier][:0]
	}
	for _, i := range x.touched {
		shared, theirs := int(x.shared[i]), int(x.sizes[i])
		x.shared[i] = 0
		// With less in common, Compare would all but surely say Different.
		if 5*shared >= 2*min(s.Size, theirs) && 5*shared >= max(s.Size, theirs) {
			tier := min(len(x.tiers)-1, 2*shared*len(x.tiers)/(s.Size+theirs+1))
			x.tiers[tier] = append(x.tiers[tier], i)
		}
	}
	x.found = x.found[:0]
	for _, tier := range slices.Backward(x.tiers[:]) {
		x.found = append(x.found, tier[:min(len(tier), maxNear-len(x.found))]...)
	}
	return x.found
}

// Pair is two sentences that are the Same or Opposite. A and B are their places, and A is the earlier.
type Pair struct {
	A, B     int
	Relation Relation
	// Score says how alike they are, from 0 to 1.
	Score float64
}

// Pairs finds the sentences that repeat or oppose an earlier one, in order of B
// and in linear time. Each is compared with at most twelve others.
func Pairs(texts []string) []Pair {
	var (
		pairs     []Pair
		index     Index
		reader    = NewReader()
		sentences = make([]*Sentence, len(texts))
	)
	for b, text := range texts {
		sentences[b] = reader.Read(text)
		for _, a := range index.Near(sentences[b]) {
			if relation, score := Compare(sentences[a], sentences[b]); relation != Different {
				pairs = append(pairs, Pair{int(a), b, relation, score})
			}
		}
		index.Add(sentences[b])
	}
	return pairs
}
