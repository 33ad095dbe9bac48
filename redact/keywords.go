package redact

// keywordIndex is an Aho-Corasick automaton over all rules' keywords, blind to
// ASCII case. Its table is dense, so a byte of text costs one look-up.
type keywordIndex struct {
	class   [256]uint8
	classes int
	next    [][maxClasses]uint16 // by state and class
	ends    [][]keyword          // by state: the keywords that end there
}

const (
	// maxClasses is more than the distinct bytes in all keywords.
	maxClasses = 128
	// endsHere marks the transitions into a state at which a keyword ends.
	endsHere = 1 << 15
)

type keyword struct {
	rule *rule
	len  int
}

func newKeywordIndex(rules []*rule) *keywordIndex {
	x := &keywordIndex{classes: 1}
	states := 1
	for _, r := range rules {
		for _, word := range r.keywords {
			states += len(word)
			x.classify(word)
		}
	}
	x.next = make([][maxClasses]uint16, states)
	x.ends = make([][]keyword, 1, states)
	for _, r := range rules {
		for _, word := range r.keywords {
			x.insert(word, r)
		}
	}
	x.link()
	return x
}

func (x *keywordIndex) classify(word string) {
	for _, c := range []byte(word) {
		if x.class[c] != 0 {
			continue
		}
		x.class[c] = uint8(x.classes)
		if lowers[c] {
			x.class[c-'a'+'A'] = uint8(x.classes)
		}
		x.classes++
	}
}

func (x *keywordIndex) row(state uint16) []uint16 {
	return x.next[state][:x.classes]
}

func (x *keywordIndex) insert(word string, r *rule) {
	var state uint16
	for _, c := range []byte(word) {
		edge := &x.row(state)[x.class[c]]
		if *edge == 0 {
			*edge = uint16(len(x.ends))
			x.ends = append(x.ends, nil)
		}
		state = *edge
	}
	x.ends[state] = append(x.ends[state], keyword{r, len(word)})
}

// link turns the trie into an automaton: breadth first, each state takes its
// missing transitions and further keywords from its longest proper suffix.
func (x *keywordIndex) link() {
	suffix := make([]uint16, len(x.ends))
	for queue := []uint16{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		row, fallback := x.row(state), x.row(suffix[state])
		for class, child := range row {
			if child == 0 {
				row[class] = fallback[class]
				continue
			}
			if state != 0 {
				suffix[child] = fallback[class] &^ endsHere
				x.ends[child] = append(x.ends[child], x.ends[suffix[child]]...)
			}
			if len(x.ends[child]) > 0 {
				row[class] |= endsHere
			}
			queue = append(queue, child)
		}
	}
}

// each calls visit for every keyword in text, in the order in which they end.
func (x *keywordIndex) each(text string, visit func(r *rule, hit span)) {
	var buffer [512]uint16
	var state uint16
	for start := 0; start < len(text); start += len(buffer) {
		states := buffer[:min(len(buffer), len(text)-start)]
		x.run(text[start:start+len(states)], state, states)
		state = states[len(states)-1]
		for i := nextEnd(states, 0); i < len(states); i = nextEnd(states, i+1) {
			for _, k := range x.ends[states[i]-endsHere] {
				visit(k.rule, span{start + i + 1 - k.len, start + i + 1})
			}
		}
	}
}

// nextEnd returns the first index from i at which a keyword ends, or len(states).
func nextEnd(states []uint16, i int) int {
	for ; i+4 <= len(states) && states[i]|states[i+1]|states[i+2]|states[i+3] < endsHere; i += 4 {
	}
	for ; i < len(states) && states[i] < endsHere; i++ {
	}
	return i
}

// run is the hot loop. It writes the state after each byte of text to states.
// Each look-up waits for the one before, so four quarters are read side by side.
func (x *keywordIndex) run(text string, state uint16, states []uint16) {
	next, class := x.next, &x.class
	step := func(state uint16, c byte) uint16 { return next[state%endsHere][class[c]%maxClasses] }
	n := len(text) / 4
	a, b, c, d := state, uint16(0), uint16(0), uint16(0)
	for i := range n {
		a, b, c, d = step(a, text[i]), step(b, text[n+i]), step(c, text[2*n+i]), step(d, text[3*n+i])
		states[i], states[n+i], states[2*n+i], states[3*n+i] = a, b, c, d
	}
	// A quarter that began without its true state is corrected until the two agree.
	for quarter := 1; quarter < 4 && n > 0; quarter++ {
		for i := quarter * n; i < 4*n && states[i] != step(states[i-1], text[i]); i++ {
			states[i] = step(states[i-1], text[i])
		}
	}
	for i := 4 * n; i < len(text); i++ {
		if i > 0 {
			state = states[i-1]
		}
		states[i] = step(state, text[i])
	}
}
