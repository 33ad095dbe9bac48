package rules

import (
	"github.com/sluice/sluice/internal/rules/meaning"
)

// These bound the work for one sentence, so that merging takes linear time.
const (
	// minPostings is how many of a topic's latest wordings are looked at in a huge
	// store. A commoner topic says little, and the sentence's rarer ones find the match.
	minPostings = 48
	// patience is spread over the wordings so far, so that a store of a few
	// thousand is searched whole.
	patience = 1 << 21
	// maxNear is how many wordings are compared in full.
	maxNear = 12
)

// index finds the wordings that share the most topics with a sentence.
type index struct {
	wordings []*wording
	postings [][]int32 // by term: places in wordings
	sizes    []uint8   // by place: the wording's Size

	// Scratch space for near.
	shared  []uint8
	touched []int32
	tiers   [8][]int32
	found   []*wording
}

func (x *index) add(w *wording) {
	for _, t := range w.Topics {
		for int(t) >= len(x.postings) {
			x.postings = append(x.postings, nil)
		}
		x.postings[t] = append(x.postings[t], int32(len(x.wordings)))
	}
	x.wordings = append(x.wordings, w)
	x.sizes = append(x.sizes, uint8(min(w.Size, 255)))
	x.shared = append(x.shared, 0)
}

// near returns the likeliest matches first. The result is valid until the next call.
func (x *index) near(s *meaning.Sentence) []*wording {
	x.touched = x.touched[:0]
	reach := max(minPostings, patience/(len(x.wordings)+1))
	for _, t := range s.Topics {
		if int(t) >= len(x.postings) {
			continue
		}
		places := x.postings[t]
		for _, i := range places[max(0, len(places)-reach):] {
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
		// With less in common, the full comparison would all but surely fail.
		if 5*shared >= 2*min(s.Size, theirs) && 5*shared >= max(s.Size, theirs) {
			tier := min(len(x.tiers)-1, 2*shared*len(x.tiers)/(s.Size+theirs+1))
			x.tiers[tier] = append(x.tiers[tier], i)
		}
	}
	x.found = x.found[:0]
	for tier := len(x.tiers) - 1; tier >= 0; tier-- {
		for _, i := range x.tiers[tier][:min(len(x.tiers[tier]), maxNear-len(x.found))] {
			x.found = append(x.found, x.wordings[i])
		}
	}
	return x.found
}
