package observe

import "slices"

// mood is a grammatical shape that can carry a rule. A clause with none, such
// as a bug report or a story, is one only if the person marks it so.
type mood struct {
	name   string
	reason string
	kind   Kind
	// points is how far the shape alone goes towards a rule.
	points int
	// routine marks the shapes of everyday requests, which count only with a cue of reach.
	routine bool
	// find returns the place of the clause's verb, or -1.
	find     func(tokens) int
	examples []string
}

// The moods that cues single out.
const (
	orderMood      = "order"
	obligationMood = "obligation"
	practiceMood   = "practice"
)

// moods are tried in order.
var moods = []mood{
	{
		name: "retraction", kind: Retraction, points: 10, find: findRetraction,
		reason:   "It takes back something that was said before.",
		examples: []string{"forget what I said about squashing", "we no longer use yarn", "you can push to main again"},
	},
	{
		name: "prohibition", kind: Constraint, points: 7, find: findProhibition,
		reason:   "What is forbidden stays forbidden, while an order is done once it is carried out.",
		examples: []string{"dont mock the database", "stop adding banners", "no wildcard imports"},
	},
	{
		name: "taste", kind: Preference, points: 5, find: findTaste,
		reason:   "A person's tastes outlast the task.",
		examples: []string{"I prefer small commits", "i don't like long functions"},
	},
	{
		name: "refusal", kind: Preference, points: 5, find: findRefusal,
		reason:   "What a person does not want, they go on not wanting.",
		examples: []string{"i don't want you to touch migrations", "we never want flaky tests"},
	},
	{
		name: "wish", kind: Preference, points: 1, routine: true, find: findWish,
		reason:   "\"I want\" is how most tasks are asked for.",
		examples: []string{"I want a dark mode", "we need a cache"},
	},
	{
		name: practiceMood, kind: Decision, points: 5, find: findPractice,
		reason:   "The plain present with \"we\" or the project as its subject tells a custom.",
		examples: []string{"we use tabs", "this repo follows semver", "we decided on Postgres"},
	},
	{
		name: "manner", kind: Preference, points: 4, find: findManner,
		reason:   "The verb says how to work, not what to make.",
		examples: []string{"keep commits small", "only use named exports"},
	},
	{
		name: orderMood, kind: Preference, points: 2, routine: true, find: orderVerb,
		reason:   "An order is a task unless something else gives it reach.",
		examples: []string{"run the linter", "always vendor dependencies", "remember to bump the version"},
	},
	{
		name: obligationMood, kind: Constraint, points: 4, find: findObligation,
		reason:   "\"Should\" and \"must\" state rules, but specify features far more often.",
		examples: []string{"migrations must be reversible", "you should sign commits", "fixtures always go in testdata"},
	},
	{
		name: "shorthand", kind: Preference, points: 6, find: findShorthand,
		reason:   "A choice between two things needs no verb.",
		examples: []string{"spaces not tabs", "absolute imports only"},
	},
}

func moodOf(ts tokens) (*mood, int) {
	if ts[0].is(occasionWord|askingWord|auxiliaryWord|reasonWord) || ts[0].text == "do" && ts.at(1).is(personWord) {
		return nil, 0
	}
	for i := range moods {
		if head := moods[i].find(ts); head >= 0 {
			return &moods[i], head
		}
	}
	return nil, 0
}

func headIf(found bool, head int) int {
	if found {
		return head
	}
	return -1
}

// canBeOrder reports whether a word that follows "always" or "don't" can be a
// verb in the imperative, which "fails", "worked" and "know" cannot.
func canBeOrder(t *token) bool {
	const not = functionWord | pluralForm | gerundForm | pastForm | numberForm | maskForm
	return t.text != "" && !t.is(mentalVerb) && (t.is(verbWord|preferWord|ensureWord) || !t.is(not))
}

// waives recognises "don't worry about" some convention, which lifts it.
func waives(ts tokens, verb *token) bool {
	return oneOf(verb.text, "worry", "care", "bother") && ts.classes()&styleWord != 0
}

