package observe

import (
	"slices"
	"strings"
	"time"
)

const (
	// maxPerTurn keeps a pasted handbook from flooding the store.
	maxPerTurn = 12
	// A turn of under shortTurn bytes is a remark, and one over longTurn a specification.
	shortTurn, longTurn = 120, 400
)

// DeclaredCue is the Cue of a rule that the person introduced with "Remember:" or the like.
const DeclaredCue = "declared"

// ObligationCue is the Cue of a statement with "should" or the like, and no sign that it holds beyond its task.
const ObligationCue = obligationMood

// statementReader finds the rules in turns, reusing its memory from one to the next.
type statementReader struct {
	now   time.Time
	found []Observation
	// recorded: somewhere in the turn, the person asks for a rule to be written down.
	recorded bool
	// earlier holds the classes of the sentences read so far.
	earlier class
	// tokens holds the sentence being read and ahead the one after it.
	tokens, ahead [maxTokens]token
	clauses       []clause
}

// read returns a turn's rules, valid until the next call, with only what the
// text decides filled in.
func (r *statementReader) read(turn string, now time.Time) []Observation {
	r.now, r.found, r.recorded, r.earlier = now, r.found[:0], false, 0
	plain := setting{size: len(turn)}
	list, items := plain, 0
	for line := range prose(turn) {
		// A lead-in reaches to the end of the list or paragraph under it.
		if items > 0 && line.opens && !line.bullet {
			list = plain
		}
		items++
		if in, leads := r.readLine(line.text, list); leads {
			list, items = in, 0
		}
	}
	if r.recorded && len(turn) <= longTurn {
		// "Put that in AGENTS.md" may come after the rule.
		for i := range r.found {
			r.found[i].Weak = false
		}
	}
	return r.found
}

// readLine reads one line. If the line leads into a list, it returns the
// setting for the items.
func (r *statementReader) readLine(line string, in setting) (items setting, leads bool) {
	z := newSentenceReader(line)
	for {
		s, ok := z.next(r.tokens[:])
		if !ok {
			return items, leads
		}
		here := settingOf(s.tokens, r.now, in)
		here.earlier, r.earlier = r.earlier, r.earlier|here.around
		n := declaration(s.tokens)
		if leads = s.at(len(s.tokens)-1).text == ":" && (n == 0 || n == len(s.tokens)); leads {
			items = here
			items.listed = n > 0 || announcesRules(s.tokens)
			here.introduces = true
		}
		switch {
		case n > 0 && !leads:
			r.readDeclared(&z, s, n, here)
		case len(s.tokens) < maxTokens:
			before := len(r.found)
			if r.readSentence(&z, s, here); before == len(r.found) && here.around&ruleWord != 0 {
				r.readRequest(line, s, here)
			}
			if before > 0 && before == len(r.found) && here.general && s.at(s.skip(0, fillerWord)).is(deicticWord|anaphorWord) {
				// "That goes for all my projects."
				r.found[before-1].General, r.found[before-1].Weak = true, false
			}
		}
	}
}

// readDeclared takes what follows "Remember:" as a rule, whatever its shape.
func (r *statementReader) readDeclared(z *sentenceReader, s sentence, leadIn int, in setting) {
	start := s.tokens[leadIn-1].end
	r.extend(z, &s, start, &in, func(next sentence) bool {
		first := next.tokens[0]
		return !first.is(sequenceWord|taskVerb) && declaration(next.tokens) == 0 || first.text == "do"
	})
	kind := Preference
	if r.clauses = clauses(r.clauses[:0], s.tokens[leadIn:], in); len(r.clauses) > 0 && r.clauses[0].mood != nil {
		kind = r.clauses[0].mood.kind
	}
	quote := z.line[start:s.end]
	quote = strings.TrimPrefix(quote, "** ") // The lead-in was in bold.
	if quote = strings.TrimSpace(quote); len(quote) > maxQuote {
		quote = quote[:max(0, strings.LastIndexByte(quote[:maxQuote], ' '))]
	}
	if !carriesMask(s.tokens[leadIn:]) {
		r.add(Observation{Kind: kind, Quote: quote, Cue: DeclaredCue}, in)
	}
}

// readRequest takes what the person asks to have written down as a rule.
func (r *statementReader) readRequest(line string, s sentence, in setting) {
	rule := requested(s.tokens)
	if rule == nil || in.introduces || carriesMask(rule) {
		return
	}
	if quote := balanced(line, rule[0].start, rule[len(rule)-1].end); len(quote) <= maxQuote {
		r.add(Observation{Kind: Preference, Quote: quote, Cue: "requested"}, in)
	}
}

// readSentence weighs each clause. A rule's quote takes in the clauses that finish it.
func (r *statementReader) readSentence(z *sentenceReader, s sentence, in setting) {
	if r.recorded = r.recorded || in.recorded; isQuestion(s) && !in.recorded {
		return
	}
	r.clauses = clauses(r.clauses[:0], s.tokens, in)
	if n := len(r.clauses); n > 0 {
		r.clauses[n-1].asked = asksAtEnd(s) && !in.recorded
	}
	for i := 0; i < len(r.clauses); i++ {
		c := &r.clauses[i]
		v := scoreClause(c, s.tokens[:c.from])
		if v.points < weakPoints {
			continue
		}
		first := i
		for i+1 < len(r.clauses) && finishes(&r.clauses[i+1], &r.clauses[i]) {
			i++
			if other := scoreClause(&r.clauses[i], s.tokens[:r.clauses[i].from]); other.points > v.points {
				v = other
			}
		}
		if first > 0 && opens(&r.clauses[first-1], c) {
			first--
		}
		last := &r.clauses[i]
		start, end := r.clauses[first].tokens[0].start, last.tokens[len(last.tokens)-1].end
		if i == len(r.clauses)-1 && !s.question {
			if first == i && c.mood != nil && isForbidden(c) {
				r.extend(z, &s, start, &in, isRemedy)
			}
			end = s.end
		}
		if quote := balanced(z.line, start, end); len(quote) <= maxQuote && !carriesMask(c.tokens) {
			r.add(Observation{Kind: kindOf(c), Quote: quote, Cue: v.cue, Weak: v.points < strongPoints}, in)
		}
	}
}

// extend moves the end of s over the following sentences that belong with it.
func (r *statementReader) extend(z *sentenceReader, s *sentence, start int, in *setting, belongs func(sentence) bool) {
	for {
		peek := *z
		next, ok := peek.next(r.ahead[:])
		if !ok || next.question || next.end-start > maxQuote || !belongs(next) {
			return
		}
		*z, *in, s.end = peek, settingOf(next.tokens, r.now, *in), next.end
	}
}

// add keeps an observation. Once the turn is full, a strong one displaces a weak one.
func (r *statementReader) add(o Observation, in setting) {
	if o.Quote == "" || slices.ContainsFunc(r.found, func(old Observation) bool { return old.Quote == o.Quote }) {
		return
	}
	if len(r.found) == maxPerTurn {
		weak := slices.IndexFunc(r.found, func(old Observation) bool { return old.Weak })
		if o.Weak || weak < 0 {
			return
		}
		r.found = slices.Delete(r.found, weak, weak+1)
	}
	o.General, o.Expires = in.general, in.expires
	r.found = append(r.found, o)
}
