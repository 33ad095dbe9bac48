package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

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

// query is a rule whose restatements are sought.
type query struct {
	text string
	// terms are its telling words that the corpus has, rarest first, and telling counts them all.
	terms   []int32
	telling int
	// banned are those of the terms that it is against.
	banned []int32
	// practice is its clause, if it has just one and that asks for a common practice.
	practice *observe.Clause
}

func (c *corpus) newQuery(rule string) *query {
	q := &query{text: rule}
	for _, k := range observe.Keywords(rule) {
		if term, ok := c.terms[k.Word()]; k.Weight() == observe.TellingWeight {
			if q.telling++; ok {
				q.terms = append(q.terms, term)
				if k.Against() {
					q.banned = append(q.banned, term)
				}
			}
		}
	}
	slices.SortStableFunc(q.terms, func(a, b int32) int { return len(c.postings[a]) - len(c.postings[b]) })
	if clauses := observe.Analyze(rule).Clauses; len(clauses) == 1 && clauses[0].Practice > 0 {
		q.practice = &clauses[0]
	}
	return q
}

// restatements returns the members that say what the rule's text says: an
// instruction that means the same, or any clause that repeats it word for word.
func (m *Mined) restatements(rule string) []*member {
	c := m.corpus
	found, cached := c.restated[rule]
	if cached || len(c.clauses) == 0 {
		return found
	}
	q := c.newQuery(rule)
	for i, term := range q.terms[:min(len(q.terms), searchedTerms)] {
		for _, other := range c.postings[term][max(0, len(c.postings[term])-searchedClauses):] {
			if seen, _ := other.overlap(q.terms[:i]); seen == 0 && (other.repeats(rule) || other.follows(q.practice) || m.rewords(other, q)) {
				found = append(found, c.members(other)...)
			}
		}
	}
	c.restated[rule] = found
	return found
}

// follows reports whether the clause asks for the same common practice as a rule
// does, and has every specific word of that rule.
func (c *clause) follows(rule *observe.Clause) bool {
	if rule == nil || c.Practice != rule.Practice || c.Against != rule.Against || c.Role < observe.Reminds {
		return false
	}
	return !slices.ContainsFunc(rule.Keywords, func(k observe.Keyword) bool {
		return k.Specific() && !slices.ContainsFunc(c.Keywords, func(own observe.Keyword) bool { return own.Word() == k.Word() })
	})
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

// sidesWith reports whether the clause is for and against the same terms as the rule.
func (c *clause) sidesWith(q *query) bool {
	for i, term := range c.terms {
		if slices.Contains(q.terms, term) && c.Keywords[i].Against() != slices.Contains(q.banned, term) {
			return false
		}
	}
	return true
}

// repeats reports whether the rule's very words start at the clause, and take in all of it.
func (c *clause) repeats(rule string) bool {
	rule = strings.TrimRight(rule, ".! ")
	if c.End-c.Start > len(rule) || rule != "" && c.initial|0x20 != rule[0]|0x20 && rule[0] < utf8.RuneSelf {
		return false
	}
	rest := c.text.turns[0].Text[c.Start:]
	return len(rule) <= len(rest) && strings.EqualFold(rest[:len(rule)], rule)
}

// rewords reports whether the clause is an instruction that means what the rule does.
func (m *Mined) rewords(c *clause, q *query) bool {
	shared, own := c.overlap(q.terms)
	switch {
	case 3*shared < 2*q.telling, own > 2*shared, shared == 1 && own > 0:
		return false
	case c.Role == observe.Reminds:
		// A complaint reads as the opposite of what it asks for, so only its keywords tell.
		return own == 0 && c.sidesWith(q)
	case c.Role == observe.Instructs:
		return relation(m.read(c.quote()), m.read(q.text)) == meaning.Same
	}
	// A chore has points too. It restates only a rule that says no more than it does.
	return c.Points > 0 && own == 0 && m.read(c.quote()).Key == m.read(q.text).Key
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
