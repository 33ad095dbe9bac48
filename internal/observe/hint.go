package observe

import (
	"cmp"
	_ "embed" // The word list.
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/english"
)

//go:embed words/hints.txt
var hintTable string

// The rows of hintTable that are treated apart.
const (
	plainOrder     = "do"
	perfectOrder   = "have"
	ongoingOrder   = "keep"
	reservedOrder  = "let me"
	suggestedOrder = "maybe"
)

// hint is an opening that asks for something without giving an order, as "why are you" does.
type hint struct {
	words []string
	// gerund says that a form in "-ing" must follow.
	gerund bool
	// order is what to put in its place.
	order string
}

// hints lists them by first word, longest first.
var hints = sync.OnceValue(func() map[string][]hint {
	byWord := map[string][]hint{}
	for order, openings := range english.Table(hintTable) {
		for opening := range strings.SplitSeq(openings, ",") {
			opening, gerund := strings.CutSuffix(opening, "-ing")
			words := strings.Fields(opening)
			byWord[words[0]] = append(byWord[words[0]], hint{words, gerund, order})
		}
	}
	for _, list := range byWord {
		slices.SortStableFunc(list, func(a, b hint) int { return cmp.Compare(len(b.words), len(a.words)) })
	}
	return byWord
})

// findHint returns the order that the tokens' opening stands for, and the place of what follows it, or else 0.
func findHint(ts tokens) (order string, rest int) {
	first, _, _ := strings.Cut(ts.at(0).text, " ")
	if first == "u" {
		first = "you"
	}
	for _, h := range hints()[first] {
		n := h.match(ts)
		next := ts.at(n)
		switch {
		case n == 0, n == len(ts), h.gerund && !next.is(gerundForm):
		case next.is(mentalVerb | wishWord | reportWord):
			return "", 0
		case h.order == reservedOrder && !reserves(ts[n:]):
			return "", 0
		default:
			return h.order, n
		}
	}
	return "", 0
}

// reserves tells "I'll merge" and "I'll restart it myself" from "I'll be back".
func reserves(ts tokens) bool {
	return ts[0].is(processWord) || oneOf(ts[0].text, "run", "restart") ||
		slices.ContainsFunc(ts, func(t token) bool { return oneOf(t.text, "myself", "manually", "by hand") })
}

// match returns how many tokens spell the opening, or 0.
func (h hint) match(ts tokens) (n int) {
	for words := h.words; len(words) > 0; n++ {
		for word := range strings.SplitSeq(ts.at(n).text, " ") {
			if len(words) == 0 || word != words[0] && (words[0] != "you" || word != "we" && word != "u") {
				return 0
			}
			words = words[1:]
		}
	}
	return n
}

// readHint returns the role of a clause that opens with a hint, and the text from which to take its keywords.
func readHint(order, rest string) (Role, string) {
	switch order {
	case suggestedOrder:
		return Suggests, rest
	case reservedOrder:
		return Reminds, "never " + rest
	case plainOrder, perfectOrder, ongoingOrder:
		return Reminds, rest
	}
	return Reminds, order + " " + rest
}

// AsOrder words a complaint as the order that it stands for: "stop adding
// banners" for "why do you keep adding banners". It returns "" if it cannot.
func AsOrder(complaint string) string {
	var buffer [maxTokens]token
	z := newSentenceReader(complaint)
	s, _ := z.next(buffer[:])
	order, rest := findHint(s.tokens)
	end := len(s.tokens)
	for end > rest && oneOf(s.tokens[end-1].text, "again", "here", "now", "just", "still", "every time", "everytime", ",") {
		end--
	}
	if rest == 0 || rest == end || order == perfectOrder || order == suggestedOrder {
		return ""
	}
	if order == "no" && oneOf(s.tokens[rest].text, "a", "an", "any") && rest+1 < end {
		rest++
	}
	text := complaint[s.tokens[rest].start:s.tokens[end-1].end]
	if order == plainOrder {
		return text
	}
	return order + " " + text
}
