package workspace

import (
	"cmp"
	"hash/maphash"

	"github.com/sluice/sluice/internal/store"
)

// Turn is a stored turn. A reply's Text is empty unless it came from [Snapshot.Transcript].
type Turn struct {
	*store.Turn
	// Candidate is the file that holds the turn, and names its session and agent.
	Candidate *store.Candidate
	// Overflow is what the candidate's caps cut: the person's prose, or a reply's end.
	Overflow string
}

// Whole returns all that is stored of the turn's text.
func (t Turn) Whole() string { return t.Text + t.Overflow }

// turnIndex finds stored turns, whether they count or not.
type turnIndex struct {
	*content
	// wanted selects the turns that are indexed.
	wanted   func(*store.Turn) bool
	overflow map[string]string
	// places is keyed by a hash of the id, so that it holds no pointers for the collector to follow.
	places map[uint64]turnPlace
	seed   maphash.Seed
	// copies are the turns that an earlier candidate has too, as when two machines
	// each stored one. Every machine picks the first.
	copies map[turnPlace]bool
}

// turnPlace is an index into the candidates, and one into that candidate's turns.
type turnPlace struct{ candidate, turn int32 }

func anyTurn(*store.Turn) bool       { return true }
func personsTurn(t *store.Turn) bool { return t.Role == store.User }

func (c *content) indexTurns(wanted func(*store.Turn) bool) *turnIndex {
	x := &turnIndex{content: c, wanted: wanted, overflow: map[string]string{}, seed: maphash.MakeSeed(), copies: map[turnPlace]bool{}}
	for _, f := range c.Overflow {
		for _, t := range f.Turns {
			x.overflow[t.ID] = cmp.Or(x.overflow[t.ID], t.Text)
		}
	}
	total := 0
	for range x.all {
		total++
	}
	x.places = make(map[uint64]turnPlace, total)
	for place, t := range x.all {
		if key, _, found := x.find(t.ID); found {
			x.copies[place] = true
		} else {
			x.places[key] = place
		}
	}
	return x
}

func (x *turnIndex) all(yield func(turnPlace, *store.Turn) bool) {
	for i := range x.Candidates {
		for j := range x.Candidates[i].Turns {
			if t := &x.Candidates[i].Turns[j]; x.wanted(t) && !yield(turnPlace{int32(i), int32(j)}, t) {
				return
			}
		}
	}
}

// counting yields each turn that counts once, in the order of the candidates.
func (x *turnIndex) counting(yield func(Turn) bool) {
	for place, t := range x.all {
		c := &x.Candidates[place.candidate]
		if !x.copies[place] && !x.isForgotten(c.SessionID, t.ID) && x.counts(c.SessionID, t.ID, c.Verified) && !yield(x.at(place)) {
			return
		}
	}
}

// find returns the key and place of an id, or else the key that is free for it.
func (x *turnIndex) find(id string) (key uint64, place turnPlace, found bool) {
	for key = maphash.String(x.seed, id); ; key++ {
		if place, found = x.places[key]; !found || x.Candidates[place.candidate].Turns[place.turn].ID == id {
			return key, place, found
		}
	}
}

func (x *turnIndex) at(place turnPlace) Turn {
	candidate := &x.Candidates[place.candidate]
	t := &candidate.Turns[place.turn]
	return Turn{t, candidate, x.overflow[t.ID]}
}

// StoredTurn returns the turn with this id if any candidate holds it, whether it counts or not.
func (s *Snapshot) StoredTurn(id string) (Turn, bool) {
	x := s.content().turns()
	if _, place, found := x.find(id); found {
		return x.at(place), true
	}
	return Turn{}, false
}
