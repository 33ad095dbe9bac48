package rules

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/observe"
)

// clearest returns the member that reads best as the rule, the earliest of equals.
// It must name the rule's own last day, or none.
func (g *group) clearest(expires string) (best *member) {
	const (
		// Words that a person comes back to are the ones they would recognize.
		favourite = 1.5
		// usualFit is that of a member which is in none of the rule's clusters.
		usualFit = 0.5
		perPoint = 0.05
	)
	type rated struct {
		first   *member
		clarity float64
	}
	seen, top := map[string]rated{}, -1.0
	for _, o := range g.members {
		if !slices.ContainsFunc(o.copies, func(c *observe.Observation) bool { return c.Expires == expires }) {
			continue
		}
		wording := strings.ToLower(strings.TrimRight(o.Quote, ".!"))
		known, repeated := seen[wording]
		if !repeated || known.first.Weak && !o.Weak {
			known = rated{o, clarity(o.Observation)}
			if len(g.clusters) > 0 {
				known.clarity *= math.Sqrt(cmp.Or(g.clusters[0].fit[o], usualFit))
				known.clarity *= 1 + float64(perPoint*float64(max(minPoints, min(maxPoints, o.points))))
			}
			seen[wording] = known
		}
		if repeated && len(g.members) > 2 {
			known.clarity *= favourite
		}
		if known.clarity > top {
			best, top = known.first, known.clarity
		}
	}
	return best
}

// clarity says how well a quote would serve an agent that never saw the
// conversation. A plain instruction scores 1.
func clarity(o *observe.Observation) float64 {
	var (
		words                                       int
		lasting, timed, points, personal, contrasts bool
		slips                                       bool
		previous                                    string
	)
	lower := strings.ToLower(o.Quote)
	for word := range strings.FieldsSeq(lower) {
		words++
		slips, previous = slips || disagree(previous, word), word
		switch strings.TrimRight(word, ".,;:!") {
		case "always", "never", "whenever", "ever", "prefer", "must":
			lasting = true
		case "when", "before", "after", "every", "each":
			timed = true
		case "this", "that", "these", "those", "here", "there", "it", "them", "above", "again", "now", "yet", "something", "etc":
			points = true
		case "i", "i'm", "im", "let's", "lets", "please", "pls", "maybe", "perhaps", "just", "stop", "told", "said":
			personal = true
		case "not", "instead", "rather":
			contrasts = true
		}
	}
	score := 1.0
	for _, trait := range [...]struct {
		has    bool
		factor float64
	}{
		{lasting || o.General, 1.3},
		{timed && o.Weak, 1.25},
		{contrasts, 1.05},
		{personal, 0.9},
		{points, 0.8},
		{o.Weak && leans(lower), 0.6},
		{o.Weak, 0.6},
		{o.Cue == reminderCue || o.Cue == suggestionCue, 0},
		{o.Cue == observe.DeclaredCue, 1.3},
		{o.Kind == observe.Retraction, 0.6},
		{words < 2, 0.3},
		{words < 3, 0.8},
		{words < 4 && o.Weak, 0.85},
		{slips, 0.5},
		{strings.Contains(o.Quote, "!!") || !strings.ContainsFunc(o.Quote, unicode.IsLower), 0.8},
		{isLeadIn(o.Quote) || breaksOff(lower), 0.4},
		// These two more often say how one piece of the product should behave.
		{strings.HasPrefix(lower, "if "), 0.8},
		{namesSymbol(o.Quote), 0.7},
		{strings.Contains(o.Quote, " #") || strings.Contains(o.Quote, "://"), 0.6},
	} {
		if trait.has {
			score *= trait.factor
		}
	}
	const comfortable = 14 // words
	return score / (1 + float64(max(0, words-comfortable))/30)
}

// leans is true of a quote in lower case that opens as "use that" or "it should" does, before it has named anything.
func leans(quote string) bool {
	first, rest, _ := strings.Cut(quote, " ")
	second, _, _ := strings.Cut(rest, " ")
	pointers := []string{"this", "that", "these", "those"}
	return first == "it" || slices.Contains(pointers, first) || first != "ensure" && slices.Contains(pointers, second)
}

// disagree finds a slip such as "a tests" or "a issue".
func disagree(article, word string) bool {
	return article == "a" && (strings.ContainsRune("aei", rune(word[0])) || len(word) > 3 && word[len(word)-1] == 's' && !strings.ContainsRune("aisu'", rune(word[len(word)-2])))
}

// isLeadIn is true of a quote that introduces something it does not hold.
func isLeadIn(quote string) bool {
	return strings.HasSuffix(quote, ":") || strings.HasSuffix(quote, " says")
}

// breaksOff is true of a quote in lower case that ends in mid-phrase.
func breaksOff(quote string) bool {
	last := quote[strings.LastIndexByte(quote, ' ')+1:]
	return slices.Contains([]string{"a", "an", "the", "my", "our", "your", "to", "of", "and", "or", "if"}, last)
}

// namesSymbol finds a word such as parseConfig, but not one such as TypeScript.
func namesSymbol(quote string) bool {
	for word := range strings.FieldsSeq(quote) {
		if 'a' <= word[0] && word[0] <= 'z' && len(word) > len("camelCase") && strings.ContainsFunc(word, unicode.IsUpper) {
			return true
		}
	}
	return false
}
