package redact

import (
	"iter"
	"strings"
)

// lineOf returns the line that s lies in, and false if it reaches further from s than limit.
func lineOf(text string, s span, limit int) (span, bool) {
	from, to := max(0, s.start-limit), min(len(text), s.end+limit)
	before, after := strings.LastIndexByte(text[from:s.start], '\n'), strings.IndexByte(text[s.end:to], '\n')
	if after >= 0 {
		to = s.end + after
	}
	return span{from + before + 1, to}, (before >= 0 || from == 0) && (after >= 0 || to == len(text))
}

// linesAfter yields the lines after the one that ends at end, until one is longer than maxValue.
func linesAfter(text string, end int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for end < len(text) {
			line, ok := lineOf(text, span{end + 1, end + 1}, maxValue)
			if !ok || !yield(line) {
				return
			}
			end = line.end
		}
	}
}

func trim(text string, s span, cutset string) span {
	s.start = s.end - len(strings.TrimLeft(s.of(text), cutset))
	s.end = s.start + len(strings.TrimRight(s.of(text), cutset))
	return s
}

// unquoted returns s without the quotes or the Markdown emphasis around it.
func unquoted(text string, s span) span {
	for _, q := range quotes {
		if inner := (span{s.start + len(q[0]), s.end - len(q[1])}); inner.len() > 0 && strings.HasPrefix(s.of(text), q[0]) && strings.HasSuffix(s.of(text), q[1]) {
			return unquoted(text, inner)
		}
	}
	return s
}
