package recall

import (
	"iter"
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

// source is a segment, and what it is searched for.
type source struct {
	*segment
	kind Kind
	// outdated marks the groups that have changed or gone since it was built. It may be nil.
	outdated []bool
}

// corpus numbers the documents of several segments in one sequence.
type corpus struct {
	sources []source
	groups  []corpusGroup
	// groupOf is each document's place in groups, or notSearched.
	groupOf []int32
	// size counts the documents that are searched.
	size int
}

const notSearched = -1

// corpusGroup is a group of which at least one document is searched.
type corpusGroup struct {
	*group
	source *source
	// first is the number of its first document in the corpus, and offset what that adds to the one in the segment.
	first, offset int
}

// newCorpus searches the documents that have a word, belong to the project or to
// none, and are not older than since.
func newCorpus(sources []source, project string, since time.Time) *corpus {
	total, groups := 0, 0
	for _, s := range sources {
		total, groups = total+s.size(), groups+len(s.Groups)
	}
	c := &corpus{sources: sources, groupOf: make([]int32, 0, total), groups: make([]corpusGroup, 0, groups)}
	for i := range sources {
		s, offset := &sources[i], len(c.groupOf)
		inProject := make([]bool, len(s.Repositories))
		for r, name := range s.Repositories {
			inProject[r] = project == "" || name == "" || anchor.SameRepository(name, project)
		}
		for g := range s.Groups {
			first, before := len(c.groupOf), c.size
			current := s.outdated == nil || !s.outdated[g]
			for d := first - offset; d < first-offset+s.Groups[g].Size; d++ {
				at := int32(notSearched)
				if r := s.row(d); current && r.length() > 0 && inProject[r.repository()] && r.time() >= since.Unix() {
					at = int32(len(c.groups))
					c.size++
				}
				c.groupOf = append(c.groupOf, at)
			}
			if c.size > before {
				c.groups = append(c.groups, corpusGroup{&s.Groups[g], s, first, offset})
			}
		}
	}
	return c
}

// entry is a document that is searched.
type entry struct {
	*corpusGroup
	// number is its number in the corpus.
	number int
}

func (c *corpus) entry(number int) entry { return entry{&c.groups[c.groupOf[number]], number} }

func (e entry) place() int { return e.number - e.first }
func (e entry) row() row   { return e.source.row(e.number - e.offset) }

func (e entry) repository() string { return e.source.Repositories[e.row().repository()] }

// entries yields the documents that are searched, in order.
func (c *corpus) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for number, group := range c.groupOf {
			if group != notSearched && !yield(c.entry(number)) {
				return
			}
		}
	}
}

type occurrence struct{ document, position int32 }

// occurrences returns those of a term in the documents that are searched, by document.
func (c *corpus) occurrences(term key) []occurrence {
	var occurrences []occurrence
	offset := 0
	for _, s := range c.sources {
		for document, position := range s.occurrences(term) {
			if c.groupOf[offset+document] != notSearched {
				occurrences = append(occurrences, occurrence{int32(offset + document), int32(position)})
			}
		}
		offset += s.size()
	}
	return occurrences
}
