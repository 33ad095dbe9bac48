package observe

import (
	"hash/fnv"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/sluice/sluice/internal/english"
)

// Analysis is what the search for repetition needs to know of a turn. It
// depends on the text alone and holds none of it, so it can be cached.
type Analysis struct {
	// Clauses are those of the person's own prose, in order.
	Clauses []Clause
	// Prose is a hash of that prose. Turns that wrap different pastes in the same words share it.
	Prose uint64
	// Template is the Template of an observation of the turn.
	Template string
	// Procedure is set for a long turn that gives several orders. It is a hash
	// that leaves out spacing and numbers.
	Procedure uint64
}

// Role says what a clause does.
type Role uint8

// The roles of a clause.
const (
	// Asks is a question.
	Asks Role = iota
	// Remarks is a statement, a fragment, or a request that cannot be a rule.
	Remarks
	// Suggests proposes something ("should we add a test?") or brings up a common
	// fault. It adds to a rule that recurs, but restates none.
	Suggests
	// Reminds complains of what was done or left undone, as "you forgot the changelog" does.
	Reminds
	// Instructs tells the agent to do something, or not to.
	Instructs
)

// Clause is a stretch of a turn with one main verb.
type Clause struct {
	// Start and End are byte offsets in the turn.
	Start, End int
	Role       Role
	// Points says how much an instruction sounds like a rule. Ten would make it
	// one by itself. A chore keeps its points, though it only Remarks.
	Points int
	// Practice numbers, from one, the common practice that an instruction asks for.
	Practice int
	// Against says that it bans that practice.
	Against  bool
	Keywords []Keyword
}

const (
	// maxClauses bounds a turn's analysis. Of a longer turn, the start and the end are kept.
	maxClauses = 256
	// maxInstruction is the most tokens that an instruction can have.
	maxInstruction = 40
)

var analyzers = sync.Pool{New: func() any { return newKeywordReader() }}

// Analyze splits a turn into clauses, and finds the instructions among them. It
// is safe for concurrent use.
func Analyze(turn string) Analysis {
	reader := analyzers.Get().(*keywordReader)
	defer analyzers.Put(reader)
	var (
		a      Analysis
		buffer [maxTokens]token
		parsed []clause
		hash   = fnv.New64a()
	)
	for line := range prose(turn) {
		_, _ = hash.Write([]byte(line.text)) // A hash never fails.
		z := newSentenceReader(line.text)
		for s, ok := z.next(buffer[:]); ok; s, ok = z.next(buffer[:]) {
			in := settingOf(s.tokens, time.Time{}, setting{size: len(turn)})
			parsed = clauses(parsed[:0], s.tokens, in)
			for i := range parsed {
				c := &parsed[i]
				c.asked = i == len(parsed)-1 && asksAtEnd(s)
				c.introduces = i == len(parsed)-1 && s.at(len(s.tokens)-1).text == ":"
				if i > 0 && c.mood == nil && c.lead&joinWord != 0 && parsed[i-1].has(ensureWord) {
					// "Make sure" governs both halves of "make sure A is so, and B is so".
					c.mood = parsed[i-1].mood
				}
				if len(a.Clauses) == maxClauses {
					a.Clauses = slices.Delete(a.Clauses, maxClauses/2, 3*maxClauses/4)
				}
				if found := reader.clause(line, s, c); len(found.Keywords) > 0 {
					a.Clauses = append(a.Clauses, found)
				}
			}
		}
	}
	a.Prose, a.Template = hash.Sum64(), templateOf(turn)
	if a.Template != "" && isProcedure(turn) {
		hash.Reset()
		_, _ = hash.Write([]byte(strings.Map(keepLetter, turn)))
		a.Procedure = hash.Sum64()
	}
	return a
}

func keepLetter(r rune) rune {
	if unicode.IsLetter(r) {
		return r
	}
	return -1
}

// isProcedure reports whether orders open at least three, and half, of a turn's
// sentences. Headings and lists count, since a reused prompt is often a document.
func isProcedure(turn string) bool {
	const fewest, longest = 3, 16 << 10
	if len(turn) > longest {
		return false
	}
	var buffer [maxTokens]token
	orders, sentences := 0, 0
	for line := range strings.Lines(turn) {
		line, _ = cutBullet(strings.TrimSpace(line))
		if startsPrompt(line) && sentences > 0 || announcesPrompt(line) {
			return false
		}
		z := newSentenceReader(line)
		for s, ok := z.next(buffer[:]); ok; s, ok = z.next(buffer[:]) {
			sentences++
			if !isOutput(line) && slices.ContainsFunc(clauses(nil, s.tokens, setting{}), func(c clause) bool { return c.mood != nil && c.head-c.main < 2 && !c.has(iWord) }) {
				orders++
			}
		}
	}
	return orders >= fewest && 2*orders >= sentences
}

