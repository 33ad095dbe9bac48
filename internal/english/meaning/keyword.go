package meaning

import "slices"

// Keyword is a content word of an instruction, after synonyms are replaced.
type Keyword struct {
	Stem string
	// Weight is from 1, for a word such as "write" or a number, to 6, for a name.
	Weight int
	// Against says that the instruction bans or removes what the word names.
	Against bool
}

// Keywords returns the distinct content words of an instruction in order, less
// those of a reason or an exception.
func (r *Reader) Keywords(text string) []Keyword {
	r.typed = r.tokens(r.typed[:0], text, false)
	r.read = rewrite(r.read[:0], r.typed)
	keywords := make([]Keyword, 0, len(r.read))
	for _, c := range r.parser.parse(r.read) {
		against := c.against
		for _, t := range c.terms {
			if t.role == reverser && !t.setting {
				against = !against
			}
			k := Keyword{t.stem, t.weight, against}
			if t.stem == "" || isDigit(t.stem[0]) {
				k.Weight = slightWeight
			}
			if !slices.ContainsFunc(keywords, func(old Keyword) bool { return old.Stem == k.Stem }) {
				keywords = append(keywords, k)
			}
		}
	}
	return keywords
}
