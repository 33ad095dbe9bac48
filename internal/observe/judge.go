package observe

import "slices"

// judge returns a clause's points and its cue, given the tokens before it in
// the sentence. What can be no rule at all gets none.
func judge(c *clause, before tokens) (points int, name string) {
	switch {
	case c.mood == nil && !c.listed && !c.lasting && !c.has(standingWord), len(c.tokens) < 2:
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
	case c.at(0).text == "from now on" || c.at(0).text == "going forward":
		return strongPoints, "standing"
	}
	return 0, ""
}

// couldLast keeps out what cannot be read as a rule by itself, such as "never do
// that", and routine orders such as "run the tests", which people repeat more
// than any rule.
func couldLast(c *clause) bool {
	verb := c.verb
	switch {
	case !hasContent(c.tokens[verb:], "do", "doing"), c.recorded && c.head == c.main && c.at(verb).is(recordWord) && asksToRecord(c.tokens):
		return false
	case c.has(alwaysWord|standingWord) || c.listed || c.general || c.lasting || c.mood.kind == Retraction ||
		c.lead&remindWord != 0 && c.mood.name != "command":
		return true
	case c.at(c.head).is(modalWord) && oneOf(c.at(verb).text, "pass", "work", "fail", "see", "able", "fixed", "ready"):
		// An expected outcome, unless it is a gate: "lint must pass before you commit".
		return namesOccasion(c)
	case c.at(0).is(recurringWord):
		return true
	case !c.has(workWord|ruleWord|preferWord) && !coversCodebase(c) && !isUse(c.at(verb)) && !c.recorded &&
		(c.subject().classes()&personWord == 0 || !isForbidden(c) || !isGeneric(c)):
		return false
	case (c.head == c.main || c.mood.name == "command" || c.mood.name == "practice" && !isForbidden(c)) && !c.has(conductWord|occasionWord) &&
		!hasContent(c.tokens[verb+1:], "files", "file", "code", "changes", "edit", "modify", "change", "push", "new"):
		// "Don't edit any files" asks for a read-only turn.
		return false
	case c.mood.name == "command":
		return namesOccasion(c) || coversCodebase(c) || isManner(c)
	}
	return true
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

// finishes reports whether next completes the rule in c, as its other half.
func finishes(next, c *clause) bool {
	if next.mood == nil || next.lead&sequenceWord != 0 {
		return false
	}
	return c.mood != nil && isForbidden(c) && next.lead&joinWord == 0 || isForbidden(next) || next.has(contrastWord) ||
		next.head == next.main && !next.at(next.verb).is(taskVerb) && !next.has(deicticWord)
}

// opens reports whether before is the first half of the rule in c, as in "don't
// guess, always ask" or "rebase, don't merge".
func opens(before, c *clause) bool {
	return before.mood != nil && c.mood != nil && c.lead&(joinWord|sequenceWord) == 0 && !pointsAtHand(before) &&
		(isForbidden(before) || isForbidden(c) && !before.at(before.verb).is(taskVerb))
}

// isRemedy reports whether a sentence says what to do in place of a forbidden thing.
func isRemedy(s sentence) bool {
	const longest = 8
	verb := s.at(s.skip(0, fillerWord))
	return len(s.tokens) <= longest && s.classes()&(sequenceWord|deicticWord|alwaysWord) == 0 && verb.is(verbWord) &&
		(isUse(verb) || s.classes()&contrastWord != 0 || !verb.is(taskVerb) && s.classes()&anaphorWord != 0)
}

// carriesMask reports whether a clause says little more than what a masked credential is.
func carriesMask(ts tokens) bool {
	const enough = 4
	words := 0
	for _, t := range ts {
		if !t.is(functionWord | pauseForm | maskForm) {
			words++
		}
	}
	return ts.classes()&maskForm != 0 && ts.classes()&forbidWord == 0 && words < enough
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
	return s.question && !first.is(forbidWord|alwaysWord|standingWord)
}
