package ingest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// typeOf returns a record's type, which is nearly always its first key.
func typeOf(head string) string {
	if kind := leadingType(head); kind != "" {
		return kind
	}
	return gjson.Get(head, "type").Str
}

// leadingType returns a record's type if it is written plainly, before any nested object.
func leadingType(head string) string {
	members := strings.TrimPrefix(head, "{")
	rest, found := strings.CutPrefix(members, `"type":"`)
	if !found {
		members, _, _ = strings.Cut(members, "{")
		_, rest, _ = strings.Cut(members, `,"type":"`)
	}
	if end := strings.IndexByte(rest, '"'); end >= 0 && strings.IndexByte(rest[:end], '\\') < 0 {
		return rest[:end]
	}
	return ""
}

// filter selects the parts of a JSON value that a decoder reads. The filter of
// an array applies to each of its elements.
type filter struct {
	// members holds the filters of an object's members, and others is for the members
	// that it does not name. A nil filter leaves a member out. Keys are grouped by
	// length, which tells them apart more quickly than a map's hash.
	members [32][]member
	others  *filter
	// keeps, if set, decides on the value as a whole, from its JSON.
	keeps func(value string) bool
}

type member struct {
	key    string
	filter *filter
}

// whole keeps all of a value.
var whole = &filter{keeps: func(string) bool { return true }}

// only keeps the members with these keys.
func only(keys ...string) *filter {
	f := &filter{}
	for _, key := range keys {
		f.with(key, whole)
	}
	return f
}

// without keeps all members but those with these keys.
func without(keys ...string) *filter {
	f := &filter{others: whole}
	for _, key := range keys {
		f.with(key, nil)
	}
	return f
}

// with gives one more member a filter of its own.
func (f *filter) with(key string, inner *filter) *filter {
	group := &f.members[len(key)%len(f.members)]
	*group = append(*group, member{key, inner})
	return f
}

// of returns the filter of an object's member.
func (f *filter) of(key string) *filter {
	for _, m := range f.members[len(key)%len(f.members)] {
		if m.key == key {
			return m.filter
		}
	}
	return f.others
}

// skimmer cuts a record down to what its decoder reads. Reasoning and tool output
// are most of a record's bytes, and the parser would go over them one byte at a
// time, more than once.
//
// It checks the structure of what it leaves out, so a torn record never passes.
// It does not check the insides of strings and numbers.
type skimmer struct {
	text string
	out  []byte
}

// maxSkimDepth bounds the recursion. A deeper record is left to the parser.
const maxSkimDepth = 100

// skim returns the filtered record, which is valid until the next call, or the
// record itself if there is no filter or it is not one JSON value.
func (s *skimmer) skim(record string, f *filter) string {
	s.text, s.out = record, s.out[:0]
	if f == nil || s.value(0, f, 0) != len(record) {
		return record
	}
	return stringOf(s.out)
}

// isWhole reports whether record has the structure of one JSON value.
func (s *skimmer) isWhole(record string) bool {
	s.text = record
	return s.value(0, nil, 0) == len(record)
}

// value copies what f selects of the value that starts at at, and returns its end, or -1.
func (s *skimmer) value(at int, f *filter, depth int) (end int) {
	switch c := s.peek(at); {
	case c == '"':
		end = s.stringEnd(at)
	case c != '{' && c != '[':
		end = s.literalEnd(at)
	case depth == maxSkimDepth:
		return -1
	case f != nil && f.keeps == nil:
		return s.container(at, f, depth+1)
	default:
		end = s.container(at, nil, depth+1)
	}
	switch {
	case end < 0 || f == nil:
	case f.keeps == nil || f.keeps(s.text[at:end]):
		s.out = append(s.out, s.text[at:end]...)
	default:
		s.out = append(s.out, "null"...)
	}
	return end
}

// container is value for an object or an array.
func (s *skimmer) container(at int, f *filter, depth int) (end int) {
	isObject, closer := s.text[at] == '{', s.text[at]+2 // In ASCII, each bracket's closer is two places on.
	if f != nil {
		s.out = append(s.out, s.text[at])
	}
	empty := len(s.out)
	for at = s.skipSpace(at + 1); s.peek(at) != closer; {
		inner, start := f, at
		if isObject {
			if inner, at = s.key(at, f); at < 0 {
				return -1
			}
		}
		if inner != nil {
			if len(s.out) > empty {
				s.out = append(s.out, ',')
			}
			s.out = append(s.out, s.text[start:at]...)
		}
		if at = s.value(at, inner, depth); at < 0 {
			return -1
		}
		if at = s.skipSpace(at); s.peek(at) == ',' {
			if at = s.skipSpace(at + 1); s.peek(at) == closer {
				return -1
			}
		} else if s.peek(at) != closer {
			return -1
		}
	}
	if f != nil {
		s.out = append(s.out, closer)
	}
	return at + 1
}

// key reads a member's key and colon, and returns its filter and the start of its value, or -1.
func (s *skimmer) key(at int, f *filter) (inner *filter, value int) {
	if s.peek(at) != '"' {
		return nil, -1
	}
	end := s.stringEnd(at)
	if end < 0 {
		return nil, -1
	}
	colon := s.skipSpace(end)
	if s.peek(colon) != ':' {
		return nil, -1
	}
	if f != nil {
		inner = f.of(s.text[at+1 : end-1])
	}
	return inner, s.skipSpace(colon + 1)
}

// peek returns the byte at at, or 0 at the end.
func (s *skimmer) peek(at int) byte {
	if at < len(s.text) {
		return s.text[at]
	}
	return 0
}

func (s *skimmer) skipSpace(at int) int {
	for at < len(s.text) && (s.text[at] == ' ' || s.text[at] == '\t') {
		at++
	}
	return at
}

// stringEnd returns the end of the string whose opening quote is at at, or -1.
func (s *skimmer) stringEnd(at int) int {
	text := s.text
	for {
		i := strings.IndexByte(text[at+1:], '"')
		if i < 0 {
			return -1
		}
		at += i + 1
		escapes := 0
		for text[at-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at + 1
		}
	}
}

// literalEnd returns the end of the number, true, false or null at at, or -1.
func (s *skimmer) literalEnd(at int) int {
	end := at
	for c := s.peek(end); c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '+' || c == '.' || c == 'E'; c = s.peek(end) {
		end++
	}
	if end == at {
		return -1
	}
	return end
}
