// Package meaning tells whether two English instructions say the same thing,
// opposite things, or neither.
//
// A sentence is read as a few claims, each for or against some weighted terms.
// Two claims match when one says nearly all that the other does. When each has
// something that the other lacks they are different, unless those two things
// are rivals, like tabs and spaces. In doubt the answer is Different, which
// costs a person one more line to read, where a wrong Same would hide a rule.
package meaning

// Relation is how one sentence stands to another.
type Relation int

// The relations.
const (
	Different Relation = iota
	Same
	Opposite
)

func (r Relation) String() string { return [...]string{"different", "same", "opposite"}[r] }

// Term numbers a word's meaning within one Reader, densely from zero.
type Term int32

// Sentence is what an instruction says.
type Sentence struct {
	// Topics are the terms by which to look for related sentences: two that
	// share none are Different.
	Topics []Term
	// Size counts the topics that are words of the sentence. The rest name families of rivals.
	Size int
	// Key is equal for sentences that differ only in form.
	Key uint64

	claims []claim
	weight int
	// vague marks a verb whose object is only pointed at, as in "never remove that".
	vague bool
	sides sides
}

// Compare relates two sentences of one Reader, and says how alike they are, from 0 to 1.
func Compare(a, b *Sentence) (Relation, float64) {
	if a.Key == b.Key {
		return Same, 1
	}
	if a.vague && b.vague || (a.vague || b.vague) && a.weight != b.weight {
		return Different, 0
	}
	// Each claim is compared with its closest counterpart. In "uv pip, not pip" the
	// first claim would otherwise oppose the second claim of its own rewording.
	var links [maxClaims][maxClaims]link
	var best [2][maxClaims]link
	related := false
	for i := range a.claims {
		for j := range b.claims {
			l := relate(a, b, i, j)
			// One common word links two sentences only if it is in a first claim.
			thin := l.weight < namedWeight && (i > 0 && j > 0 || i+j > 0 && max(len(a.claims), len(b.claims)) > 2)
			if l.relation == Different || thin {
				continue
			}
			links[i][j], related = l, true
			best[0][i], best[1][j] = best[0][i].closer(l), best[1][j].closer(l)
		}
	}
	if !related {
		return Different, 0
	}
	x, y := a.cover(&best[0]), b.cover(&best[1])
	score := (x.share + y.share) / 2
	switch {
	case opposed(&links, &best):
		if (x.leads || y.leads) && max(x.share, y.share) >= 0.4 && min(x.share, y.share) >= 0.22 {
			return Opposite, score
		}
	case x.otherChoice && y.otherChoice, a.sides.differ(b.sides):
	case (x.leads || y.leads) && max(x.share, y.share) >= 0.5 && min(x.share, y.share) >= 0.25:
		return Same, score * min(x.closeness, y.closeness)
	}
	return Different, 0
}

// opposed reports whether two claims are opposites, and neither has a closer counterpart that agrees.
func opposed(links *[maxClaims][maxClaims]link, best *[2][maxClaims]link) bool {
	for i := range links {
		for j := 0; j < maxClaims && best[0][i].relation == Opposite; j++ {
			if links[i][j].relation == Opposite && best[1][j].relation == Opposite {
				return true
			}
		}
	}
	return false
}

// coverage is how much of a sentence found a counterpart.
type coverage struct {
	share, closeness float64
	// leads says that its first claim did.
	leads bool
	// otherChoice says that an unmatched claim picks something to use.
	otherChoice bool
}

func (s *Sentence) cover(best *[maxClaims]link) coverage {
	c := coverage{leads: best[0].relation != Different}
	matched := 0
	for i := range s.claims {
		if claim := &s.claims[i]; best[i].relation != Different {
			matched += best[i].weight
			c.closeness = max(c.closeness, best[i].closeness)
		} else if claim.chooses && !claim.against {
			c.otherChoice = true
		}
	}
	c.share = float64(matched) / float64(s.weight)
	return c
}
