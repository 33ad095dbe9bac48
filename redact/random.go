package redact

import "iter"

// followers lists, for each letter, those that commonly follow it in English
// and in identifiers. They make up 98% of such pairs and 45% of random ones.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeilorstuy", "acehiklorstuy", "abdeilorsuy", "abcdefghilmnopqrstuvwxy",
	"aefilortuy", "aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "aeosu", "aeins", "adefilostuvy",
	"abeilmopsuy", "acdefgiklmnoprstuvy", "abcdefgiklmnoprstuvwxy", "adehiloprstuy", "lu",
	"acdefgiklmnoprstuvwy", "acehiklmopqstuwy", "acehilmoprstuwy", "abcdefgilmnprst", "aeio",
	"aehinors", "ceipt", "eimnops", "aei",
}

// followerBits is followers with a bit for each letter.
var followerBits = func() (bits [26]uint32) {
	for i, list := range followers {
		for _, c := range list {
			bits[i] |= 1 << (c - 'a')
		}
	}
	return bits
}()

// oddPairs counts the neighbouring letters and digits in s, and how many of
// them are seldom neighbours in a word. Two digits say nothing either way.
func oddPairs(s string) (odd, pairs int) {
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		if !alnums[a] || !alnums[b] || digits[a] && digits[b] {
			continue
		}
		pairs++
		hump := uppers[b] && (lowers[a] || uppers[a] && lowers.at(s, i+1))
		if digits[a] || digits[b] || hump || followerBits[(a|0x20)-'a']>>((b|0x20)-'a')&1 == 0 {
			odd++
		}
	}
	return odd, pairs
}

// isRandom reports whether s reads as generated, not as words. Entropy cannot
// tell: a long identifier has as much of it as a short key.
func isRandom(s string) bool {
	odd, pairs := oddPairs(s)
	switch {
	case pairs < 6:
		return false
	case pairs < 20:
		return 100*odd >= 42*pairs
	}
	return 100*odd >= 36*pairs
}

// hasRandomRun reports whether s has n letters and digits in a row that are random.
func hasRandomRun(s string, n int) bool {
	for run := range alnums.runs(s) {
		if len(run) >= n && isRandom(run) {
			return true
		}
	}
	return false
}

var blobBytes = setOf(alnumChars + "+/")

// inBase64 reports whether an offset is well inside random base64, in which
// any short word or prefix turns up by chance.
func inBase64(text string, at int) bool {
	const lead = 20
	return blobBytes.skipBack(text, at, lead) == at-lead && isRandom(text[at-lead:at])
}

// words splits a name at its separators, digits and camel-case humps.
func words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(name); {
			end := uppers.skip(name, i, len(name))
			if end-i > 1 && lowers.at(name, end) {
				end-- // The last capital of HTTPServer starts the next word.
			} else {
				end = lowers.skip(name, end, len(name))
			}
			if end > i && !yield(name[i:end]) {
				return
			}
			i = max(end, i+1)
		}
	}
}

func lastWord(name string) (last string) {
	for last = range words(name) {
		continue
	}
	return last
}

func (s wordSet) hasWordOf(name string) bool {
	for word := range words(name) {
		if s.has(word) {
			return true
		}
	}
	return false
}

func (s wordSet) hasEveryWordOf(name string) bool {
	for word := range words(name) {
		if !s.has(word) {
			return false
		}
	}
	return true
}
