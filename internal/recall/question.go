package recall

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english"
)

// The words with which a person asks about their history, as opposed to what they ask about.
const (
	questionOpeners = "when where which what what's why how who did do does didn't was were is are has have had can could in find show remind"
	speakers        = "i we you me us i've we've ever agent claude codex copilot"
	// speechVerbs belong to the frame only after a speaker, as in "did I ask".
	speechVerbs = `ask say tell want mention discuss talk decide consider request suggest propose complain wonder
		notice report agree think explain remember recall`
	// historyNouns belong to the frame only before a stop word, so "which session cookie" keeps its subject.
	historyNouns = "session conversation chat time happen"
)

// subject returns a query without the opening words that only make it a question.
// "When did I ask for a dark theme?" is about a dark theme, but a sentence model
// finds it nearest to other questions.
func subject(query string) string {
	var words []english.Token
	scanner := english.NewScanner(query)
	for t, ok := scanner.Next(); ok; t, ok = scanner.Next() {
		words = append(words, t)
	}
	if len(words) == 0 || !isOneOf(words[0], questionOpeners) {
		return query
	}
	for i := 1; i < len(words) && !endsSentence(words[i]); i++ {
		switch word := words[i]; {
		case isStopWord(word) && !slices.Contains(english.Negations(), word.Text):
		case isOneOf(word, speechVerbs) && isOneOf(words[i-1], speakers):
		case isOneOf(word, speakers) && i+1 < len(words) && isOneOf(words[i+1], speechVerbs):
		case isOneOf(word, historyNouns) && i+1 < len(words) && isStopWord(words[i+1]):
		case !isOneOf(words[0], "find show remind") || i > 1:
			return strings.TrimRight(query[word.Start:], "? \n")
		default: // "find command" is about find
			return query
		}
	}
	return query
}

func endsSentence(t english.Token) bool { return t.Kind == english.Stop || t.Kind == english.Question }

func isStopWord(t english.Token) bool { return t.Kind == english.Word && english.IsStopWord(t.Text) }

// isOneOf reports whether a token is a form of one of the words.
func isOneOf(t english.Token, words string) bool {
	stem := english.Stem(t.Text)
	return t.Kind == english.Word && slices.ContainsFunc(strings.Fields(words), func(w string) bool { return english.Stem(w) == stem })
}
