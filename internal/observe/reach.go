package observe

import "slices"

func isUse(t token) bool {
	return t.text == "use" || t.text == "using" || t.text == "uses" || t.text == "prefer"
}

func isForbidden(c *clause) bool {
	return c.tokens[c.main:c.verb].classes()&(forbidWord|negativeWord) != 0 || c.at(c.head).text == "stop"
}

// isStanding trusts "from now on" anywhere. "In general" and "in the future"
// also end ordinary phrases, and the latter opens roadmaps.
func isStanding(c *clause) bool {
	i := c.index(standingWord)
	switch c.at(i).text {
	case "usually", "normally", "typically", "generally":
		return i <= c.verb && c.subject().classes()&weWord != 0
	case "in general", "for future reference":
		return i <= c.verb
	case "in the future", "in future", "for the future", "in future sessions":
		return i <= c.main && !c.has(weWord|iWord) && c.mood.name != obligationMood || i <= c.main && c.has(youWord) ||
			isForbidden(c) || c.at(c.main).is(ensureWord|mannerVerb)
	}
	return i >= 0
}

func isChoice(c *clause) bool {
	use := slices.IndexFunc(c.tokens, isUse)
	if use < 0 || c.at(use+1).is(functionWord|numberForm|quotedForm) {
		return false
	}
	const named = codeForm | nameForm | toolWord | styleWord
	rejected := c.index(contrastWord)
	return isForbidden(c) || rejected >= 0 && (c.at(use+1).is(named) || c.at(rejected+1).is(named))
}

func isErrand(c *clause) bool {
	return c.at(c.verb).is(taskVerb) && !c.has(alwaysWord|standingWord|recurringWord) && !isForbidden(c) &&
		(!namesOccasion(c) || c.main == 0 && c.at(c.verb+1).is(definiteWord) && !c.has(everyWord))
}

func isSingle(c *clause) bool {
	verb := c.verb
	if isForbidden(c) || c.has(alwaysWord|standingWord) || !c.at(verb).is(mannerVerb) && c.at(verb).text != "using" ||
		namesOccasion(c) || coversCodebase(c) {
		return false
	}
	for i := verb + 2; i < len(c.tokens) && isUse(c.tokens[verb]); i++ {
		if c.tokens[i].text == "to" && c.at(i+1).is(verbWord) {
			return true
		}
	}
	return oneOf(c.at(verb+1).text, "the", "a", "an", "some") && (c.at(verb).text != "keep" || verb+3 >= len(c.tokens))
}

// isUniversal looks for "always" in the verb group or at the very end, and not
// further in, where it describes something: "make the bar always visible".
func isUniversal(c *clause) bool {
	for i, t := range c.tokens {
		if t.is(alwaysWord) && (i >= c.main && i <= c.verb || i == len(c.tokens)-1 || len(t.text) > len("always") && t.text != "no matter what" ||
			t.text == "ever" || c.at(i-1).is(pauseForm|personWord)) {
			return true
		}
	}
	return false
}

// namesOccasion tells "when writing tests" and "before each release" from
// "when the page loads" and "after that".
func namesOccasion(c *clause) bool {
	if c.main > 0 && c.at(0).text == "for" && c.at(1).text == "any" {
		return true
	}
	for i, t := range c.tokens {
		next := c.at(i + 1)
		if !t.is(occasionWord) {
			if namesFutureWork(c.at(i-1), t, next) {
				return true
			}
			continue
		}
		end := min(len(c.tokens), i+5)
		if i < c.main {
			end = min(end, c.main)
		}
		rest := c.tokens[i+1 : end].classes()
		switch {
		case t.is(recurringWord), oneOf(next.text, "every", "each", "any") && t.text != "if" && t.text != "unless":
			return true
		case next.text == "i" && oneOf(c.at(i+2).text, "ask", "say", "tell", "explicitly", "approve"):
			return true
		case rest&(deicticWord|anaphorWord) != 0, t.text == "once":
		case t.text == "unless" && (rest&(personWord|conductWord) != 0 || next.is(pastForm) || next.text == "explicitly" || next.text == "absolutely"):
			return true
		case next.is(youWord) && oneOf(c.at(i+2).text, "change", "modify", "touch", "edit"):
			return true
		case t.text == "if", t.text == "unless", t.text == "except":
		case next.is(gerundForm) && (t.text != "after" && t.text != "while" || rest&definiteWord == 0) && rest&workWord != 0:
			return true
		case next.is(youWord|weWord) && rest&definiteWord == 0 && (c.at(i+2).is(verbWord) || c.at(i+3).is(gerundForm)) && (next.is(youWord) || rest&workWord != 0 || c.recorded), next.is(craftWord) && t.text == "before":
			return true
		}
	}
	return false
}

