package observe

// This file holds the tests that the longer cues make.

func isUse(t token) bool {
	return t.text == "use" || t.text == "using" || t.text == "uses" || t.text == "prefer"
}

func isForbidden(c *clause) bool {
	return c.tokens[c.main:c.verb()].classes()&(forbidWord|negativeWord) != 0 || c.at(c.head).text == "stop"
}

// isUniversal looks for "always" in the verb group or at the very end, and not
// further in, where it describes something: "make the bar always visible".
func isUniversal(c *clause) bool {
	for i, t := range c.tokens {
		if t.is(alwaysWord) && (i >= c.main && i <= c.verb() || i == len(c.tokens)-1 || len(t.text) > len("always") ||
			t.text == "ever" || c.at(i-1).is(pauseForm|personWord)) {
			return true
		}
	}
	return false
}

// namesOccasion tells "when writing tests" and "before each release" from
// "when the page loads" and "after that".
func namesOccasion(c *clause) bool {
	for i, t := range c.tokens {
		if !t.is(occasionWord) {
			continue
		}
		next := c.at(i + 1)
		rest := c.tokens[i+1 : min(len(c.tokens), i+5)].classes()
		switch {
		case t.is(recurringWord), next.is(everyWord) && next.text != "all":
			return true
		case rest&(deicticWord|anaphorWord) != 0, t.text == "once":
		case t.text == "unless" && (rest&(personWord|conductWord) != 0 || next.is(pastForm) || next.text == "explicitly" || next.text == "absolutely"):
			return true
		case t.text == "if", t.text == "unless":
		case next.is(gerundForm) && (t.text != "after" && t.text != "while" || rest&definiteWord == 0) && rest&workWord != 0:
			return true
		case next.text == "you" && rest&workWord != 0, next.is(craftWord) && t.text == "before":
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
		case t.text == "any", t.text == "every", t.text == "each":
			return true
		case t.is(definiteWord | deicticWord | numberForm), t.text == "my", t.text == "some", t.text == "other":
			definite = true
		case t.is(functionWord):
			definite = false
		case t.is(pluralForm) && !definite && i != c.head:
			return true
		}
	}
	return false
}

func coversCodebase(c *clause) bool {
	for i, t := range c.tokens {
		switch {
		case t.text == "everywhere", t.text == "anywhere", t.text == "throughout", t.text == "consistently", t.text == "exclusively":
			return true
		case t.is(projectWord) && (c.at(i-1).text == "this" || c.at(i-1).text == "our"):
			return true
		case t.is(everyWord) && (c.at(i-1).text == "for" || c.at(i-1).text == "in" || c.at(i-1).text == "to" || i == c.main) && !c.at(i+1).is(functionWord):
			return true
		}
	}
	return false
}

// pointsAtHand looks for "this" and "here", and for an "it" with nothing in the
// clause to refer to.
func pointsAtHand(c *clause) bool {
	noun := false
	for i, t := range c.tokens {
		next := c.at(i + 1)
		switch {
		case t.text == "here" && c.mood.kind == Decision, t.is(deicticWord) && next.is(projectWord):
		case t.text == "that" && (noun && !c.at(i-1).is(functionWord) || c.at(i-1).is(ensureWord)):
			// A relative pronoun or a conjunction.
		case t.is(deicticWord), t.is(anaphorWord) && !noun && next.text != "yourself":
			return true
		case !t.is(functionWord) && i != c.verb():
			noun = true
		}
	}
	return false
}

// describesProduct compares the words for what software does with those for how
// it is made.
func describesProduct(c *clause) bool {
	if !c.has(productWord) {
		return false
	}
	balance := 0
	for i, t := range c.tokens {
		switch {
		case t.is(styleWord | toolWord | conductWord):
			balance -= 2
		case t.is(productWord) && (i == c.verb() || i < c.head):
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
	if subject := c.subject(); c.at(c.head).is(modalWord) && subject.classes()&(personWord|everyWord) == 0 {
		if subject.classes()&pluralForm == 0 && subject.classes()&workWord == 0 || subject[0].is(definiteWord|codeForm) {
			return true
		}
	}
	return c.has(nameForm|numberForm|quotedForm) && !c.has(alwaysWord|standingWord|toolWord|styleWord) && !c.lasting && !isUse(c.at(c.verb()))
}
