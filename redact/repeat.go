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
	// minPart is the shortest part of a value that is a secret by itself.
	minPart = 16
)

var partBytes = []*byteSet{alnums, blobBytes, nameBytes}

// repeats finds known values in other texts, in one pass however many there are.
type repeats struct {
	rules   map[string]*rule
	lengths map[string][]int // of the values that start with these minRepeat bytes
	heads   *[1 << 13]byte   // a Bloom filter of the values' first four bytes
}

func (r *repeats) add(value string, by *rule) {
	r.addWhole(value, by)
	// A sentence's own punctuation may have been taken for the value's.
	r.addWhole(strings.TrimRight(value, "!(<[{*"), by)
	// A value is often quoted again in part: one line of a key, one cookie of
	// several, a key without its prefix.
	value = strings.ReplaceAll(value, `\n`, "\n")
	for _, class := range partBytes {
		for part := range class.runs(value) {
			if len(part) >= minPart && len(part) < len(value) && isRandom(part) {
				r.addWhole(part, by)
			}
		}
	}
	if start := prefixLen(value); start > 0 && len(value)-start >= minPart {
		r.addWhole(value[start:], by)
	}
}

// prefixLen returns the length of the words, such as "sk-proj-", that start a key.
func prefixLen(key string) (n int) {
	for {
		end := digits.skip(key, lowers.skip(key, n, 12), 2)
		if end == n || !hasAnyPrefix(key[end:], "_", "-") {
			return n
		}
		n = end + 1
	}
}

func (r *repeats) addWhole(value string, by *rule) {
	for ; len(value) > maxPiece; value = value[maxPiece/2:] {
		r.addWhole(value[:maxPiece/2], by)
	}
	if len(value) < minRepeat || isPlainWord(value) {
		return
	}
	if r.rules == nil {
		r.rules, r.lengths, r.heads = map[string]*rule{}, map[string][]int{}, new([1 << 13]byte)
	}
	if known := r.rules[value]; known == nil || by.outranks(known) {
		r.rules[value] = by
	}
	if head := value[:minRepeat]; !slices.Contains(r.lengths[head], len(value)) {
		r.lengths[head] = append(r.lengths[head], len(value))
	}
	bit := headHash(value)
	r.heads[bit/8] |= 1 << (bit % 8)
}

func headHash(s string) uint16 {
	return uint16((uint32(s[3])<<24 | uint32(s[2])<<16 | uint32(s[1])<<8 | uint32(s[0])) * 0x9E3779B1 >> 16)
}

// isPlainWord reports whether value could be an ordinary word, which would be
// masked all over a session if a password happened to be spelled like it.
func isPlainWord(value string) bool {
	return len(value) < 14 && letters.at(value, 0) && lowers.all(value[1:]) && !isRandom(value)
}

func (r *repeats) find(text string) []find {
	if r.rules == nil {
		return nil
	}
	var finds []find
	for i := 0; i+minRepeat <= len(text); i++ {
		if bit := headHash(text[i:]); r.heads[bit/8]&(1<<(bit%8)) == 0 {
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
