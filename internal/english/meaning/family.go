package meaning

import "slices"

// family is a set of terms that exclude each other.
type family struct {
	topic Term
	// about are the words for what its members are or do.
	about []*word
	// pair says that there are only two, so that to refuse one is to choose the other.
	pair bool
	// loose members are everyday words, and rivals only when said of the same thing.
	loose bool
}

// addFamily adds a row such as "indent: tab space".
func (r *Reader) addFamily(about, list string, loose bool) {
	members := r.words(list)
	f := &family{topic: r.newWord(content, 0).id, about: r.words(about), pair: len(members) == 2, loose: loose}
	for _, w := range members {
		w.families, w.known = append(w.families, f), true
		if !loose {
			w.weight = namedWeight
		}
	}
}

// rivalry is two terms of which a person can have only one.
type rivalry struct {
	a, b   term
	family *family
}

// findRivals returns a pair of rivals that the claims do not share, and counts such pairs.
func findRivals(a, b *claim) (found rivalry, n int) {
	for _, s := range a.terms {
		if s.families == nil || b.find(s.word) >= 0 {
			continue
		}
		for _, t := range b.terms {
			if f := sharedFamily(s.word, t.word); f != nil && a.find(t.word) < 0 {
				found, n = rivalry{s, t, f}, n+1
			}
		}
	}
	return found, n
}

// byRivals relates claims that differ in one pair of rivals.
func (m *match) byRivals(r rivalry) Relation {
	a, b, x, y, shared := m.a, m.b, m.x, m.y, m.shared
	switch {
	case a.against && b.against, x.reverses || y.reverses,
		// They are about different things, or are themselves the settings of one choice.
		min(x.weight, y.weight)*3 > shared, x.placed && y.placed && x.weight+y.weight > 0,
		max(x.weight, y.weight) > shared+2*plainWeight,
		r.a.setting && r.b.setting && a.chooses && b.chooses,
		r.family.loose && (shared < plainWeight || max(x.weight, y.weight) > shared+plainWeight):
		return Different
	case !a.against && !b.against:
		return Opposite
	case r.family.pair && max(x.weight, y.weight) <= shared:
		return Same
	}
	return Different
}

func sharedFamily(a, b *word) *family {
	for _, f := range a.families {
		if slices.Contains(b.families, f) {
			return f
		}
	}
	return nil
}
