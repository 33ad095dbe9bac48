package observe

// A clause's points are its mood's plus those of every cue that holds. See
// docs/stated-rules.md.
const (
	// weakPoints is enough for a rule that another session repeats.
	weakPoints = 8
	// strongPoints is enough for a rule that was said once.
	strongPoints = 10
)

// cue is one feature that counts for or against a clause's being a rule.
type cue struct {
	name   string
	reason string
	points int
	// The cue holds if the clause has one of the words and passes the test.
	// Either may be left out.
	words class
	test  func(*clause) bool
	// example is a turn whose last sentence the cue holds of.
	example string
}

func (q *cue) holds(c *clause) bool {
	return (q.words == 0 || c.has(q.words)) && (q.test == nil || q.test(c))
}

// reachCues show that a clause applies beyond the current task.
var reachCues = []cue{
	{
		name: "listed", points: 10, example: "Ground rules:\n- squash on merge",
		reason: "The person calls it a rule.",
		test:   func(c *clause) bool { return c.listed },
	},
	{
		name: "standing", points: 8, words: standingWord, test: isStanding, example: "from now on sign every tag",
		reason: "The person says that it holds in future.",
	},
	{
		name: "general", points: 8, example: "use tabs in all my projects",
		reason: "The person says that it holds in every repository.",
		test:   func(c *clause) bool { return c.general && !isErrand(c) },
	},
	{
		name: "until", points: 8, example: "don't deploy until Friday",
		reason: "What holds for days outlasts the session.",
		test:   func(c *clause) bool { return c.lasting },
	},
	{
		name: "reminder", points: 5, example: "i told you, no stubs",
		reason: "The person expects the agent to know it already.",
		test:   func(c *clause) bool { return (c.lead|c.at(c.main).class)&remindWord != 0 },
	},
	{
		name: "always", points: 4, words: alwaysWord, test: isUniversal, example: "we never rewrite history",
		reason: "\"Always\" and \"never\" range over occasions when they govern the verb.",
	},
	{
		name: "occasion", points: 4, words: occasionWord | everyWord, test: namesOccasion, example: "run the linter before pushing",
		reason: "It names a kind of occasion, which will come again.",
	},
	{
		name: "dictated", points: 3, example: "add a rule that specs live in docs",
		reason: "It is what a rule that the person asks for is to say.",
		test:   func(c *clause) bool { return c.dictated },
	},
	{
		name: "recorded", points: 2, example: "sign tags, and put that in AGENTS.md",
		reason: "In the same breath, the person wants something written down for later sessions.",
		test:   func(c *clause) bool { return c.recorded },
	},
	{
		name: "throughout", points: 3, words: everyWord | projectWord, test: coversCodebase, example: "use UTC everywhere",
		reason: "It covers the whole codebase.",
	},
	{
		name: "care", points: 2, words: ensureWord, test: urgesCare, example: "make sure to sign tags",
		reason: "\"Make sure\" with a kind of thing or a style asks for a habit, not a check.",
	},
}

// ruleCues are the wording and the subjects that rules tend to have.
var ruleCues = []cue{
	{
		name: "choice", points: 3, test: isChoice, example: "use ruff instead of flake8",
		reason: "It picks one named tool or style over another, or bans one.",
	},
	{
		name: "convention", points: 3, words: styleWord, example: "no emoji",
		reason: "It is about a matter on which codebases differ and people have views.",
	},
	{
		name: "tool", points: 2, words: toolWord, example: "we use pnpm",
		reason: "A tool, once chosen, is used in every session.",
	},
	{
		name: "process", points: 2, words: processWord, example: "keep the changelog current",
		reason: "Every task is built, tested and delivered in the same way.",
	},
	{
		name: "manners", points: 2, words: conductWord, example: "be concise",
		reason: "How the agent treats the person has nothing to do with one task.",
	},
	{
		name: "craft", points: 2, words: workWord, example: "keep functions short",
		reason: "It speaks only of how software is made, and not of what it does.",
		test:   func(c *clause) bool { return !c.has(screenWord | productWord) },
	},
	{
		name: "guarded", points: 2, words: guardedWord, test: isForbidden, example: "don't push to main",
		reason: "It keeps the agent away from something that is commonly fenced off.",
	},
	{
		name: "generic", points: 2, test: isGeneric, example: "keep functions short",
		reason: "A bare plural or \"any\" speaks of a kind, not of things at hand.",
	},
	{
		name: "norm", points: 2, test: bindsKind, example: "migrations must be reversible",
		reason: "It binds every member of some kind of work.",
	},
	{
		name: "passive", points: 1, words: modalWord, example: "tags must be signed",
		reason: "The passive binds whoever does the work, at any time.",
		test:   func(c *clause) bool { return c.at(c.verb-1).text == "be" && c.at(c.verb).is(pastForm) },
	},
	{
		name: "barred", points: 1, words: negativeWord, example: "we should not vendor anything",
		reason: "A feature is specified by what it should do, and a rule as often by what should not be done.",
		test:   func(c *clause) bool { return (c.isIn(obligationMood) || c.isIn(practiceMood)) && isForbidden(c) },
	},
	{
		name: "corrects", points: 1, example: "no, keep functions short",
		reason: "It answers something that the agent has just done its own way.",
		test:   func(c *clause) bool { return c.lead&negativeWord != 0 },
	},
	{
		name: "addressed", points: 2, words: youWord, example: "you must sign commits",
		reason: "It binds the agent by name.",
		test: func(c *clause) bool {
			return c.subject().classes()&youWord != 0 || c.at(c.head).is(wishWord) && c.at(c.head+1).is(youWord)
		},
	},
	{
		name: "contrast", points: 2, words: contrastWord, example: "rebase rather than merge",
		reason: "Naming the rejected way corrects a habit.",
		test:   func(c *clause) bool { return c.count(contrastWord) > c.tokens[c.main:c.verb].count(contrastWord) },
	},
	{
		name: "maxim", points: 2, example: "always close what you open",
		reason: "An order that opens with \"always\", \"never\" or \"whenever\" is phrased as a rule.",
		test:   func(c *clause) bool { return c.at(c.main).is(alwaysWord) || c.at(0).is(recurringWord) },
	},
	{
		name: "timeless", points: 2, example: "use mocks, as we always have",
		reason: "Its sentence speaks of more than one occasion, wherever the word falls.",
		test:   func(c *clause) bool { return c.around&(standingWord|alwaysWord|recurringWord) != 0 },
	},
	{
		name: "terse", points: 2, example: "keep functions short",
		reason: "A correction tends to be a turn of its own.",
		test:   func(c *clause) bool { return c.size < shortTurn },
	},
	{
		name: "legislating", points: 2, example: "I read your guidelines. Keep functions short.",
		reason: "The turn speaks of rules, or of a file that holds them.",
		test:   func(c *clause) bool { return (c.around|c.earlier)&ruleWord != 0 },
	},
}
