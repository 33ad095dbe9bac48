package observe

import "slices"

// longClause is more words than a rule usually takes.
const longClause = 22

// taskCues show that a clause is about the work at hand, or about the product.
var taskCues = []cue{
	{
		name: "fleeting", points: -12, words: fleetingWord, example: "skip the linter for now",
		reason: "The person limits it to the present.",
		test:   func(c *clause) bool { return c.expires == "" },
	},
	{
		name: "outcome", points: -10, words: modalWord | ensureWord, test: expectsOutcome, example: "all tests should pass",
		reason: "It says when this task is done.",
	},
	{
		name: "hands-off", points: -4, test: fencesTask, example: "don't change the parser",
		reason: "\"Don't change X\" marks the edge of one task.",
	},
	{
		name: "introduces", points: -5, example: "use these names:",
		reason: "Its point is in the lines that follow.",
		test:   func(c *clause) bool { return c.introduces },
	},
	{
		name: "narrated", points: -3, words: pastForm, test: isNarrated, example: "don't use what we had",
		reason: "The past tense ties it to an event.",
	},
	{
		name: "own-chore", points: -3, words: iWord, example: "i have to write docs",
		reason: "What the person must do binds no agent.",
		test:   func(c *clause) bool { return c.isIn(obligationMood) && c.subject().classes()&iWord != 0 },
	},
	{
		name: "purpose", points: -3, test: hasPurpose, example: "use the debugger to find the leak",
		reason: "A means to one end is dropped once the end is reached.",
	},
	{
		name: "rambling", points: -3, reason: "Rules are short; detail belongs to a task.",
		example: "keep the totals for each region in a sheet of their own with one line for each month of the year for sales to use at the review",
		test:    func(c *clause) bool { return len(c.tokens) > longClause },
	},
	{
		name: "deictic", points: -3, words: deicticWord | anaphorWord, test: pointsAtHand, example: "don't export this",
		reason: "It points at something in this conversation.",
	},
	{
		name: "actor", points: -3, words: screenWord | productWord, example: "users should never wait",
		reason: "It binds a part of the product, or the people who use it.",
		test:   func(c *clause) bool { return c.head > c.main && c.at(c.head-1).is(screenWord|productWord) },
	},
	{
		name: "screen", points: -1, words: screenWord, example: "always show the sidebar",
		reason: "It says how the product should look, which is a task.",
		test:   func(c *clause) bool { return c.tokens[c.main:].classes()&screenWord != 0 },
	},
	{
		name: "event", points: -2, words: occasionWord, test: awaitsEvent, example: "if none is given, keep the first",
		reason: "A condition on something other than the work branches the program.",
	},
	{
		name: "errand", points: -1, test: isErrand, example: "add tests before merging",
		reason: "The verb orders one piece of work.",
	},
	{
		name: "interface", points: -1, example: "The button is off. Use rems.",
		reason: "The turn is about what the product shows.",
		test:   func(c *clause) bool { return (c.around|c.earlier)&screenWord != 0 },
	},
	{
		name: "behaviour", points: -1, example: "Uploads hang. Use streams.",
		reason: "The turn is about what the product does.",
		test:   func(c *clause) bool { return (c.around|c.earlier)&productWord != 0 },
	},
	{
		name: "thing", points: -1, words: modalWord, example: "the robot must never stall",
		reason: "It binds neither a person nor a kind of work.",
		test: func(c *clause) bool {
			return c.isIn(obligationMood) && c.subject().classes()&personWord == 0 && !bindsKind(c)
		},
	},
	{
		name: "definite", points: -1, words: definiteWord, example: "use the fixture",
		reason: "\"The\" picks out one thing.",
	},
	{
		name: "singled-out", points: -1, words: definiteWord, example: "the robot must never stall",
		reason: "Its subject is one thing at hand.",
		test:   func(c *clause) bool { return c.at(c.main).is(definiteWord) },
	},
	{
		name: "declined", points: -2, example: "don't open a PR",
		reason: "\"Don't\" with one object turns down one step.",
		test: func(c *clause) bool {
			return (c.at(c.head).is(forbidWord) || c.at(c.head).text == "use") && !c.has(alwaysWord|guardedWord) && oneOf(c.at(c.verb+1).text, "a", "an", "any")
		},
	},
	{
		name: "particular", points: -2, words: nameForm | quotedForm | numberForm, example: "use parse_v2",
		reason: "It cites a symbol, a path, a string or a number.",
	},
	{
		name: "relative", points: -2, test: comparesToHand, example: "use existing helpers",
		reason: "\"Same\", \"existing\" and \"other\" lean on what is in view.",
	},
	{
		name: "proposed", points: -1, words: weWord, example: "let's use sqlite",
		reason: "\"Let's\" and \"we need to\" usually open a task.",
		test: func(c *clause) bool {
			return c.at(c.main).text == "let's" || c.at(c.head).text == "need to" && !isForbidden(c)
		},
	},
	{
		name: "waived", points: -3, example: "no need to rebuild",
		reason: "Letting the agent off is less than forbidding.",
		test:   func(c *clause) bool { return c.has(waiveWord) || c.at(c.head).text == "need" },
	},
	{
		name: "redirected", points: -2, example: "don't add tests, just commit",
		reason: "\"Don't X, just Y\" cuts the work at hand short.",
		test: func(c *clause) bool {
			return c.around&merelyWord != 0 && c.at(c.head).is(forbidWord) && !c.has(alwaysWord) && !c.at(c.head+1).is(merelyWord)
		},
	},
	{
		name: "optional", points: -3, words: occasionWord, test: leavesChoice, example: "use redis if you want",
		reason: "What the agent may do or leave undone is no rule.",
	},
	{
		name: "hedged", points: -1, example: "maybe use a lockfile",
		reason: "The person is still thinking, or asks a favour.",
		test:   func(c *clause) bool { return (c.all|c.lead)&(hedgeWord|politeWord) != 0 },
	},
	{
		name: "buried", points: -2, example: "keep functions short",
		reason: "Long turns are mostly specifications of one task.",
		test:   func(c *clause) bool { return c.size > longTurn },
	},
}