func (r *keywordReader) clause(line proseLine, s sentence, c *clause) Clause {
	start := c.tokens[0].start
	quote := balanced(line.text, start, c.tokens[len(c.tokens)-1].end)
	found := Clause{Start: line.start + start, End: line.start + start + len(quote)}
	if len(quote) > maxQuote {
		return found
	}
	if order, rest := findHint(c.tokens[c.main:]); rest > 0 && c.tokens[c.main+rest].start < start+len(quote) {
		found.Role, quote = readHint(order, quote[c.tokens[c.main+rest].start-start:])
	} else {
		found.Role = r.role(s, c)
	}
	found.Keywords = r.keywords(quote)
	if found.Role == Instructs && c.mood != nil {
		found.Points = c.mood.points + weigh(c, reachCues).points + weigh(c, ruleCues).points + weigh(c, taskCues).points
	}
	r.notePractice(&found, c)
	if found.Role >= Suggests && (found.Practice == 0 && isChore(found.Keywords) || !found.Against && isVague(c, found.Keywords)) {
		found.Role = Remarks
	}
	return found
}

// role is the test for an instruction: a clause in a mood that can carry a
// rule, or one that a polite opening or an object shows to start with a verb.
func (r *keywordReader) role(s sentence, c *clause) Role {
	first := c.at(c.main)
	switch {
	case c.asked || isQuestion(s) && !isPolite(s):
		return Asks
	case len(c.tokens) > maxInstruction, c.has(maskForm), c.has(fleetingWord) && !defers(c), c.lasting, c.introduces, slices.ContainsFunc(c.tokens, namesOnePlace):
		return Remarks
	case reportsSpeech(s.tokens[:c.from]) || reportsSpeech(c.tokens[:c.head]):
		return Remarks
	case c.mood == nil:
		if canBeOrder(first) && !first.is(nameForm|codeForm|quotedForm) && (c.lead&politeWord != 0 || oneOf(c.at(c.main+1).text, "the", "a", "an", "your") && !strings.HasSuffix(first.text, "ly") && !c.has(auxiliaryWord)) {
			return Instructs
		}
		return Remarks
	case c.mood.kind == Retraction, reportsFailure(c):
		return Remarks
	case (r.errands[c.at(c.verb).text] || isAboutTask(c)) && !isForbidden(c) && !c.has(alwaysWord|standingWord|recurringWord|styleWord):
		return Remarks
	}
	return Instructs
}

// defers recognises "don't commit yet", which is a rule if it has to be said in session after session.
func defers(c *clause) bool {
	return c.mood != nil && isForbidden(c) && c.at(c.index(fleetingWord)).text == "yet"
}

// isAboutTask recognises, whatever the verb, a question put as an order ("check
// how it sorts", "walk me through it") and a feature put as an ability ("I should be able to sort").
func isAboutTask(c *clause) bool {
	return c.at(c.verb+1).is(askingWord) || c.at(c.verb+1).text == "me" && c.at(c.verb+2).text == "through" || c.at(c.verb).text == "able"
}

// isVague recognises "confirm" and "validate them", which say nothing outside their conversation.
func isVague(c *clause, keywords []Keyword) bool {
	return len(c.tokens) == 1 || len(keywords) == 1 && !c.at(c.verb).is(functionWord) &&
		c.at(c.verb+1).is(anaphorWord|deicticWord) && !oneOf(c.at(c.verb+2).text, "yourself", "simple")
}

// namesOnePlace recognises a link to GitHub or a path on one machine, which ties a clause to one task.
func namesOnePlace(t token) bool {
	return t.is(nameForm|quotedForm) &&
		slices.ContainsFunc([]string{`:\`, "github.com/", "/users/", "/Users/", "/home/", "/tmp/"}, func(mark string) bool { return strings.Contains(t.text, mark) })
}

// reportsFailure recognises "build failed" and "lint is red", whose first word only looks like a verb.
func reportsFailure(c *clause) bool {
	next := c.at(c.verb + 1)
	return c.isIn(orderMood) && c.verb == c.main && c.at(c.verb).is(processWord) &&
		(strings.HasPrefix(next.text, "fail") || strings.HasPrefix(next.text, "succe") || c.at(c.verb+2).text == "failed" || next.is(pastForm) && c.at(c.verb+2).is(functionWord|pauseForm))
}

// isPolite reports whether a sentence opens as "could you" does, and so asks for an action.
func isPolite(s sentence) bool {
	return s.tokens[:s.skip(0, fillerWord|pauseForm)].classes()&politeWord != 0
}

// asksAtEnd reports whether a sentence's last clause is a question. A polite
// request or a reminder is none, and nor is an order that ends with a tag such as "ok?".
func asksAtEnd(s sentence) bool {
	last := s.at(len(s.tokens) - 1).text
	if english.EndsQuestion(last) {
		return true
	}
	polite := slices.ContainsFunc(s.tokens, func(t token) bool { return t.is(politeWord | remindWord) })
	return s.question && !polite && !oneOf(last, "ok", "okay", "please", "pls", "understood", "remember")
}
