package redact

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// span is a range of bytes in a text. The zero span means "none".
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }
func (s span) len() int              { return s.end - s.start }
func (s span) shift(by int) span     { return span{s.start + by, s.end + by} }

// find is a credential's place and the rule that found it.
type find struct {
	span
	rule *rule
}

// merge sorts finds and joins those that overlap or touch, under the name of
// the rule that ranks first.
func merge(finds []find) []find {
	slices.SortFunc(finds, func(a, b find) int { return cmp.Compare(a.start, b.start) })
	merged := finds[:0]
	for _, f := range finds {
		if len(merged) == 0 || f.start > merged[len(merged)-1].end {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.end = max(last.end, f.end)
		if f.rule.outranks(last.rule) {
			last.rule = f.rule
		}
	}
	return merged
}

// outside returns the parts of finds that lie in none of the sorted holes.
func outside(holes []span, finds []find) []find {
	if len(holes) == 0 {
		return finds
	}
	var parts []find
	for _, f := range finds {
		i := sort.Search(len(holes), func(i int) bool { return holes[i].end > f.start })
		for ; i < len(holes) && holes[i].start < f.end; i++ {
			if f.start < holes[i].start {
				parts = append(parts, find{span{f.start, holes[i].start}, f.rule})
			}
			f.start = holes[i].end
		}
		if f.len() > 0 {
			parts = append(parts, f)
		}
	}
	return parts
}

// byteSet is a class of bytes.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// skip returns the first offset from i, and at most limit bytes on, whose byte is not in the set.
func (s *byteSet) skip(text string, i, limit int) int {
	for end := min(len(text), i+limit); i < end && s[text[i]]; {
		i++
	}
	return i
}

// skipBack is skip's mirror: it returns where the run that ends at i starts.
func (s *byteSet) skipBack(text string, i, limit int) int {
	for start := max(0, i-limit); i > start && s[text[i-1]]; {
		i--
	}
	return i
}

// at reports whether text has a byte of the set at offset i.
func (s *byteSet) at(text string, i int) bool { return 0 <= i && i < len(text) && s[text[i]] }

func (s *byteSet) all(text string) bool { return s.skip(text, 0, len(text)) == len(text) }

func (s *byteSet) any(text string) bool { return s.hasRun(text, 1) }

// hasRun reports whether text has n of the set's bytes in a row.
func (s *byteSet) hasRun(text string, n int) bool {
	run := 0
	for i := range len(text) {
		if run++; !s[text[i]] {
			run = 0
		} else if run == n {
			return true
		}
	}
	return false
}

const (
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digitChars = "0123456789"
	alnumChars = lowerChars + upperChars + digitChars
)

var (
	lowers    = setOf(lowerChars)
	uppers    = setOf(upperChars)
	letters   = setOf(lowerChars + upperChars)
	digits    = setOf(digitChars)
	alnums    = setOf(alnumChars)
	hexes     = setOf(digitChars + "abcdefABCDEF-")
	base64s   = setOf(alnumChars + "+/=")
	nameBytes = setOf(alnumChars + "_-")
	blanks    = setOf(" \t")
	spaces    = setOf(" \t\r\n")
	// wordBytes is printable ASCII without space and quotes.
	wordBytes = setOf(alnumChars + `!#$%&()*+,-./:;<=>?@[\]^_{|}~`)
)

// wordSet is a fixed list of lower-case words.
type wordSet map[string]bool

func wordsOf(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func (s wordSet) has(word string) bool { return s[strings.ToLower(word)] }
