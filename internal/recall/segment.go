package recall

import (
	"encoding/binary"
	"iter"
	"strings"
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
type segment struct {
	Groups       []group
	Repositories []string
	// Rows has a row for each document, in the order of the groups. As one string,
	// they load with no decoding.
	Rows string

	postings map[key]*postings
}

// row is what a segment knows of a document, in fields of fixed size.
type row string

// The offsets of a row's fields.
const (
	rowText       = 0
	rowTime       = 8
	rowLength     = 16
	rowRepository = 20
	rowReply      = 24
	rowSize       = 25
)

func (s *segment) size() int { return len(s.Rows) / rowSize }

func (s *segment) row(document int) row { return row(s.Rows[document*rowSize:][:rowSize]) }

func (r row) text() key          { return binary.LittleEndian.Uint64([]byte(r[rowText:])) }
func (r row) time() int64        { return int64(binary.LittleEndian.Uint64([]byte(r[rowTime:]))) }
func (r row) length() uint32     { return binary.LittleEndian.Uint32([]byte(r[rowLength:])) }
func (r row) repository() uint32 { return binary.LittleEndian.Uint32([]byte(r[rowRepository:])) }
func (r row) reply() bool        { return r[rowReply] != 0 }

// postings say where one term is used.
type postings struct {
	// data has two varints for each occurrence: the step from the document of the occurrence
	// before, and the position in this one.
	data []byte
	// lastDocument is known only while the segment is built.
	lastDocument int
}

// occurrences yields the document and position of each occurrence of a term, by document.
func (s *segment) occurrences(term key) iter.Seq2[int, int] {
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
	rows         strings.Builder
	repositories map[string]uint32
}

func newBuilder() *builder {
	return &builder{segment: &segment{postings: map[key]*postings{}}, repositories: map[string]uint32{}}
}

func (b *builder) addGroup(id string, stamp key, documents ...document) {
	b.Groups = append(b.Groups, group{id, stamp, len(documents)})
	for _, d := range documents {
		number := b.size()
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
			repository = uint32(len(b.Repositories))
			b.repositories[d.repository], b.Repositories = repository, append(b.Repositories, d.repository)
		}
		var r [rowSize]byte
		binary.LittleEndian.PutUint64(r[rowText:], keyOf(d.text))
		binary.LittleEndian.PutUint64(r[rowTime:], uint64(d.time.Unix()))
		binary.LittleEndian.PutUint32(r[rowLength:], uint32(b.position))
		binary.LittleEndian.PutUint32(r[rowRepository:], repository)
		if d.reply {
			r[rowReply] = 1
		}
		b.rows.Write(r[:])
		b.Rows = b.rows.String()
	}
}
