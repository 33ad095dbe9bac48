package redact

import (
	"iter"
	"strings"
)

// byteSet is a class of bytes.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

func byteRange(low, high int, others string) *byteSet {
	set := setOf(others)
	for c := low; c <= high; c++ {
		set[c] = true
	}
	return set
}

// skip returns the first offset from i, and at most limit bytes on, whose byte is not in the set.
func (s *byteSet) skip(text string, i, limit int) int {
	for end := min(len(text), i+limit); i < end && s[text[i]]; {
		i++
	}
	return i
}

// skipBack is skip in reverse: it returns where the run that ends at i starts.
func (s *byteSet) skipBack(text string, i, limit int) int {
	for start := max(0, i-limit); i > start && s[text[i-1]]; {
		i--
	}
	return i
}

// at reports whether text has a byte of the set at offset i.
func (s *byteSet) at(text string, i int) bool { return 0 <= i && i < len(text) && s[text[i]] }

func (s *byteSet) all(text string) bool { return s.skip(text, 0, len(text)) == len(text) }

func (s *byteSet) any(text string) bool {
	for i := range len(text) {
		if s[text[i]] {
			return true
		}
	}
	return false
}

// runs yields each longest stretch of the set's bytes in text.
func (s *byteSet) runs(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			end := s.skip(text, i, len(text))
			if end > i && !yield(text[i:end]) {
				return
			}
			i = end
		}
	}
}

// hasRun reports whether text has n of the set's bytes in a row.
func (s *byteSet) hasRun(text string, n int) bool {
	// Reading backwards from the end of a possible run passes over most bytes.
	for end := n; end <= len(text); {
		start := s.skipBack(text, end, n)
		if start == end-n {
			return true
		}
		end = start + n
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
