package meaning

import "strings"

func isVowel(c byte) bool { return strings.IndexByte("aeiou", c) >= 0 }

// Short words have too many real neighbours to be corrected, and long ones are not prose.
const (
	minTypoLength = 6
	maxTypoLength = 20
)

// learnSpelling lets w be found when an inner letter is left out.
func (r *Reader) learnSpelling(form string, w *word) {
	if len(form) < minTypoLength || len(form) > maxTypoLength {
		return
	}
	for i := 1; i < len(form)-1; i++ {
		if short := form[:i] + form[i+1:]; r.shortened[short] == nil {
			r.shortened[short] = w
		}
	}
}

// misspelt returns the known word from which form differs by one slip inside it:
// a letter lost or added, two swapped or, in a long word, a wrong vowel.
func (r *Reader) misspelt(form string, known map[string]*word) *word {
	if len(form) < minTypoLength-1 || len(form) > maxTypoLength {
		return nil
	}
	if w := r.shortened[form]; w != nil {
		return w
	}
	var buffer [maxTypoLength]byte
	for i := 1; i < len(form)-1; i++ {
		try := append(buffer[:0], form...)
		try[i], try[i+1] = try[i+1], try[i]
		if w := known[string(try)]; w != nil {
			return w
		}
		try = append(append(buffer[:0], form[:i]...), form[i+1:]...)
		if w := known[string(try)]; w != nil && len(try) >= minTypoLength {
			return w
		}
		if len(form) <= minTypoLength || !isVowel(form[i]) {
			continue
		}
		try = append(buffer[:0], form...)
		for _, try[i] = range []byte("aeiou") {
			if w := known[string(try)]; w != nil {
				return w
			}
		}
	}
	return nil
}
