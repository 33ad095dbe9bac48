package observe

// judge returns a clause's points and its cue, given the tokens before it in
// the sentence. What can be no rule at all gets none.
func judge(c *clause, before tokens) (points int, name string) {
	switch {
	case before.classes()&reportWord != 0 && !c.recorded, len(c.tokens) < 2:
		return 0, ""
	case c.mood == nil:
		return judgeFact(c)
	}
	points, name = weigh(c)
	if points < strongPoints && !couldRecur(c) {
		return 0, ""
	}
	return points, name
}

// judgeFact admits a plain statement only where the person marked it as lasting.
func judgeFact(c *clause) (int, string) {
	switch {
	case c.at(c.main).is(askingWord|auxiliaryWord|anaphorWord|deicticWord|reasonWord) || c.has(iWord):
	case c.listed:
		return strongPoints, "listed"
	case c.lasting && c.has(auxiliaryWord|weWord) && !c.has(productWord) && !isNarrated(c):
		return strongPoints, "until"
	case c.at(0).text == "from now on" || c.at(0).text == "going forward":
		return strongPoints, "standing"
	}
	return 0, ""
}

// couldRecur keeps routine orders such as "run the tests" out of the weak
// observations: people repeat those more than any rule.
func couldRecur(c *clause) bool {
	if !c.has(workWord|alwaysWord) && !isUse(c.at(c.verb())) || c.verb() >= len(c.tokens)-1 || pointsAtHand(c) {
		return false
	}
	if c.mood.name == "command" {
		return c.has(alwaysWord|contrastWord) || namesOccasion(c) || c.at(c.main).is(ensureWord) && c.has(styleWord|conductWord)
	}
	return true
}

// finishes reports whether next completes the rule in c, as its other half.
func finishes(next, c *clause) bool {
	if next.mood == nil || next.lead&sequenceWord != 0 {
		return false
	}
	return c.mood != nil && isForbidden(c) && next.lead&joinWord == 0 || isForbidden(next) || next.has(contrastWord) ||
		next.head == next.main && !next.at(next.verb()).is(taskVerb) && !next.has(deicticWord)
}

// isForbiddenHalf reports whether before names what c replaces: "don't guess, always ask".
func isForbiddenHalf(before, c *clause) bool {
	return before.mood != nil && before.mood.name == "prohibition" && c.lead&(joinWord|sequenceWord) == 0 && !pointsAtHand(before)
}

// isRemedy reports whether a sentence says what to do in place of a forbidden thing.
func isRemedy(s sentence) bool {
	const longest = 8
	verb := s.at(s.skip(0, fillerWord))
	return len(s.tokens) <= longest && s.classes()&(sequenceWord|deicticWord|alwaysWord) == 0 && verb.is(verbWord) &&
		(isUse(verb) || s.classes()&contrastWord != 0 || !verb.is(taskVerb) && s.classes()&anaphorWord != 0)
}

// carriesMask reports whether a clause is little more than a masked credential.
func carriesMask(ts tokens) bool {
	return ts.classes()&maskForm != 0 && ts.classes()&(forbidWord|negativeWord) == 0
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
