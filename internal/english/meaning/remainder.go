package meaning

import "slices"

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
	// appraises says that it holds a word that may condemn the subject.
	appraises bool
	// refused says that the other sentence takes the other side on one of its terms.
	refused bool
}

func (r remainder) total() int { return r.weight + r.common + r.slight }

// less returns what c says and other does not, apart from its rival term.
func (c *claim) less(other *claim, rival *word) remainder {
	var r remainder
	subject, sharedSubject := false, false
	for i, t := range c.terms {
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
			r.known, r.appraises = r.known || t.known, r.appraises || c.mayCondemn(i, other)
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

// acts says whether c opens with a verb of its own whose object other asks for.
// The verb may undo that, as in "expand abbreviations" beside "use abbreviations".
func (c *claim) acts(other *claim) bool {
	if c.against || c.states || c.chooses || c.keeps || c.places || len(c.terms) < 2 {
		return false
	}
	verb, object := c.terms[0], c.terms[1]
	return verb.weight > slightWeight && verb.weight < namedWeight && !verb.setting && verb.role != reverser && other.find(verb.word) < 0 && !other.implies(verb.word) &&
		!object.setting && object.weight < namedWeight && other.find(object.word) >= 0
}

// treats says whether c tells what to do with a thing, and where, while other
// only says to use it: "move the fixtures into one folder" is not "use fixtures".
func (r remainder) treats(c, other *claim) bool {
	return other.chooses && !c.chooses && !c.against && r.placed && r.weight > r.setting
}

// reclaim takes out of c's remainder what the rest of a fragment's sentence
// says, and returns its weight. "E2E tests run in CI, never locally" is about
// E2E tests to the end.
func (r *remainder) reclaim(c, fragment *claim, s *Sentence) (found int) {
	for _, t := range c.terms {
		if !t.telling() || t.role == reverser || fragment.find(t.word) >= 0 || fragment.implies(t.word) {
			continue
		}
		i := slices.IndexFunc(s.claims, func(other claim) bool { return other.find(t.word) >= 0 })
		if i < 0 {
			continue
		}
		if other := &s.claims[i]; other.against != c.against && !t.setting && !other.terms[other.find(t.word)].setting {
			r.refused = true
			continue
		}
		found += t.weight
		if r.weight -= t.weight; t.setting {
			r.setting -= t.weight
		}
	}
	return found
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

// mayCondemn reports whether term i could turn the claim against its subject in
// words that no list has: it follows "is", is the verb of a report, or ends a
// claim that gives no plain order.
func (c *claim) mayCondemn(i int, other *claim) bool {
	t, last := c.terms[i], len(c.terms)-1
	ends := !t.known && (i == last || i == last-1 && other.find(c.terms[last].word) < 0)
	return !c.against && (t.predicate || !c.plain && !c.states && i > 0 && (t.governs || ends))
}