func findRetraction(ts tokens) int {
	switch first, second := ts[0], ts.at(1); {
	case first.text == "forget", first.text == "ignore", first.text == "disregard", first.text == "scratch", first.text == "scrap":
		for _, t := range ts[1:min(len(ts), 5)] {
			if oneOf(t.text, "i said", "i told you", "i told you to") || t.text == "rule" && first.text != "ignore" || t.text == "earlier" && second.text == "my" {
				return 0
			}
		}
	case first.is(youWord) && (second.text == "can" || second.text == "may"):
		return headIf(len(ts) > 3 && ts[len(ts)-1].text == "again" && canBeOrder(&ts[2]) && !ts[2].is(taskVerb), 2)
	case first.is(weWord|youWord) && ts.classes()&retractWord != 0:
		verb := ts.skip(1, negativeWord|auxiliaryWord)
		return headIf(verb > 1 && !ts.at(verb).is(mentalVerb|pastForm) && (!ts.at(verb).is(modalWord) || ts.classes()&definiteWord == 0), verb)
	}
	return -1
}

func findProhibition(ts tokens) int {
	i := 0
	if ts[0].text == "let's" {
		i++
	}
	first, next := ts.at(i), ts.at(ts.skip(i+1, alwaysWord|fillerWord))
	switch {
	case first.text == "stop", first.text == "quit":
		return headIf(next.is(gerundForm), i)
	case first.text == "no", first.text == "no more":
		return headIf(bansNoun(ts), i)
	case first.text == "don't", first.text == "do not", first.text == "never", first.text == "not" && (i > 0 || next.is(verbWord) && !next.is(workWord)):
		return headIf(canBeOrder(next) || waives(ts, next), i)
	}
	return headIf(first.is(forbidWord) && next.text != "", i)
}

// bansNoun tells "no default exports" from a report such as "no errors in the log".
func bansNoun(ts tokens) bool {
	all := ts.classes()
	if all&(auxiliaryWord|modalWord|definiteWord) != 0 && all&styleWord == 0 || ts.at(1).is(mentalVerb) {
		return false
	}
	for _, t := range ts[1:] {
		if t.is(auxiliaryWord) || t.is(pastForm) && !t.is(styleWord) && (t.text != "needed" || all&styleWord == 0) || oneOf(t.text, "errors", "error", "issues", "warnings", "found", "such", "new", "bugs") {
			return false
		}
	}
	return all&(styleWord|toolWord|conductWord|alwaysWord) != 0 || all&craftWord != 0 &&
		(ts.at(2).is(pluralForm) || ts.at(1).is(pluralForm) && (ts.at(3).is(pluralForm) || ts.at(2).text == "please") || all&calendarWord != 0)
}

// speakersVerb returns the place of the verb that follows "I" or "we", or -1.
func speakersVerb(ts tokens) int {
	// "id" is "I'd" without its apostrophe.
	if first := ts.at(0); !first.is(iWord|weWord) && first.text != "id" || first.text == "let's" {
		return -1
	}
	i := 1
	for ts.at(i).is(negativeWord|alwaysWord|fillerWord|standingWord) || oneOf(ts.at(i).text, "would", "much", "strongly", "only", "am", "are", "will", "be", "gonna") ||
		ts.at(i).text == "going" && ts.at(i+1).text == "to" || ts.at(i).text == "to" && ts.at(i-1).text == "going" {
		i++
	}
	return headIf(i+1 < len(ts), i)
}

func findTaste(ts tokens) int {
	i := speakersVerb(ts)
	// "I'd like" is a wish.
	return headIf(ts.at(i).is(preferWord) || ts.at(i).text == "like" && ts[0].text == "i" && ts.at(1).text != "would", i)
}

func findRefusal(ts tokens) int {
	i := findWish(ts)
	return headIf(i > 0 && (ts[:i].classes()&negativeWord != 0 || ts.at(i+2).text == "avoid"), i)
}

func findWish(ts tokens) int {
	i := speakersVerb(ts)
	return headIf(ts.at(i).is(wishWord), i)
}

