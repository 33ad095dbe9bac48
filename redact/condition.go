package redact

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// condition holds for every text in which some pattern matches, and is far
// quicker than the pattern.
type condition func(text string) bool

// conditionOf derives a condition from the literals and the long runs of one
// class that a match must contain.
func conditionOf(pattern string) condition {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		panic(err) // Only built-in patterns come here.
	}
	return required(re)
}

func required(re *syntax.Regexp) condition {
	switch literal := string(re.Rune); {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		return func(text string) bool { return strings.Contains(text, literal) }
	case re.Op == syntax.OpLiteral:
		return func(text string) bool { return indexFold(text, literal) >= 0 }
	case re.Op == syntax.OpRepeat && re.Min > 1 && re.Sub[0].Op == syntax.OpCharClass:
		class, n := bytesOf(re.Sub[0].Rune), re.Min
		return func(text string) bool { return class.hasRun(text, n) }
	case re.Op == syntax.OpCharClass:
		return bytesOf(re.Rune).any
	case re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		return required(re.Sub[0])
	case re.Op == syntax.OpConcat:
		parts := requiredOfEach(re.Sub)
		return func(text string) bool {
			return !slices.ContainsFunc(parts, func(holds condition) bool { return !holds(text) })
		}
	case re.Op == syntax.OpAlternate:
		choices := requiredOfEach(re.Sub)
		return func(text string) bool {
			return slices.ContainsFunc(choices, func(holds condition) bool { return holds(text) })
		}
	}
	return func(string) bool { return true }
}

func requiredOfEach(subs []*syntax.Regexp) []condition {
	conditions := make([]condition, len(subs))
	for i, sub := range subs {
		conditions[i] = required(sub)
	}
	return conditions
}

// bytesOf returns the bytes that can spell a character in the given ranges.
func bytesOf(ranges []rune) *byteSet {
	var set byteSet
	for r := range slices.Chunk(ranges, 2) {
		low, high := min(r[0], utf8.RuneSelf), r[1]
		if high >= utf8.RuneSelf {
			high = 0xFF
		}
		for c := low; c <= high; c++ {
			set[c] = true
		}
	}
	return &set
}

// indexFold is strings.Index for an ASCII literal, blind to case.
func indexFold(text, literal string) int {
	for i := 0; i+len(literal) <= len(text); i++ {
		if text[i]|0x20 == literal[0]|0x20 && strings.EqualFold(text[i:i+len(literal)], literal) {
			return i
		}
	}
	return -1
}
