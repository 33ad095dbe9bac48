package redact

import (
	"slices"
	"strings"
)

const (
	// minRepeat is the shortest value that is looked for elsewhere.
	minRepeat = 6
	// maxPiece bounds the work at one position: longer values are looked for in pieces.
	maxPiece = 256
	// minPiece is the shortest line of a key that is a secret by itself.
	minPiece = 24
)

// repeats finds known values in other texts, in one pass however many there are.
type repeats struct {
	rules   map[string]*rule
	lengths map[string][]int // of the values that start with these minRepeat bytes
	first   byteSet
}

func (r *repeats) add(value string, by *rule) {
	if !strings.ContainsAny(value, "\n\\") || len(value) < 2*minPiece {
		r.addLine(value, by)
		// A sentence's own punctuation may have been taken for the password's.
		r.addLine(strings.TrimRight(value, "!?"), by)
		return
	}
	// A key is often quoted again in part, or with its line ends spelled otherwise.
	for line := range strings.FieldsSeq(strings.ReplaceAll(value, `\n`, "\n")) {
		if len(line) >= minPiece {
			r.addLine(line, by)
		}
	}
}

func (r *repeats) addLine(value string, by *rule) {
	for ; len(value) > maxPiece; value = value[maxPiece/2:] {
		r.addLine(value[:maxPiece/2], by)
	}
	if len(value) < minRepeat || plainWord(value) {
		return
	}
	if r.rules == nil {
		r.rules, r.lengths = map[string]*rule{}, map[string][]int{}
	}
	if known := r.rules[value]; known == nil || by.outranks(known) {
		r.rules[value] = by
	}
	if head := value[:minRepeat]; !slices.Contains(r.lengths[head], len(value)) {
		r.lengths[head] = append(r.lengths[head], len(value))
	}
	r.first[value[0]] = true
}

// plainWord reports whether value could be an ordinary word, which would be
// masked all over a session if a password happened to be spelled like it.
func plainWord(value string) bool {
	return len(value) < 14 && letters.at(value, 0) && lowers.all(value[1:]) && !random(value)
}

func (r *repeats) find(text string) []find {
	var finds []find
	for i := 0; i+minRepeat <= len(text); i++ {
		if !r.first[text[i]] {
			continue
		}
		for _, n := range r.lengths[text[i:i+minRepeat]] {
			if i+n > len(text) {
				continue
			}
			// A short value inside a longer word is a coincidence.
			if n < 8 && (alnums.at(text, i-1) || alnums.at(text, i+n)) {
				continue
			}
			if by := r.rules[text[i:i+n]]; by != nil {
				finds = append(finds, find{span{i, i + n}, by})
			}
		}
	}
	return finds
}
