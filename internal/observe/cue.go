package observe

// A clause's points are its mood's plus those of every cue that holds.
const (
	// weakPoints is enough for a rule that another session repeats.
	weakPoints = 3
	// strongPoints is enough for a rule that was said once.
	strongPoints = 4
	// longClause is more words than a rule usually takes.
	longClause = 22
)

// cue is one piece of evidence on a clause's reach or subject.
type cue struct {
	name   string
	reason string
	points int
	holds  func(*clause) bool
	// example is a clause of which the cue holds.
	example string
}

// cues lists the evidence for a rule, weightiest first, and then that against.
var cues = []cue{
	{
		name: "standing", points: 4, example: "from now on sign every tag",
		reason: "The person says that it holds in future.",
		holds:  isStanding,
	},
	{
		name: "general", points: 4, example: "use tabs in all my projects",
		reason: "The person says that it holds in every repository.",
		holds:  func(c *clause) bool { return c.general && !isErrand(c) },
	},
	{
		name: "listed", points: 4, example: "Ground rules:\n- squash on merge",
		reason: "The person calls it a rule.",
		holds:  func(c *clause) bool { return c.listed },
	},
	{
		name: "always", points: 3, example: "we never rewrite history",
		reason: "\"Always\" and \"never\" range over occasions when they govern the verb.",
		holds:  isUniversal,
	},
	{
		name: "until", points: 3, example: "don't deploy until Friday",
		reason: "What holds for days outlasts the session.",
		holds:  func(c *clause) bool { return c.lasting },
	},
	{
		name: "recorded", points: 2, example: "add a rule that specs live in docs",
		reason: "The person wants it written down for later sessions.",
		holds: func(c *clause) bool {
			return c.recorded && !asksToRecord(c.tokens) && (c.head > c.main || !c.at(c.verb).is(recordWord))
		},
	},
	{
		name: "occasion", points: 2, example: "run the linter before pushing",
		reason: "It names a kind of occasion, which will come again.",
		holds:  namesOccasion,
	},
	{
		name: "throughout", points: 2, example: "use UTC everywhere",
		reason: "It covers the whole codebase.",
		holds:  coversCodebase,
	},
	{
		name: "reminder", points: 2, example: "i told you, no stubs",
		reason: "The person expects the agent to know it already.",
		holds:  func(c *clause) bool { return c.lead&remindWord != 0 },
	},
	{
		name: "choice", points: 1, example: "use ruff instead of flake8",
		reason: "It picks one named tool over another, or bans one.",
		holds:  isChoice,
	},
	{
		name: "contrast", points: 1, example: "rebase rather than merge",
		reason: "Naming the rejected way corrects a habit.",
		holds: func(c *clause) bool {
			return (c.tokens[:c.main].classes()|c.tokens[c.verb:].classes())&contrastWord != 0 && !c.at(c.verb).is(taskVerb)
		},
	},
	{
		name: "maxim", points: 1, example: "always close what you open",
		reason: "An order that opens with \"always\", \"never\" or \"whenever\" is phrased as a rule.",
		holds:  func(c *clause) bool { return c.at(c.main).is(alwaysWord) || c.at(0).is(recurringWord) },
	},
	{
		name: "taste", points: 1, example: "i prefer short functions",
		reason: "Preferring is a state, where wanting is often a request.",
		holds: func(c *clause) bool {
			return c.has(preferWord) && c.at(c.head).text != "rather" || c.at(c.head).text == "like" && isGeneric(c) || c.at(c.head).is(decideWord)
		},
	},
	{
		name: "addressed", points: 1, example: "you must sign commits",
		reason: "It binds the agent, or the team, by name.",
		holds: func(c *clause) bool {
			return c.subject().classes()&youWord != 0 || c.at(c.head).is(wishWord) && c.at(c.head+1).is(youWord) && c.has(negativeWord) ||
				c.subject().classes()&weWord != 0 && c.at(c.head).is(modalWord) && (isForbidden(c) || c.has(preferWord)) && isGeneric(c)
		},
	},
	{
		name: "generic", points: 1, example: "keep functions short",
		reason: "A bare plural or \"any\" speaks of a kind, not of things at hand.",
		holds:  isGeneric,
	},
	{
		name: "norm", points: 1, example: "migrations must be reversible",
		reason: "It binds every member of some kind of work.",
		holds: func(c *clause) bool {
			subject := c.subject()
			return subject.classes()&(definiteWord|deicticWord|personWord) == 0 && subject.classes()&workWord != 0 &&
				subject.classes()&(pluralForm|everyWord) != 0
		},
	},
	{
		name: "manners", points: 1, example: "be concise",
		reason: "How the agent treats the person has nothing to do with one task.",
		holds: func(c *clause) bool {
			return c.has(conductWord) && (isForbidden(c) || !c.at(c.verb).is(conductWord) || c.at(c.verb).is(mannerVerb))
		},
	},
	{
		name: "guarded", points: 1, example: "don't push to main",
		reason: "It keeps the agent away from something that is commonly fenced off.",
		holds:  func(c *clause) bool { return c.has(guardedWord) && isForbidden(c) },
	},
	{
		name: "craft", points: 1, example: "keep the changelog current",
		reason: "It is about how software is made.",
		holds: func(c *clause) bool {
			return c.has(workWord) || isForbidden(c) && isChoice(c) && c.has(codeForm|nameForm)
		},
	},
	{
		name: "convention", points: 1, example: "no emoji",
		reason: "It is about a tool, a style or the agent's manners: what rules are made of.",
		holds:  func(c *clause) bool { return c.has(styleWord | toolWord | conductWord) },
	},

	{
		name: "fleeting", points: -5, example: "skip the linter for now",
		reason: "The person limits it to the present.",
		holds:  func(c *clause) bool { return c.has(fleetingWord) && c.expires == "" },
	},
	{
		name: "deictic", points: -2, example: "don't export this",
		reason: "It points at something in this conversation.",
		holds:  pointsAtHand,
	},
	{
		name: "product", points: -2, example: "always show the sidebar",
		reason: "It says how the product should behave, which is a task.",
		holds:  describesProduct,
	},
	{
		name: "errand", points: -1, example: "fix all failing tests",
		reason: "The verb orders one piece of work.",
		holds:  isErrand,
	},
	{
		name: "request", points: -1, example: "let's use sqlite",
		reason: "\"I want\" and \"let's\" usually open a task.",
		holds: func(c *clause) bool {
			head := c.at(c.head)
			return !c.has(alwaysWord|standingWord) && !coversCodebase(c) && (head.is(wishWord) && (!isForbidden(c) || head.text == "need" || c.at(c.head+1).text == "to" && !isUse(c.at(c.verb))) ||
				c.at(c.main).text == "let's" || head.text == "need to" && c.has(weWord|iWord))
		},
	},
	{
		name: "waived", points: -1, example: "no need to rebuild",
		reason: "Letting the agent off is less than forbidding.",
		holds:  func(c *clause) bool { return c.has(waiveWord) },
	},
	{
		name: "single", points: -1, example: "use the other fixture",
		reason: "It says what to do with one thing, or for one purpose.",
		holds:  isSingle,
	},
	{
		name: "foreign", points: -2, example: "the robot must never stall",
		reason: "It binds neither a person nor a part of the codebase.",
		holds: func(c *clause) bool {
			return c.mood.name == obligationMood && c.subject().classes()&(personWord|workWord|ruleWord|nameForm|codeForm) == 0 &&
				!c.has(styleWord|toolWord) && !coversCodebase(c)
		},
	},
	{
		name: "particular", points: -1, example: "the parser should use a stack",
		reason: "Its subject is one thing, or it cites a number or a symbol.",
		holds:  isParticular,
	},
	{
		name: "hedged", points: -1, example: "maybe use a lockfile",
		reason: "The person is still thinking, or asking.",
		holds:  func(c *clause) bool { return (c.all|c.lead)&(hedgeWord|politeWord) != 0 },
	},
	{
		name: "narrated", points: -2, example: "don't use what we had",
		reason: "The past tense ties it to an event.",
		holds:  isNarrated,
	},
	{
		name: "rambling", points: -1, reason: "Rules are short; detail belongs to a task.",
		example: "keep the totals for each region in a sheet of their own with one line for each month of the year for sales to use at the review",
		holds:   func(c *clause) bool { return len(c.tokens) > longClause },
	},
	{
		name: "buried", points: -1, example: "keep functions short",
		reason: "Long turns are mostly specifications of one task.",
		holds:  func(c *clause) bool { return c.long },
	},
}

// weigh returns the clause's points, and the weightiest thing in its favour.
func weigh(c *clause) (points int, name string) {
	points, name = c.mood.points, c.mood.name
	best := 1
	for i := range cues {
		if q := &cues[i]; q.holds(c) {
			if points += q.points; q.points > best {
				best, name = q.points, q.name
			}
		}
	}
	return points, name
}
