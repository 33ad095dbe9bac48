package redact

import (
	"cmp"
	"slices"
	"sort"
)

// span is a range of bytes in a text. The zero span means "none".
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }
func (s span) len() int              { return s.end - s.start }
func (s span) shift(by int) span     { return span{s.start + by, s.end + by} }

// find is a credential's place and the rule that found it.
type find struct {
	span
	rule *rule
}

// merge sorts finds and joins those that overlap or touch, under the name of
// the rule that ranks first.
func merge(finds []find) []find {
	slices.SortFunc(finds, func(a, b find) int { return cmp.Compare(a.start, b.start) })
	merged := finds[:0]
	for _, f := range finds {
		if len(merged) == 0 || f.start > merged[len(merged)-1].end {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.end = max(last.end, f.end)
		if f.rule.outranks(last.rule) {
			last.rule = f.rule
		}
	}
	return merged
}

// outside returns the parts of finds that lie in none of the sorted holes.
func outside(holes []span, finds []find) []find {
	if len(holes) == 0 {
		return finds
	}
	var parts []find
	for _, f := range finds {
		i := sort.Search(len(holes), func(i int) bool { return holes[i].end > f.start })
		for ; i < len(holes) && holes[i].start < f.end; i++ {
			if f.start < holes[i].start {
				parts = append(parts, find{span{f.start, holes[i].start}, f.rule})
			}
			f.start = holes[i].end
		}
		if f.len() > 0 {
			parts = append(parts, f)
		}
	}
	return parts
}
