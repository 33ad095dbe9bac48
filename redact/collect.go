package redact

import (
	"strings"
	"sync"
)

// collection holds the values that a scanner has found in all its calls.
type collection struct {
	sync.RWMutex
	values repeats
}

// Collecting returns a scanner that also remembers the credentials that it
// finds, for [Scanner.RedactCollected]. They stay in memory, and cannot be
// printed or encoded. Values that could be ordinary words are not remembered.
func (s *Scanner) Collecting() *Scanner {
	with, c := *s, new(collection)
	with.collected = func() *collection { return c }
	return &with
}

// Collected reports whether the scanner has remembered any value.
func (s *Scanner) Collected() bool {
	if s.collected == nil {
		return false
	}
	c := s.collected()
	c.RLock()
	defer c.RUnlock()
	return len(c.values.rules) > 0
}

// RedactCollected is [Scanner.Redact] for fields that were scanned before: it
// masks the values that have been collected, and is much quicker, because it
// runs the rules only on fields that hold one.
func (s *Scanner) RedactCollected(fields ...string) (masked []string, findings []Finding, err error) {
	return s.redact(fields, s.maskCollected)
}

// WithCollected returns a scanner whose Redact and Mask also mask the values that s has collected.
func (s *Scanner) WithCollected() *Scanner {
	with := *s
	with.masksCollected = true
	return &with
}

func (s *Scanner) maskCollected(docs []document) {
	if s.collected == nil {
		return
	}
	c := s.collected()
	c.RLock()
	defer c.RUnlock()
	s.maskRepeats(docs, &c.values)
}

func (s *Scanner) collect(found *repeats) {
	if s.collected == nil {
		return
	}
	c := s.collected()
	c.Lock()
	defer c.Unlock()
	for value, by := range found.rules {
		if isDistinctive(value) {
			c.values.addWhole(value, by)
		}
	}
}

// isDistinctive reports whether value is unlikely to occur by chance in
// unrelated text, as a word, a name, a short number or a version would.
func isDistinctive(value string) bool {
	switch {
	case !letters.any(value):
		return len(value) >= 12
	case strings.Contains(value, " "):
		return strings.Count(value, " ") >= 3 || hasRandomRun(value, 8)
	case digits.any(value) || strings.ContainsAny(value, symbolsAndStar):
		return hexes.all(value) || !technicalTerms.hasEveryWordOf(value)
	}
	return len(value) >= 10 && isRandom(value) || strings.Count(value, "-") >= 3
}
