package meaning

import "strings"

// suffixes are tried once each, in order. Keep is the shortest stem that may be left.
var suffixes = []struct {
	from, to string
	keep     int
}{
	{"ies", "y", 2},
	{"ied", "y", 2},
	{"sses", "ss", 2},
	{"s", "", 2},
	{"ing", "", 3},
	{"ed", "", 3},
	{"ly", "", 5},
	{"ment", "", 6},
	{"isation", "iz", 3},
	{"ization", "iz", 3},
	{"tion", "t", 4},
	{"e", "", 4},
	{"is", "iz", 5},
	{"our", "or", 3},
}

// stem strips the endings of a lower-case word. It also halves doubled
// consonants, which people and inflections both get wrong.
func stem(form string) string {
	for _, s := range suffixes {
		base, ok := strings.CutSuffix(form, s.from)
		if !ok || len(base) < s.keep {
			continue
		}
		last := base[len(base)-1]
		if s.from == "s" && (last == 's' || last == 'u') || s.from == "ed" && last == 'e' || s.from == "ing" && !strings.ContainsAny(base, "aeiouy") {
			continue
		}
		form = base + s.to
		if (s.from == "ing" || s.from == "ed") && lostFinalE(base) {
			form += "e"
		}
	}
	halved := make([]byte, 0, len(form))
	for i := range len(form) {
		if i < 3 || form[i] != form[i-1] || isVowel(form[i]) {
			halved = append(halved, form[i])
		}
	}
	return string(halved)
}

// lostFinalE is true of the "nam" of "naming". A short word keeps its e, so that pipe is not pip.
func lostFinalE(base string) bool {
	return len(base) == 3 && !isVowel(base[0]) && (isVowel(base[1]) || base[1] == 'y') && !strings.ContainsAny(base[2:], "aeiouwxy")
}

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