func findPractice(ts tokens) int {
	switch first := ts[0]; {
	case first.is(projectWord):
		return headIf(oneOf(ts.at(1).text, "uses", "follows", "requires"), 1)
	case ts.at(1).is(projectWord) && (first.text == "this" || first.text == "our" || first.text == "the"):
		return headIf(ts.at(2).text == "uses" || ts.at(2).text == "follows" || ts.at(2).text == "requires", 2)
	case first.text == "our" && ts.classes()&ruleWord != 0:
		return ts.index(auxiliaryWord)
	}
	i := speakersVerb(ts)
	if i < 0 || oneOf(ts[i-1].text, "can't", "won't") && !isUse(&ts[i]) {
		return -1
	}
	verb, lead := &ts[i], ts[:i].classes()
	if ts[0].is(iWord) {
		return headIf(verb.text == "use" || verb.text == "using" && ts.classes()&contrastWord != 0 && lead&negativeWord == 0 ||
			lead&(alwaysWord|standingWord) != 0 && verb.is(mannerVerb), i)
	}
	return headIf(verb.is(decideWord|mannerVerb|forbidWord) || isUse(verb) || verb.text == "on" && ts[i+1].is(toolWord) ||
		verb.is(verbWord) && verb.is(workWord) || lead&(alwaysWord|negativeWord) != 0 && (canBeOrder(verb) || waives(ts, verb)), i)
}

// orderVerb returns the place of an imperative's verb, or -1.
func orderVerb(ts tokens) int {
	i, sure := 0, false
	for ; i < len(ts); i++ {
		t := ts[i]
		if t.is(alwaysWord|ensureWord) || t.text == "only" && ts.at(i+1).is(verbWord|alwaysWord) {
			sure = true
		} else if t.text != "let's" && (!sure || !t.is(fillerWord|youWord|weWord) && t.text != "to" && t.text != "that") {
			break
		}
	}
	verb := ts.at(i)
	if ts[0].is(ensureWord) || ts.at(1).is(ensureWord) && sure {
		return headIf(i < len(ts), i)
	}
	// In "commit messages should be short", the first word is a noun.
	noun := ts.at(i+1).is(modalWord|auxiliaryWord) || ts.at(i+2).is(modalWord|auxiliaryWord) && !ts.at(i+1).is(functionWord)
	return headIf(!noun && (verb.is(verbWord) || sure && canBeOrder(verb)), i)
}

func findManner(ts tokens) int {
	i := orderVerb(ts)
	if ts.at(i).text == "be" && ts.classes()&conductWord != 0 {
		return i
	}
	// "Keep going" and "keep fixing" only say to carry on.
	return headIf(ts.at(i).is(mannerVerb) && (ts[i].text != "keep" || !ts.at(i+1).is(gerundForm) || isUse(&ts[i+1])), i)
}

func findObligation(ts tokens) int {
	const longestSubject = 14
	for i := 1; i < min(len(ts), longestSubject+1); i++ {
		t, next := ts[i], ts.at(i+1)
		switch {
		case t.is(modalWord), t.text == "can't" && ts[0].is(youWord) && next.text == "use":
			return i
		case t.is(auxiliaryWord | askingWord):
			verb := ts.at(ts.skip(i+1, negativeWord|alwaysWord))
			return headIf(verb.is(verdictWord) || next.is(alwaysWord) && verb.is(pastForm), i)
		case oneOf(t.text, "need", "needs", "require", "requires", "gets"):
			return headIf(ts[0].is(everyWord), i)
		case t.text == "go", t.text == "goes", t.text == "live", t.text == "lives", t.text == "belong", t.text == "belongs":
			return headIf(ts[:i].classes()&personWord == 0 && oneOf(next.text, "in", "into", "under", "next", "at", "alongside"), i)
		}
	}
	return -1
}

func findShorthand(ts tokens) int {
	const longest = 7
	if len(ts) > longest || ts.classes()&(auxiliaryWord|personWord) != 0 {
		return -1
	}
	if ts[0].text == "one" {
		return headIf(slices.ContainsFunc(ts, func(t token) bool { return t.text == "per" || t.text == "per file" }) && ts.classes()&workWord != 0, 0)
	}
	i := ts.index(contrastWord)
	choice := i > 0 && i+1 < len(ts) && !ts[i+1].is(gerundForm|pastForm|functionWord) && ts.classes()&(styleWord|toolWord) != 0
	limit := ts.classes()&workWord != 0 && ts.classes()&(styleWord|pluralForm) != 0 && oneOf(ts[len(ts)-1].text, "only", "everywhere")
	return headIf(!ts[0].is(functionWord) && (choice || limit), 0)
}
