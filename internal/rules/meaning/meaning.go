// Package meaning tells whether two English instructions say the same thing,
// opposite things, or neither.
package meaning

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
)

// Relation is how one sentence stands to another.
type Relation int

// The relations.
const (
	Different Relation = iota
	Same
	Opposite
)

// Term numbers a word within one Reader, densely from zero.
type Term int32

// Sentence is what an instruction says.
type Sentence struct {
	// Topics are the terms by which to look for related sentences.
	Topics []Term
	// Key is equal for sentences that differ only in form.
	Key     uint64
	negated bool
}

// Reader reads sentences that are to be compared with each other.
type Reader struct{ terms map[string]Term }

// NewReader returns a Reader.
func NewReader() *Reader { return &Reader{terms: map[string]Term{}} }

// Read reads one instruction.
func (r *Reader) Read(text string) *Sentence {
	s, h := &Sentence{}, fnv.New64a()
	for _, w := range strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '\'' }) {
		switch w {
		case "remember", "always", "please", "the", "a", "use":
			continue
		case "never", "don't", "dont":
			s.negated = true
			_, _ = h.Write([]byte("!"))
			continue
		}
		if _, ok := r.terms[w]; !ok {
			r.terms[w] = Term(len(r.terms))
		}
		s.Topics = append(s.Topics, r.terms[w])
		_, _ = h.Write([]byte(w + " "))
	}
	s.Key = h.Sum64()
	return s
}

// Compare relates two sentences, and says how alike they are, from 0 to 1.
func Compare(a, b *Sentence) (Relation, float64) {
	switch {
	case a.Key == b.Key:
		return Same, 1
	case slices.Equal(slices.Sorted(slices.Values(a.Topics)), slices.Sorted(slices.Values(b.Topics))):
		return Opposite, 1
	}
	return Different, 0
}
