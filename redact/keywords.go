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
	for end, state := x.advance(text, 0, 0); state != 0; end, state = x.advance(text, end, state) {
		for _, k := range x.ends[state] {
			visit(k.rule, span{end - k.len, end})
		}
	}
}

// advance is the hot loop. It reads to the end of the next keyword and returns
// that offset and state, or state 0 at the end of the text.
func (x *keywordIndex) advance(text string, from int, state uint16) (int, uint16) {
	next, class := x.next, &x.class
	for i := from; i < len(text); i++ {
		if state = next[state][class[text[i]]%maxClasses]; state >= endsHere {
			return i + 1, state - endsHere
		}
	}
	return len(text), 0
}