// isErrand knows that in "tests go in spec/" the verb orders nothing.
func isErrand(c *clause) bool {
	if c.isIn(obligationMood) && c.subject().classes()&personWord == 0 {
		return false
	}
	return c.at(c.verb).is(taskVerb) && !c.has(alwaysWord|standingWord|recurringWord) && !isForbidden(c)
}

// expectsOutcome spares a gate, such as "lint must pass before you commit".
func expectsOutcome(c *clause) bool {
	verb := c.at(c.verb)
	if c.at(c.main).is(ensureWord) {
		verb = c.at(len(c.tokens) - 1)
	}
	return oneOf(verb.text, "pass", "passes", "passing", "work", "works", "working", "fail", "see", "able", "fixed", "ready") &&
		(verb.text == "see" || !c.has(alwaysWord)) && !namesOccasion(c)
}

func fencesTask(c *clause) bool {
	return !c.has(alwaysWord|guardedWord) && isForbidden(c) &&
		oneOf(c.at(c.verb).text, "change", "modify", "touch", "edit", "alter", "remove", "break", "implement", "fix", "overwrite", "start", "begin", "lose", "revert")
}

func leavesChoice(c *clause) bool {
	n := len(c.tokens)
	return c.at(n-3).text == "if" && c.at(n-1).is(wishWord) || c.at(n-2).text == "if" && oneOf(c.at(n-1).text, "needed", "necessary", "required")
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

func hasPurpose(c *clause) bool {
	for i := c.verb + 2; i < len(c.tokens); i++ {
		if c.tokens[i].text == "to" && c.at(i+1).is(verbWord) {
			return !isForbidden(c)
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
		case t.text == "here" && c.isIn(practiceMood), t.is(deicticWord) && next.is(projectWord):
		case t.text == "that" && (noun && !c.at(i-1).is(functionWord) || c.at(i-1).is(ensureWord|preferWord)):
			// A relative pronoun or a conjunction.
		case t.is(deicticWord), t.is(anaphorWord) && !noun && next.text != "yourself":
			return true
		case !t.is(functionWord) && i != c.verb:
			noun = true
		}
	}
	return false
}

func awaitsEvent(c *clause) bool {
	return !c.at(c.index(occasionWord)+1).is(youWord|weWord|gerundForm) && !namesOccasion(c)
}

func comparesToHand(c *clause) bool {
	return slices.ContainsFunc(c.tokens[:len(c.tokens)-1], func(t token) bool {
		return oneOf(t.text, "existing", "same", "current", "other", "previous", "old", "original", "last")
	})
}
