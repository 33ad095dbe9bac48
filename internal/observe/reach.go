package observe

import "slices"

func isUse(t *token) bool {
	return t.text == "use" || t.text == "using" || t.text == "uses" || t.text == "prefer"
}

func isForbidden(c *clause) bool {
	return c.tokens[c.main:c.verb].classes()&(forbidWord|negativeWord) != 0 || c.at(c.head).text == "stop"
}

// isStanding trusts "from now on" anywhere. "In general" and "in the future"
// also end ordinary phrases, and the latter opens roadmaps.
func isStanding(c *clause) bool {
	switch i := c.index(standingWord); c.at(i).text {
	case "usually", "normally", "typically", "generally", "tend to":
		return i <= c.verb && c.subject().classes()&(weWord|iWord) != 0
	case "in general", "for future reference", "next time":
		return i <= c.verb
	case "in the future", "in future", "for the future":
		ordered := c.mood != nil && c.subject().classes()&^(youWord|functionWord|alwaysWord|ensureWord|fillerWord) == 0
		return ordered && (i <= c.main || c.at(c.verb).is(mannerVerb) || isForbidden(c) && c.at(c.head).text != "avoid")
	}
	return true
}

// isUniversal looks for "always" in the verb group or at the very end, and not
// further in, where it describes something: "make the bar always visible".
func isUniversal(c *clause) bool {
	for i, t := range c.tokens {
		if t.is(alwaysWord) && (i >= c.main && i <= c.verb || i == len(c.tokens)-1 || c.at(i-1).is(pauseForm|personWord) ||
			t.text != "always" && t.text != "never" && t.text != "no matter what") {
			return t.text != "always" || !c.at(i-1).is(negativeWord)
		}
	}
	return false
}

// namesOccasion tells "when writing tests" and "before each release" from
// "when the page loads" and "after that".
func namesOccasion(c *clause) bool {
	for i, t := range c.tokens {
		next := c.at(i + 1)
		if !t.is(occasionWord) {
			if oneOf(t.text, "every", "each") && oneOf(next.text, "commit", "commit message", "pr", "pull request", "release", "change", "new", "session") ||
				t.text == "any" && i == 1 && c.main > 1 || t.is(everyWord) && i < c.main && oneOf(c.at(i-2).text, "start", "beginning", "end") {
				return true
			}
			continue
		}
		rest := c.tokens[i+1 : min(len(c.tokens), i+5)].classes()
		switch {
		case oneOf(t.text, "where appropriate", "where applicable", "as you go", "as we go") && c.at(c.verb).is(taskVerb):
			// "Fix them as you go" only spreads one job out.
		case t.is(recurringWord):
			if rest&(screenWord|productWord) == 0 || next.is(youWord|weWord) {
				return true
			}
		case i < c.main && next.is(youWord|weWord) && c.at(i+2).is(verbWord) && oneOf(c.at(i+3).text, "a", "an", "any", "new"),
			next.text == "i" && oneOf(c.at(i+2).text, "ask", "say", "tell", "explicitly", "approve"),
			t.text == "unless" && (rest&(personWord|conductWord) != 0 || next.is(pastForm) || oneOf(next.text, "explicitly", "absolutely")):
			return true
		case rest&(deicticWord|anaphorWord) != 0, oneOf(t.text, "once", "if", "unless", "except"):
		case oneOf(next.text, "every", "each", "any"), next.is(processWord) && t.text == "before",
			next.is(gerundForm|youWord|weWord) && !next.is(screenWord) && (i < c.main || !isErrand(c) || t.text == "before") && rest&workWord != 0 && rest&definiteWord == 0:
			return true
		}
	}
	return false
}

// isGeneric looks for a noun phrase with no definite determiner.
func isGeneric(c *clause) bool {
	definite := false
	for i, t := range c.tokens {
		switch {
		case t.is(everyWord) && (t.text == "any" && !c.at(i+1).is(functionWord) || t.text == "every" || t.text == "each"):
			return true
		case t.is(definiteWord | deicticWord | numberForm):
			definite = true
		case t.is(functionWord):
			definite = oneOf(t.text, "my", "some", "other")
		case t.is(pluralForm) && !definite && i != c.head:
			return true
		}
	}
	return false
}

// coversCodebase looks for "everywhere", "in this repo" and "for all tests". With
// an errand's verb they only size the job: "rename it everywhere".
func coversCodebase(c *clause) bool {
	if isErrand(c) {
		return false
	}
	for i, t := range c.tokens {
		switch before := c.at(i - 1).text; {
		case t.is(projectWord):
			// In "run the tests for this project" it only says where.
			if (before == "this" || before == "our") && (c.mood == nil || !c.mood.routine || i < c.main) {
				return true
			}
		case !t.is(everyWord):
		case !oneOf(t.text, "every", "each", "all", "any", "everything"):
			return true
		case oneOf(before, "for", "in", "to", "with", "across") || i == c.main:
			noun := c.tokens[i+1 : min(len(c.tokens), i+3)]
			if t.text == "everything" && before == "for" || !noun.at(0).is(functionWord) && noun.classes()&(workWord|ruleWord) != 0 {
				return true
			}
		}
	}
	return false
}

// isChoice recognises a named tool or style that is taken, or turned down.
func isChoice(c *clause) bool {
	use := slices.IndexFunc(c.tokens, func(t token) bool { return isUse(&t) })
	if use < 0 || c.at(use+1).is(functionWord|numberForm|quotedForm) {
		return false
	}
	const named = codeForm | toolWord | styleWord
	rejected := c.index(contrastWord)
	return isForbidden(c) || rejected >= 0 && c.at(rejected+1).text != "" && (c.at(use+1).is(named) || c.at(rejected+1).is(named))
}

// bindsKind recognises the subject of "migrations must be reversible".
func bindsKind(c *clause) bool {
	subject := c.subject().classes()
	return subject&(definiteWord|deicticWord|personWord) == 0 && subject&(workWord|ruleWord) != 0 && subject&(pluralForm|everyWord|styleWord) != 0
}

// urgesCare tells "make sure to sign tags" from "make sure the page loads".
func urgesCare(c *clause) bool {
	return c.at(c.main).is(ensureWord) && (c.at(c.main+1).text == "to" && isGeneric(c) || c.has(styleWord|conductWord))
}