// namesFutureWork recognises "every commit", "for new files" and "all future tests".
func namesFutureWork(before, t, noun token) bool {
	switch t.text {
	case "every", "each":
		return oneOf(noun.text, "commit", "commit message", "pr", "pull request", "release", "change", "new", "session")
	case "new", "future":
		return noun.is(workWord) && (noun.is(pluralForm) || noun.text == "code") && oneOf(before.text, "", "for", "in", "to", "all", "any")
	}
	return false
}

// isGeneric looks for a noun phrase with no definite determiner.
func isGeneric(c *clause) bool {
	definite := false
	for i, t := range c.tokens {
		switch {
		case t.text == "any" && !c.at(i+1).is(functionWord), t.text == "every", t.text == "each":
			return true
		case t.is(definiteWord | deicticWord | numberForm), oneOf(t.text, "my", "some", "few", "other"):
			definite = true
		case t.is(functionWord):
			definite = false
		case t.is(pluralForm) && !definite && i != c.head:
			return true
		}
	}
	return false
}

// coversCodebase looks for "everywhere", "in this repo" and "for all tests". With
// an errand's verb they only size the job: "rename it everywhere".
func coversCodebase(c *clause) bool {
	if c.at(c.verb).is(taskVerb) && !isForbidden(c) && c.mood.name == orderMood {
		return false
	}
	for i, t := range c.tokens {
		before := c.at(i - 1).text
		switch {
		case !t.is(everyWord | projectWord):
		case t.text == "throughout" && c.at(i+1).is(definiteWord) && !c.at(i+2).is(projectWord|craftWord):
		case t.is(everyWord) && !oneOf(t.text, "every", "each", "all", "any", "everything"):
			return true
		case t.is(projectWord):
			if before == "this" || before == "our" {
				return true
			}
		case oneOf(before, "for", "in", "to", "with", "across") || i == c.main:
			noun := c.tokens[i+1 : min(len(c.tokens), i+3)]
			if t.text == "everything" && before == "for" || !noun.at(0).is(functionWord) && noun.classes()&(workWord|ruleWord) != 0 {
				return true
			}
		}
	}
	return false
}

// pointsAtHand looks for "this" and "here", and for an "it" with nothing in the
// clause to refer to.
func pointsAtHand(c *clause) bool {
	noun := c.explained
	for i, t := range c.tokens {
		next := c.at(i + 1)
		switch {
		case t.text == "here" && c.mood.kind == Decision, t.is(deicticWord) && next.is(projectWord):
		case t.text == "that" && (noun && !c.at(i-1).is(functionWord) || c.at(i-1).is(ensureWord)):
			// A relative pronoun or a conjunction.
		case t.is(deicticWord), t.is(anaphorWord) && !noun && next.text != "yourself":
			return true
		case !t.is(functionWord) && i != c.verb:
			noun = true
		}
	}
	return c.introduces
}

// describesProduct compares the words for what software does with those for how
// it is made.
func describesProduct(c *clause) bool {
	if !c.has(productWord) || c.at(c.verb).text == "use" && isChoice(c) {
		return false
	}
	balance := 0
	for i, t := range c.tokens {
		switch {
		case t.is(styleWord | toolWord | conductWord):
			balance -= 2
		case t.is(productWord) && (i == c.verb || i < c.head):
			balance += 3
		case t.is(productWord):
			balance += 2
		case t.is(craftWord):
			balance -= 2
		}
	}
	return balance > 0
}

func isParticular(c *clause) bool {
	if coversCodebase(c) || isChoice(c) {
		return false
	}
	if subject := c.subject(); c.at(c.head).is(modalWord) && subject.classes()&(personWord|everyWord) == 0 {
		if subject.classes()&pluralForm == 0 && subject.classes()&workWord == 0 || subject[0].is(definiteWord|codeForm) {
			return true
		}
	}
	if c.has(alwaysWord|standingWord|toolWord|styleWord) || c.lasting || c.mood.kind == Decision || namesOccasion(c) {
		return false
	}
	for i, t := range c.tokens {
		limit := oneOf(c.at(i-1).text, "under", "than", "most", "max")
		if t.is(nameForm|quotedForm) && !isUse(c.at(i-1)) && !c.at(i-1).is(contrastWord) || t.is(numberForm) && !limit {
			return true
		}
	}
	return false
}
