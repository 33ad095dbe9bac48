package recall

import (
	"encoding/binary"
	"iter"
	"time"
)

// A document is a turn, a rule or a memory record, as the index takes it.
type document struct {
	text       string
	time       time.Time
	repository string
	reply      bool
}

// A group is documents that are each other's context: the turns of a session.
// A rule or a record is a group of its own.
type group struct {
	ID string
	// Stamp changes whenever the group's documents do.
	Stamp key
	// Size is the number of documents.
	Size int
}

// segment is an inverted index of some groups. It never changes once it is built.
// Its fields are columns, which load several times faster than rows.
type segment struct {
	Groups       []group
	Repositories []string

	// These have a value for each document, in the order of the groups.
	Times      []int64
	Lengths    []int32
	Repository []int32
	Reply      []bool
	Texts      []key

	postings map[key]*postings
}

// postings say where one term is used.
type postings struct {
	// data has two varints for each use: the step from the document of the use
	// before, and the position in this one.
	data []byte
	// lastDocument is known only while the segment is built.
	lastDocument int
}

// uses yields the document and position of each use of a term, by document.
func (s *segment) uses(term key) iter.Seq2[int, int] {
	return func(yield func(document, position int) bool) {
		p := s.postings[term]
		if p == nil {
			return
		}
		data, document := p.data, 0
		for len(data) > 0 {
			step, n := binary.Uvarint(data)
			position, m := binary.Uvarint(data[n:])
			data, document = data[n+m:], document+int(step)
			if !yield(document, int(position)) {
				return
			}
		}
	}
}

// builder makes a segment.
type builder struct {
	*segment
	analyzer
	repositories map[string]int32
}

func newBuilder() *builder {
	return &builder{segment: &segment{postings: map[key]*postings{}}, repositories: map[string]int32{}}
}

func (b *builder) addGroup(id string, stamp key, documents ...document) {
	b.Groups = append(b.Groups, group{id, stamp, len(documents)})
	for _, d := range documents {
		number := len(b.Times)
		for _, t := range b.analyze(d.text) {
			p := b.postings[t.key]
			if p == nil {
				p = &postings{}
				b.postings[t.key] = p
			}
			p.data = binary.AppendUvarint(binary.AppendUvarint(p.data, uint64(number-p.lastDocument)), uint64(t.position))
			p.lastDocument = number
		}
		repository, known := b.repositories[d.repository]
		if !known {
			repository = int32(len(b.Repositories))
			b.repositories[d.repository], b.Repositories = repository, append(b.Repositories, d.repository)
		}
		b.Times = append(b.Times, d.time.Unix())
		b.Lengths = append(b.Lengths, int32(b.position))
		b.Repository = append(b.Repository, repository)
		b.Reply = append(b.Reply, d.reply)
		b.Texts = append(b.Texts, keyOf(d.text))
	}
}
