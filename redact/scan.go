package redact

import (
	"iter"
	"slices"
	"sync"
)

// ruleSet is every built-in rule, in order of rank.
type ruleSet struct {
	rules []*rule
	names map[string]*rule
	index *keywordIndex
}

// builtin is built on the first scan. It compiles no pattern.
var builtin = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{names: map[string]*rule{}}
	set.rules = slices.Insert(ownRules(), len(firstRules), gitleaksRules()...)
	for i, r := range set.rules {
		r.rank = i
		set.names[r.name] = r
	}
	for _, r := range personalRules {
		set.names[r.name] = r
	}
	set.index = newKeywordIndex(set.rules)
	return set
})

const (
	// maxWord is how far a window grows to take in the rest of a word. It is
	// longer than any match of bounded length.
	maxWord = 2048
	// minWindow is shorter than any match.
	minWindow = 8
)

// scan returns all that the rules find in text, in no order.
func (s *Scanner) scan(text string) []find {
	return s.user.apply(text, s.scanNested(text, maxDecodeDepth), s.appendPersonal(nil, text))
}

// scanNested runs the built-in rules on text. An encoded stretch is one find, if any rule finds something in it.
func (s *Scanner) scanNested(text string, depth int) []find {
	if text == "" {
		return nil
	}
	p := pass{text: text}
	builtin().index.each(text, p.visit)
	for _, r := range paymentRules {
		for at := r.stride; r.stride > 0 && at <= len(text); at += r.stride {
			if probe := (span{at - 1, at}); r.gate(text, probe) {
				p.visit(r, probe)
			}
		}
	}
	for _, w := range p.windows {
		p.search(w)
	}
	if depth == 0 {
		return p.finds
	}
	for encoded, decoded := range encodedTexts(text) {
		if isBareLogin(decoded) {
			p.finds = append(p.finds, find{encoded, builtin().names["basic-auth"]})
		}
		decoded, masks := s.blankMasks(decoded)
		if inner := merge(outside(masks, s.user.apply(decoded, s.scanNested(decoded, depth-1), nil))); len(inner) > 0 {
			p.finds = append(p.finds, find{encoded, inner[0].rule})
		}
	}
	return p.finds
}

// pass is the state of one scan. Each rule has one open window, which grows
// while its keywords follow closely, so that no rule reads a byte twice.
type pass struct {
	text    string
	windows []find
	finds   []find
}

func (p *pass) visit(r *rule, hit span) {
	if r.gate != nil && !r.gate(p.text, hit) {
		return
	}
	if r.readAll != nil {
		for _, value := range r.readAll(p.text, hit) {
			p.finds = append(p.finds, find{value, r})
		}
		return
	}
	if r.read != nil {
		// A keyword inside the rule's last value is not read again.
		if i := p.windowIndex(r); i >= 0 && hit.end <= p.windows[i].end {
			return
		}
		if value := r.read(p.text, hit); value.len() > 0 {
			p.finds = append(p.finds, find{value, r})
			p.window(r).span = value
		}
		return
	}
	w := p.window(r)
	start := max(0, hit.start-r.before)
	if start > w.end {
		if start = wordBytes.skipBack(p.text, start, min(maxWord, start-w.end)); start > w.end {
			p.search(*w)
			w.start = start
		}
	}
	reach := min(len(p.text), hit.end+r.after)
	from := max(reach, w.end)
	w.end = wordBytes.skip(p.text, from, reach+maxWord-from)
}

func (p *pass) windowIndex(r *rule) int {
	return slices.IndexFunc(p.windows, func(w find) bool { return w.rule == r })
}

func (p *pass) window(r *rule) *find {
	if i := p.windowIndex(r); i >= 0 {
		return &p.windows[i]
	}
	p.windows = append(p.windows, find{rule: r})
	return &p.windows[len(p.windows)-1]
}

func (p *pass) search(w find) {
	if w.rule.read != nil || w.len() < minWindow {
		return
	}
	for chunk := range chunks(p.text, w.span) {
		if w.rule.mayMatch(chunk.of(p.text)) {
			p.finds = w.rule.appendMatches(p.finds, p.text, chunk)
		}
	}
}

// chunks cuts a long window into overlapping parts, between words where it can,
// because gitleaks' cost is its findings times the lines that it was given.
func chunks(text string, window span) iter.Seq[span] {
	const size, overlap = 48 << 10, 8 << 10
	return func(yield func(span) bool) {
		for window.len() > size+maxWord {
			end := wordBytes.skip(text, window.start+size, maxWord)
			if !yield(span{window.start, end}) {
				return
			}
			window.start = wordBytes.skipBack(text, end-overlap, maxWord)
		}
		yield(window)
	}
}
