package meaning

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english"
)

// sides notes two choices that small words make, and that claims leave out: who
// is to do a thing, and whether things go together or apart.
type sides struct {
	// reserved says that the task is not the agent's: "leave merging to me".
	reserved        bool
	together, apart bool
}

// attitudes are the words after "I" with which the speaker asks for something.
var attitudes = strings.Fields(`want wanna prefer like love hate dislike need expect think believe feel guess mean meant said told asked keep
	use insist suggest recommend require favor really always usually generally strongly much still already repeat`)

func sidesOf(text string) (s sides) {
	var leave, one, speaks bool
	previous := ""
	for word := range english.Words(text) {
		// "I start the server" and "only I merge".
		s.reserved = s.reserved || speaks && !slices.Contains(attitudes, word) && !english.IsStopWord(word)
		speaks = word == "i" && (previous == "" || previous == "only") || word == "i'll" && previous == ""
		switch word {
		case "you":
			s.reserved = s.reserved || previous == "not"
		case "job":
			s.reserved = s.reserved || previous == "my"
		case "leave":
			leave = true
		case "me", "us":
			s.reserved = s.reserved || leave && (previous == "to" || previous == "for") || previous == "let"
		case "myself", "ourselves", "itself", "someone", "somebody":
			s.reserved = true
		case "together", "combine", "combined", "multiple", "several":
			s.together = true
		case "separate", "separately", "apart", "split", "own":
			s.apart = true
		case "one":
			one = true
		case "per":
			s.apart = s.apart || one
		}
		previous = word
	}
	return s
}

// differ reports whether two sentences that otherwise agree make opposite choices.
func (s sides) differ(t sides) bool {
	return s.reserved != t.reserved || s.together != s.apart && t.together != t.apart && s.together != t.together
}
