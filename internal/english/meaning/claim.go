package meaning

import "slices"

// claim is one clause: some terms that the speaker is for or against.
type claim struct {
	terms   []term
	against bool
	// mask has a bit for each topic, so that most pairs are told apart at once.
	mask uint64
	// chooses marks "use X", places "X goes in Y", and keeps "keep X" or "run X".
	chooses, places, keeps bool
	// plain marks what is surely an order: "always X", "X should Y" or "use X".
	plain bool
	// states marks a claim with "is", "should" or the like after its subject, so that its first word is no verb.
	states bool
	// withdrawn marks "forget what I said about X", which opposes any rule on X.
	withdrawn bool
}

// term is a word in its claim.
type term struct {
	*word
	// setting marks a word that says where or when, rather than what.
	setting bool
	// predicate marks a word after "is" or "are".
	predicate bool
	// governs marks what may be the verb of a report, as in "X breaks the tests".
	governs bool
	// phase is -1 for what comes first, 1 for what comes after, else 0.
	phase int8
}

func (c *claim) find(w *word) int {
	for i := range c.terms {
		if c.terms[i].word == w {
			return i
		}
	}
	return -1
}

func (c *claim) hasSetting() bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.setting })
}

// borrow adds terms of another clause. It leaves a setting that is itself the
// choice, as UTC is in "store times in UTC, not local time".
func (c *claim) borrow(terms []term, settingsOnly bool) {
	for _, t := range terms {
		rival := slices.ContainsFunc(c.terms, func(own term) bool { return sharedFamily(own.word, t.word) != nil })
		if (t.setting || !settingsOnly) && !rival && c.find(t.word) < 0 && len(c.terms) < maxTerms {
			c.terms = append(c.terms, t)
		}
	}
}

// hash depends on the order of the terms, since "tests cover docs" is not "docs cover tests".
func (c *claim) hash() uint64 {
	h := bit(c.against) + bit(c.withdrawn)<<1
	for _, t := range c.terms {
		h = mix(mix(h) + uint64(t.id)<<3 + bit(t.setting)<<2 + bit(t.phase < 0)<<1 + bit(t.phase > 0))
	}
	return h
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// mix is the SplitMix64 step.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
