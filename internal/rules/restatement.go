package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// These bound the search for one rule's restatements, so that all take linear time.
const (
	// searchedTerms is how many of the rule's rarest words are looked up. A
	// restatement says nearly all that the rule does, so it has one of them.
	searchedTerms = 2
	// searchedClauses is how many of the latest clauses with such a word are considered.
	searchedClauses = 512
)

// restatements returns the members that say what the rule's text says: an
// instruction that means the same, or any clause that repeats it word for word.
func (m *Mined) restatements(rule string) []*member {
	c := m.corpus
	found, cached := c.restated[rule]
	if cached || len(c.clauses) == 0 {
		return found
	}
	var terms []int32
	telling := 0
	for _, k := range observe.Keywords(rule) {
		if term, ok := c.terms[k.Word()]; k.Weight() == observe.TellingWeight {
			if telling++; ok {
				terms = append(terms, term)
			}
		}
	}
	slices.SortStableFunc(terms, func(a, b int32) int { return len(c.postings[a]) - len(c.postings[b]) })
	for i, term := range terms[:min(len(terms), searchedTerms)] {
		for _, candidate := range c.postings[term][max(0, len(c.postings[term])-searchedClauses):] {
			shared, _ := candidate.overlap(terms)
			seen, _ := candidate.overlap(terms[:i])
			if seen == 0 && (candidate.repeats(rule) || 3*shared >= 2*telling && m.rewords(candidate, rule, terms)) {
				found = append(found, c.members(candidate)...)
			}
		}
	}
	c.restated[rule] = found
	return found
}

// overlap counts the clause's telling words that are among the terms, and those that are not.
func (c *clause) overlap(terms []int32) (shared, own int) {
	for i, term := range c.terms {
		switch {
		case slices.Contains(terms, term):
			shared++
		case c.Keywords[i].Weight() == observe.TellingWeight:
			own++
		}
	}
	return shared, own
}

// repeats reports whether the rule's very words start at the clause, and take in all of it.
func (c *clause) repeats(rule string) bool {
	rule = strings.TrimRight(rule, ".! ")
	rest := c.text.turns[0].Text[c.Start:]
	return c.End-c.Start <= len(rule) && len(rule) <= len(rest) && strings.EqualFold(rest[:len(rule)], rule)
}

func (m *Mined) rewords(c *clause, rule string, terms []int32) bool {
	shared, own := c.overlap(terms)
	if c.Role < observe.Reminds || own > 2*shared || shared == 1 && own > 0 {
		return false
	}
	quote := c.quote()
	if c.Role == observe.Reminds {
		// "You didn't X" asks for X, though it reads as a negation.
		return own == 0 && !c.Keywords[0].Against() && !slices.ContainsFunc(observe.Keywords(rule), observe.Keyword.Against)
	}
	return relation(m.read(quote), m.read(rule)) == meaning.Same
}

// isRestatable reports whether the member words a lasting rule, which other turns might repeat.
func (m *member) isRestatable() bool {
	return len(m.copies) > 0 && m.Kind != observe.Retraction && m.Expires == "" && (m.source == fromCues || m.Draft != "")
}

// addRestatements searches all turns for the rule's approved text and its first few quotes.
func (r *replay) addRestatements(g *group) {
	const searchedQuotes = 3
	var texts []string
	if a := g.approval(); a != nil {
		texts = append(texts, a.Text)
	}
	for _, o := range g.members[:min(len(g.members), searchedQuotes)] {
		if o.isRestatable() && !r.contradicts(g, o) {
			texts = append(texts, cmp.Or(o.Draft, o.Quote))
		}
	}
	for _, text := range texts {
		for _, o := range r.restatements(text) {
			if r.groupOf(o) == nil && g.openAt(o.Time) && !r.contradicts(g, o) {
				r.assign(o, g)
			}
		}
	}
}
