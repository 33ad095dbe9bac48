package observe

import (
	"cmp"
	"slices"
)

// score is a clause's points, and the name of the cue that gives it the most
// reach or, failing that, of its mood.
type score struct {
	points int
	cue    string
}

// weigh adds up the cues that hold, and names the first.
func weigh(c *clause, cues []cue) (v score) {
	for i := range cues {
		if q := &cues[i]; q.holds(c) {
			v.points, v.cue = v.points+q.points, cmp.Or(v.cue, q.name)
		}
	}
	return v
}

// scoreClause weighs a clause, given the tokens before it in the sentence. The points
// of one that falls short of weakPoints are not exact.
func scoreClause(c *clause, before tokens) (v score) {
	if !couldBeRule(c, before) {
		return v
	}
	v = weigh(c, reachCues)
	if c.mood != nil {
		// People repeat "run the tests" more than any rule, so no subject is enough.
		if v.points == 0 && (c.mood.routine && !c.at(c.verb).is(mannerVerb) || isErrand(c)) {
			return v
		}
		v.points, v.cue = v.points+c.mood.points, cmp.Or(v.cue, c.mood.name)
	}
	if v.points += weigh(c, ruleCues).points; v.points >= weakPoints {
		v.points += weigh(c, taskCues).points
	}
	return v
}

// couldBeRule keeps out what no points can make a rule: others' words, and
// words that say nothing by themselves, such as "never do that".
func couldBeRule(c *clause, before tokens) bool {
	switch {
	case c.mood == nil && !isMarkedFact(c), len(c.tokens) < 2, c.asked:
		return false
	case c.recorded:
		// The request to write a rule down is not the rule.
		if c.head == c.main && c.at(c.verb).is(recordWord) && asksToRecord(c.tokens) {
			return false
		}
	case reportsSpeech(before) || reportsSpeech(c.tokens[:c.head]):
		return false
	}
	return (hasContent(c.tokens[c.verb:], "do", "doing") || condemns(c)) && !isBare(c)
}

// condemns recognises "singletons are banned". Programs say "X is not allowed" too often.
func condemns(c *clause) bool {
	verdict := c.at(c.index(verdictWord)).text
	return !oneOf(verdict, "", "allowed", "forbidden", "prohibited", "not permitted") && hasContent(c.subject())
}

// reportsSpeech spares "when I say…", whose words are the person's own.
func reportsSpeech(ts tokens) bool {
	for i := range ts {
		if ts[i].is(reportWord) && (!ts.at(i-1).is(iWord) || !ts.at(i-2).is(occasionWord)) {
			return true
		}
	}
	return false
}

// isMarkedFact reports whether the person marked a plain statement as one to keep.
func isMarkedFact(c *clause) bool {
	marked := c.listed || c.lasting && c.has(auxiliaryWord|weWord) || c.lead&remindWord != 0 || c.dictated ||
		c.at(0).is(standingWord) && !oneOf(c.at(0).text, "in general", "generally", "usually", "normally", "typically", "tend to", "next time")
	return marked && !c.at(c.main).is(askingWord|auxiliaryWord|anaphorWord|deicticWord|reasonWord) &&
		(!c.has(iWord) || c.at(0).text == "from now on" || c.lead&remindWord != 0 && c.has(workWord) && !c.has(pastForm))
}

// isBare recognises "don't commit" and "don't edit any files", which set the
// terms of one turn.
func isBare(c *clause) bool {
	return c.at(c.verb).is(verbWord|mentalVerb) && (c.subject().classes()&(iWord|weWord) != 0 || c.head == c.main || c.isIn(orderMood)) &&
		!c.has(conductWord|styleWord|toolWord|occasionWord|alwaysWord|standingWord|retractWord|calendarWord) &&
		!hasContent(c.tokens[c.verb+1:], "files", "file", "code", "changes", "commands", "edit", "modify", "change", "write", "run", "push", "new")
}

// hasContent reports whether there is a word other than function words and those given.
func hasContent(ts tokens, but ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return !t.is(functionWord|pauseForm) && !oneOf(t.text, but...) })
}

func kindOf(c *clause) Kind {
	switch {
	case c.mood == nil:
		return Decision
	case c.mood.kind != Retraction && (c.lead&negativeWord != 0 || c.at(c.head).text == "stop"):
		return Correction
	}
	return c.mood.kind
}

// isQuestion reports whether a sentence asks, rather than politely orders as
// "could you always sign commits?" does.
func isQuestion(s sentence) bool {
	i := s.skip(0, fillerWord|pauseForm)
	first := s.at(i)
	if isPolite(s) {
		return first.text != "stop" && (first.text != "not" || s.at(i-1).text == "can we") && !first.is(alwaysWord|forbidWord) && s.classes()&(standingWord|recurringWord) == 0
	}
	return first.is(askingWord|modalWord) || s.question && (first.is(auxiliaryWord|occasionWord) || first.text == "do")
}
