package observe

import (
	"slices"
	"strings"
)

// judge returns a clause's points and its cue, given the tokens before it in
// the sentence. What can be no rule at all gets none.
func judge(c *clause, before tokens) (points int, name string) {
	switch {
	case c.mood == nil && !c.listed && !c.lasting && !c.has(standingWord) && c.lead&remindWord == 0, len(c.tokens) < 2:
		return 0, ""
	case (before.classes()|c.tokens[:c.head].classes())&reportWord != 0 && !c.recorded:
		return 0, ""
	case c.mood == nil:
		return judgeFact(c)
	case !couldLast(c):
		return 0, ""
	}
	return weigh(c)
}

// judgeFact admits a plain statement only where the person marked it as lasting.
func judgeFact(c *clause) (int, string) {
	switch {
	case c.at(c.main).is(askingWord|auxiliaryWord|anaphorWord|deicticWord|reasonWord) || c.has(iWord):
	case c.listed:
		return strongPoints, "listed"
	case c.lasting && c.has(calendarWord) && c.has(auxiliaryWord|weWord) && !c.has(productWord) && !isNarrated(c):
		return strongPoints, "until"
	case c.lead&remindWord != 0 && c.has(toolWord|styleWord) && !isNarrated(c):
		return strongPoints, "reminder"
	case oneOf(c.at(0).text, "from now on", "going forward"), c.at(0).is(standingWord) && strings.HasSuffix(c.at(0).text, " is"):
		return strongPoints, "standing"
	}
	return 0, ""
}

// couldLast keeps out what cannot be read as a rule by itself, such as "never do
// that", and routine orders such as "run the tests", which people repeat more
// than any rule.
func couldLast(c *clause) bool {
	verb := c.at(c.verb)
	switch {
	case !hasContent(c.tokens[c.verb:], "do", "doing"):
		return false
	case c.recorded && c.head == c.main && verb.is(recordWord) && asksToRecord(c.tokens):
		return false // The request to write a rule down is not the rule.
	case saysItLasts(c):
		return true
	case c.at(c.head).is(modalWord) && oneOf(verb.text, "pass", "work", "fail", "see", "able", "fixed", "ready"):
		return namesOccasion(c) // An expected outcome, unless it is a gate: "lint must pass before you commit".
	case !concernsWork(c), lacksObject(c):
		return false
	case c.mood.name == orderMood:
		return namesOccasion(c) || coversCodebase(c) || isManner(c)
	}
	return true
}

func saysItLasts(c *clause) bool {
	return c.has(alwaysWord|standingWord) || c.at(0).is(recurringWord) || c.listed || c.general || c.lasting ||
		c.mood.kind == Retraction || c.lead&remindWord != 0 && c.mood.name != orderMood
}

func concernsWork(c *clause) bool {
	return c.has(workWord|ruleWord|preferWord) || c.recorded || isUse(c.at(c.verb)) || coversCodebase(c) ||
		isForbidden(c) && (namesOccasion(c) || c.subject().classes()&personWord != 0 && isGeneric(c))
}

// lacksObject recognises "don't commit" and "don't edit any files", which set the
// terms of one turn.
func lacksObject(c *clause) bool {
	bare := c.head == c.main || c.mood.name == orderMood || c.mood.name == practiceMood && !isForbidden(c)
	return bare && !c.has(conductWord|occasionWord) &&
		!hasContent(c.tokens[c.verb+1:], "files", "file", "code", "changes", "edit", "modify", "change", "push", "new")
}

// isManner reports whether a plain order says how to work rather than what to do.
func isManner(c *clause) bool {
	if c.at(c.main).is(ensureWord) {
		return c.has(styleWord|conductWord) || c.at(c.main+1).text == "to" && (isGeneric(c) || c.at(c.main).is(remindWord))
	}
	verb := c.at(c.verb)
	return !verb.is(taskVerb) && (c.has(contrastWord) || c.has(styleWord) && isGeneric(c) || verb.text == "be" && c.has(conductWord))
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

func isNarrated(c *clause) bool {
	for _, t := range c.tokens {
		if t.is(preferWord) {
			break // "I'd rather you didn't" is no story.
		}
		if t.is(auxiliaryWord) && t.is(pastForm) {
			return true
		}
	}
	return false
}

// isQuestion reports whether a sentence asks, rather than politely orders as
// "could you always sign commits?" does.
func isQuestion(s sentence) bool {
	i := s.skip(0, fillerWord|pauseForm)
	first, polite := s.at(i), s.tokens[:i].classes()&politeWord != 0
	if polite {
		return first.text != "stop" && !first.is(alwaysWord) && s.classes()&(standingWord|recurringWord) == 0
	}
	return first.is(askingWord) || s.question && !first.is(forbidWord|alwaysWord|standingWord)
}
