package meaning

import "slices"

// claim is one clause: some terms that the speaker is for or against.
type claim struct {
	terms   []term
	weight  int
	against bool
	// mask has a bit for each topic, so that most pairs are told apart at once.
	mask uint64
	// chooses marks "use X", places "X goes in Y", and keeps "keep X" or "run X".
	chooses, places, keeps bool
}

// term is a word in its claim.
type term struct {
	*word
	// setting marks a word that says where or when, rather than what.
	setting bool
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

// link is how two claims relate.
type link struct {
	relation  Relation
	closeness float64
}

// closer prefers, of two equally close links, the one that keeps sentences apart.
func (l link) closer(m link) link {
	if m.closeness > l.closeness || m.closeness == l.closeness && m.relation == Opposite {
		return m
	}
	return l
}

// remainder is what one claim says and the other does not.
type remainder struct {
	// weight is that of its telling terms, and setting the part of it that says where or when.
	weight, setting int
	// common and slight are the weights of the rest.
	common, slight int
	// placed says that it has a setting of any weight.
	placed bool
	// known says that it holds a term whose synonyms the lexicon would have caught.
	known bool
	// aside says that the claim's subject is all in the remainder.
	aside bool
	// reverses says that it holds a verb such as "remove".
	reverses bool
}

// swaps says whether each claim has something of its own in what is most likely
// one slot, as in "never mock the clock" and "never mock the network". Only much
// else in common makes that a rewording.
func swaps(x, y remainder, shared int) bool {
	least := min(x.weight+x.common, y.weight+y.common)
	if x.placed && y.placed || x.known && y.known {
		return max(least, commonWeight)*6 > shared
	}
	return least*4 > shared
}

// relate compares two claims.
func relate(a, b *claim) link {
	if a.mask&b.mask == 0 {
		return link{}
	}
	shared, order := 0, 0
	for _, t := range a.terms {
		if i := b.find(t.word); i >= 0 {
			shared += t.weight
			order += int(t.phase * b.terms[i].phase)
		}
	}
	rival, rivals := findRivals(a, b)
	if rivals > 1 || rivals == 0 && shared < plainWeight {
		return link{}
	}
	x, y := a.less(b, rival.a.word), b.less(a, rival.b.word)
	minor := x.common + y.common + x.slight + y.slight
	closeness := float64(shared+1) / float64(shared+1+x.weight+y.weight+minor)
	switch {
	case rivals == 1:
		return link{rival.relation(a, b, x, y, shared), closeness * 0.9}
	case competes(a, b, x, y):
		return link{Opposite, closeness}
	}
	againstA, okA := a.stance(b, x, y)
	againstB, okB := b.stance(a, y, x)
	if !okA || !okB || x.aside || y.aside || swaps(x, y, shared) {
		return link{}
	}
	if againstB {
		x, y = y, x
	}
	switch {
	case (againstA == againstB) == (order >= 0):
		if 2*(x.weight+y.weight)+minor <= 3*shared-namedWeight {
			return link{Same, closeness}
		}
	case order < 0:
		if max(x.weight, y.weight) <= shared {
			return link{Opposite, closeness}
		}
	// Here x is the ban. A narrow ban is an exception to a broad rule, not its opposite.
	case 3*x.weight <= shared && y.weight-y.setting <= shared && y.weight <= 3*shared:
		return link{Opposite, closeness}
	}
	return link{}
}

// less returns what c says and other does not, apart from its rival term.
func (c *claim) less(other *claim, rival *word) remainder {
	var r remainder
	subject, sharedSubject := false, false
	for _, t := range c.terms {
		switch {
		case t.word == rival || other.find(t.word) >= 0:
			sharedSubject = sharedSubject || !t.setting && t.telling()
			continue
		case t.role == reverser && !t.setting:
			r.reverses = true
			continue
		case t.weight == slightWeight:
			r.slight += slightWeight
			continue
		case !t.telling():
			r.common += t.weight
		case other.implies(t.word):
			r.slight += slightWeight
		default:
			r.weight += t.weight
			r.known = r.known || t.known
			subject = subject || !t.setting
			if t.setting {
				r.setting += t.weight
			}
		}
		r.placed = r.placed || t.setting
	}
	r.aside = subject && !sharedSubject
	return r
}

// implies says whether w goes without saying, as "indent" does once tabs are named.
func (c *claim) implies(w *word) bool {
	for _, t := range c.terms {
		for _, f := range t.families {
			if slices.Contains(f.about, w) {
				return true
			}
		}
	}
	return false
}

// stance says whether c is against the terms it shares with other. A verb such
// as "remove" that only c has turns it round. It fails where that verb is one
// action and the other claim names another.
func (c *claim) stance(other *claim, own, theirs remainder) (against, ok bool) {
	if !own.reverses {
		return c.against, true
	}
	if c.against {
		return false, other.keeps && !theirs.reverses
	}
	return true, theirs.weight == theirs.setting || theirs.reverses
}

// competes is true of two choices for one purpose, or two places for one thing.
func competes(a, b *claim, x, y remainder) bool {
	if a.against || b.against || x.weight == 0 || y.weight == 0 || x.reverses || y.reverses {
		return false
	}
	if a.chooses && b.chooses && x.aside && y.aside {
		return x.setting+y.setting == 0 && max(x.weight, y.weight) <= namedWeight
	}
	return a.places && b.places && x.setting == x.weight && y.setting == y.weight && !a.sharesSetting(b)
}

func (c *claim) sharesSetting(other *claim) bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.setting && t.telling() && other.find(t.word) >= 0 })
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

func (r rivalry) relation(a, b *claim, x, y remainder, shared int) Relation {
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
