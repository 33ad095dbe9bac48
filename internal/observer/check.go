package observer

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/redact"
)

// Discarded counts the findings that failed a check, by cause.
type Discarded struct {
	// Malformed ones lack a field, or quote too little to be read as a rule.
	Malformed int `json:"malformed"`
	// UnknownTurn ones name a turn that was not sent.
	UnknownTurn int `json:"unknown_turn"`
	// FromReply ones quote the agent.
	FromReply int `json:"from_reply"`
	// NotSaid ones quote words that are not in the turn.
	NotSaid int `json:"not_said"`
	// Credential ones have a quote or a key that the scanner flags.
	Credential int `json:"credential"`
}

// Total is the number of discarded findings.
func (d Discarded) Total() int {
	return d.Malformed + d.UnknownTurn + d.FromReply + d.NotSaid + d.Credential
}

// The limits on a finding's text. The least is in characters, the rest in bytes.
const (
	minQuote = 5
	maxQuote = 400
	maxDraft = 400
	maxKey   = 60
)

// exampleKey is the key in the task's example, which a weak model gives to every rule.
const exampleKey = "same-for-the-same-rule"

// checker turns what a model claims to have found in a batch into observations.
type checker struct {
	batch    batch
	known    []knownRule
	rejected rejectedQuotes
	scanner  *redact.Scanner
	model    string
	// phrases lists, for each phrase in the prompt, the sessions that it is from.
	phrases   map[string][]string
	discarded *Discarded
}

func newChecker(r *run, req *request) checker {
	c := checker{req.batch, req.known, r.rejected, r.ws.TurnScanner, r.Model, map[string][]string{}, &r.report.Discarded}
	index := func(text, session string) {
		for _, phrase := range phrases(text) {
			c.phrases[phrase] = append(c.phrases[phrase], session)
		}
	}
	for _, t := range c.batch {
		index(t.after+"\n"+t.sent, t.session())
	}
	for _, k := range c.known {
		index(k.text, k.textSession)
	}
	return c
}

// check returns the findings that hold, by turn. Only the scanner can fail it.
func (c checker) check(answer findAnswer) (map[*turn][]observe.Observation, error) {
	found := map[*turn][]observe.Observation{}
	for _, raw := range answer.Found {
		f, t := c.locate(raw)
		if t == nil {
			continue
		}
		texts := []string{f.Quote, redact.Clean(f.Key), redact.Clean(f.Rule)}
		masked, _, err := c.scanner.Redact(texts...)
		if err != nil {
			return nil, err
		}
		if masked[0] != texts[0] || masked[1] != texts[1] {
			c.discarded.Credential++
			continue
		}
		o := t.observation(f.Quote, keyOf(texts[1]), c.model)
		o.Weak = !f.Sure
		if o.Draft, err = c.draft(masked[2], o.Key, t); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found[t], func(other observe.Observation) bool { return other.ID == o.ID }) {
			found[t] = append(found[t], o)
		}
	}
	c.rekeyRejected(found)
	return found, nil
}

func (c checker) isKnown(key string) bool {
	return slices.ContainsFunc(c.known, func(k knownRule) bool { return k.key == key })
}

// locate returns a finding with the person's exact words as its quote, and its
// turn. It counts a finding that has none, and returns no turn for it.
func (c checker) locate(raw json.RawMessage) (finding, *turn) {
	f := parseFinding(raw)
	if !isLongEnough(f.Quote) {
		c.discarded.Malformed++
		return f, nil
	}
	n, err := strconv.Atoi(strings.TrimLeft(f.Turn, "tT"))
	if err != nil || n < 1 || n > len(c.batch) {
		c.discarded.UnknownTurn++
		return f, nil
	}
	t := c.batch[n-1]
	switch exact := findQuote(t.text, f.Quote); {
	case exact != "":
		f.Quote = head(exact, maxQuote)
		return f, t
	case findQuote(t.after, f.Quote) != "":
		c.discarded.FromReply++
	default:
		c.discarded.NotSaid++
	}
	return f, nil
}

func isLongEnough(quote string) bool {
	return utf8.RuneCountInString(strings.TrimSpace(quote)) >= minQuote && strings.ContainsFunc(quote, unicode.IsLetter)
}

// A model may copy an escape from the prompt and then escape it again.
var expansionUnescaper = strings.NewReplacer(`\u0040`, "@", `\u0024`, "$")

// findQuote returns the part of text that quote copies, or "". Only white space may differ.
func findQuote(text, quote string) string {
	if quote = strings.TrimSpace(quote); strings.Contains(text, quote) {
		return quote
	}
	if len(quote) > maxTurn {
		return ""
	}
	fields := strings.Fields(regexp.QuoteMeta(expansionUnescaper.Replace(quote)))
	pattern, err := regexp.Compile(strings.Join(fields, `[\s\p{Z}]+`))
	if err != nil {
		return ""
	}
	return pattern.FindString(text)
}

// keyOf spells a key in one way: lower-case words joined by hyphens.
func keyOf(text string) string {
	key := strings.Join(words(text), "-")
	if key == exampleKey {
		return ""
	}
	return strings.TrimSuffix(head(key, maxKey), "-")
}
