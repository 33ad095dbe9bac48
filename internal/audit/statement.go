package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sluice/sluice/internal/english"
)

// maxStatement is the length in bytes past which a sentence is no single instruction.
const maxStatement = 500

// statement is a sentence that can be compared with another.
type statement struct {
	sentence
	doc *document
	// says is the text as an instruction that stands alone.
	says string
}

func statements(docs []*document) []statement {
	var all []statement
	for _, d := range docs {
		if d.role == skillFile {
			continue
		}
		for _, s := range d.sentences {
			if s.isComparable() {
				all = append(all, statement{s, d, s.standalone()})
			}
		}
	}
	return all
}

// isComparable is false for a table's row and a list's lead, which mean little without
// what is next to them, and for the parts of a decision that recall what held before it.
func (s sentence) isComparable() bool {
	return len(s.text) <= maxStatement && !strings.HasSuffix(s.text, ":") && !strings.HasSuffix(s.text, "：") &&
		!slices.ContainsFunc([]string{"|", "Context:", "Supersedes:"}, func(opening string) bool { return strings.HasPrefix(s.text, opening) })
}

// standalone adds the negation that an item takes from its list, as in a list
// under "Never:" or an item marked with a cross.
func (s sentence) standalone() string {
	says := strings.TrimLeftFunc(s.text, func(r rune) bool { return unicode.In(r, unicode.So, unicode.Mn, unicode.Space) })
	crossed := strings.ContainsAny(s.text[:len(s.text)-len(says)], "❌🚫⛔✗✘")
	for _, label := range []string{"[ ] ", "[x] ", "Decision: "} {
		says = strings.TrimPrefix(says, label)
	}
	if (crossed || s.listed && bansItems(s.introduction())) && !hasWord(says, banWords) {
		return "Never " + says
	}
	return says
}

// introduction is the lead of the sentence's list or, with none, its heading.
func (s sentence) introduction() string {
	if s.lead != "" || len(s.headings) == 0 {
		return s.lead
	}
	return s.headings[len(s.headings)-1]
}

var (
	banWords = strings.Fields(`not no never don't dont don'ts donts avoid forbidden prohibited banned disallowed bad wrong`)
	// banLabel has a word for what is banned, or a ban with no object of its own.
	banLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(forbidden|prohibited|banned|disallowed|bad|wrong|anti.?patterns?)\b|` +
			`\b(not|no|never|don.?t(.?s)?|avoid)( (to|do|use|ever|these|this|the|following|things|patterns|allowed|rules|list))*[^\pL]*($|\()`)
	})
)

// bansItems reports whether a list with this introduction names what not to do.
// "Do's and don'ts" introduces both kinds, and "No raw SQL" is a rule that its items explain.
func bansItems(introduction string) bool {
	const longestLabel = 6
	return len(strings.Fields(introduction)) <= longestLabel && banLabel().MatchString(introduction) &&
		!hasWord(introduction, []string{"and", "or", "vs", "if", "when"}) && !strings.ContainsAny(introduction, "/&,")
}

// countWords returns how many of the words of text are among words.
func countWords(text string, words []string) int {
	n := 0
	for word := range english.Words(text) {
		if slices.Contains(words, word) {
			n++
		}
	}
	return n
}

func hasWord(text string, words []string) bool { return countWords(text, words) > 0 }
