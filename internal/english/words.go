package english

import (
	"iter"
	"strings"
)

// Parts splits a word, name or number at hyphens, slashes and the like, and
// between a number and its unit. Names such as os.path, .env and c++ stay whole, and
// "non-" stays with its word.
func Parts(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if rest, ok := strings.CutPrefix(text, "non-"); ok {
			text = "non" + rest
		}
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(`-/=\~$`, r) }) {
			part = strings.TrimPrefix(part, "#")
			if unit := strings.TrimLeft(part, "0123456789."); unit != "" && part[0] != '.' && unit != part {
				if !yield(part[:len(part)-len(unit)]) {
					return
				}
				part = unit
			}
			if strings.Trim(part, ".") != "" && !yield(part) {
				return
			}
		}
	}
}

// Words yields the words of text in lower case and standard spelling, those in
// code and quotations included. Compounds are split as by Parts, and masks are left out.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := NewFlatScanner(text)
		for t, ok := s.Next(); ok; t, ok = s.Next() {
			if t.Kind > Number {
				continue
			}
			for part := range Parts(t.Text) {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// Terms returns the stems of the words of text that are not stop words, in order.
func Terms(text string) []string {
	var terms []string
	for word := range Words(text) {
		if !IsStopWord(word) {
			terms = append(terms, Stem(word))
		}
	}
	return terms
}
