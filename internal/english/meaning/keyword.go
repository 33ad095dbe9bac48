package meaning

// Keyword is a content word of an instruction, after synonyms are replaced.
type Keyword struct {
	Stem string
	// Weight is from 1, for a word such as "write", to 6, for a name.
	Weight int
	// Against says that the instruction bans what the word names.
	Against bool
}

// Keywords returns the distinct content words of an instruction in order, less
// those of a reason or an exception.
func (r *Reader) Keywords(text string) []Keyword {
	r.typed = r.tokens(r.typed[:0], text, false)
	r.read = rewrite(r.read[:0], r.typed)
	var keywords []Keyword
	seen := map[*word]bool{}
	for _, c := range r.parser.parse(r.read) {
		for _, t := range c.terms {
			if !seen[t.word] {
				seen[t.word] = true
				keywords = append(keywords, Keyword{t.stem, t.weight, c.against})
			}
		}
	}
	return keywords
}
