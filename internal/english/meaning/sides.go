package meaning

import "github.com/sluice/sluice/internal/english"

// sides notes two choices that small words make, and that claims leave out: who
// is to do a thing, and whether things go together or apart.
type sides struct {
	// reserved says that the speaker keeps the task: "leave merging to me".
	reserved        bool
	together, apart bool
}

func sidesOf(text string) (s sides) {
	var leave, one bool
	previous := ""
	for word := range english.Words(text) {
		switch word {
		case "leave":
			leave = true
		case "me", "us":
			s.reserved = s.reserved || leave && (previous == "to" || previous == "for") || previous == "let"
		case "myself", "ourselves":
			s.reserved = true
		case "together", "combine", "combined":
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
