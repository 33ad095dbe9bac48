package observe

// mood is a grammatical shape that can carry a rule. A clause with none, such
// as a bug report or a story, is never one.
type mood struct {
	name   string
	reason string
	kind   Kind
	// points is how far the shape alone goes towards a rule.
	points int
	// find returns the place of the clause's verb, or -1.
	find     func(tokens) int
	examples []string
}

// moods are tried in order.
var moods = []mood{
	{
		name: "retraction", kind: Retraction, points: 4, find: findRetraction,
		reason:   "It takes back something that was said before.",
		examples: []string{"forget what I said about squashing", "we no longer use yarn", "you can push to main again"},
	},
	{
		name: "prohibition", kind: Constraint, points: 2, find: findProhibition,
		reason:   "What is forbidden stays forbidden, while an order is done once it is carried out.",
		examples: []string{"dont mock the database", "stop adding banners", "no wildcard imports"},
	},
	{
		name: "preference", kind: Preference, points: 2, find: findPreference,
		reason:   "A person's tastes outlast the task.",
		examples: []string{"I prefer small commits", "i don't want you to touch migrations"},
	},
	{
		name: "practice", kind: Decision, points: 2, find: findPractice,
		reason:   "The plain present with \"we\" or the project as its subject tells a custom.",
		examples: []string{"we use tabs", "this repo follows semver", "we decided on Postgres"},
	},
	{
		name: "manner", kind: Preference, points: 2, find: findManner,
		reason:   "The verb says how to work, not what to make.",
		examples: []string{"keep commits small", "only use named exports"},
	},
	{
		name: "command", kind: Preference, points: 1, find: findCommand,
		reason:   "An order is a task unless something else gives it reach.",
		examples: []string{"run the linter", "always vendor dependencies", "remember to bump the version"},
	},
	{
		name: "obligation", kind: Constraint, points: 1, find: findObligation,
		reason:   "\"Should\" and \"must\" state rules, but specify features far more often.",
		examples: []string{"migrations must be reversible", "you should sign commits", "fixtures always go in testdata"},
	},
	{
		name: "shorthand", kind: Preference, points: 2, find: findShorthand,
		reason:   "A choice between two things needs no verb.",
		examples: []string{"spaces not tabs", "absolute imports only"},
	},
}

func moodOf(ts tokens) (*mood, int) {
	if ts[0].is(occasionWord | askingWord | auxiliaryWord | reasonWord) {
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
func canBeOrder(t token) bool {
	const not = functionWord | pluralForm | gerundForm | pastForm | numberForm | maskForm
	return t.text != "" && !t.is(mentalVerb) && (t.is(verbWord|preferWord|ensureWord) || !t.is(not))
}

func findRetraction(ts tokens) int {
	switch first, second := ts[0], ts.at(1); {
	case first.text == "forget", first.text == "ignore", first.text == "disregard", first.text == "scratch", first.text == "scrap":
		for _, t := range ts[1:min(len(ts), 5)] {
			if t.text == "i said" || t.text == "i told you" || t.text == "rule" && first.text != "ignore" || t.text == "earlier" && second.text == "my" {
				return 0
			}
		}
	case first.is(youWord) && (second.text == "can" || second.text == "may"):
		return headIf(len(ts) > 3 && ts[len(ts)-1].text == "again" && canBeOrder(ts[2]) && !ts[2].is(taskVerb), 2)
	case first.is(weWord|youWord) && ts.classes()&retractWord != 0:
		verb := ts.skip(1, negativeWord|auxiliaryWord)
		return headIf(verb > 1 && !ts.at(verb).is(mentalVerb|pastForm), verb)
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
		return headIf(ts.classes()&workWord != 0 && !next.is(mentalVerb) && ts.classes()&(auxiliaryWord|pastForm|modalWord) == 0, i)
	case first.text == "don't", first.text == "do not", first.text == "never", first.text == "not" && i > 0:
		return headIf(canBeOrder(next), i)
	}
	return headIf(first.is(forbidWord) && next.text != "", i)
}

func findPreference(ts tokens) int {
	if !ts[0].is(iWord | weWord) {
		return -1
	}
	i := 1
	for t := ts.at(i); t.is(negativeWord|alwaysWord|fillerWord|standingWord) || t.text == "would" || t.text == "much" || t.text == "strongly"; t = ts.at(i) {
		i++
	}
	return headIf(ts.at(i).is(preferWord|wishWord) && i+1 < len(ts), i)
}

func findPractice(ts tokens) int {
	switch first := ts[0]; {
	case first.is(projectWord) && ts.at(1).is(pluralForm):
		return 1
	case ts.at(1).is(projectWord) && (first.text == "this" || first.text == "our" || first.text == "the"):
		return headIf(ts.at(2).text == "uses" || ts.at(2).text == "follows" || ts.at(2).text == "requires", 2)
	case first.text == "our" && ts.classes()&ruleWord != 0:
		return ts.index(auxiliaryWord)
	case !first.is(weWord|iWord) || first.text == "let's":
		return -1
	}
	i := 1
	for t := ts.at(i); t.is(negativeWord|alwaysWord|fillerWord|standingWord) || t.text == "only" || t.text == "usually" || t.text == "are"; t = ts.at(i) {
		i++
	}
	verb, habitual := ts.at(i), ts[:i].classes()&(alwaysWord|standingWord) != 0
	if ts[0].is(iWord) {
		return headIf(ts[0].text == "i" && (habitual && verb.is(mannerVerb) || verb.text == "use"), i)
	}
	return headIf(verb.is(decideWord|mannerVerb) || verb.text == "using" || verb.is(verbWord) && verb.is(workWord) && !verb.is(taskVerb) ||
		ts[0].text == "we" && i > 1 && ts[:i].classes()&(alwaysWord|negativeWord) != 0 && canBeOrder(verb), i)
}

// orderVerb returns the place of an imperative's verb, or -1.
func orderVerb(ts tokens) int {
	i, sure := 0, false
	for ; i < len(ts); i++ {
		t := ts[i]
		if t.is(alwaysWord|ensureWord) || t.text == "only" && ts.at(i+1).is(verbWord) {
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
	return headIf(ts.at(i).is(mannerVerb), i)
}

func findCommand(ts tokens) int { return orderVerb(ts) }

func findObligation(ts tokens) int {
	const longestSubject = 8
	for i := 1; i < min(len(ts), longestSubject+1); i++ {
		t, next := ts[i], ts.at(i+1)
		switch {
		case t.is(modalWord):
			return i
		case t.is(auxiliaryWord | askingWord):
			return -1
		case t.text == "go", t.text == "goes", t.text == "live", t.text == "lives", t.text == "belong", t.text == "belongs":
			return headIf(ts[:i].classes()&personWord == 0 && (next.text == "in" || next.text == "under" || next.text == "next"), i)
		}
	}
	return -1
}

func findShorthand(ts tokens) int {
	const longest = 6
	if len(ts) > longest || ts[0].is(functionWord) || ts.classes()&(auxiliaryWord|personWord|pastForm&^workWord) != 0 || ts.classes()&(styleWord|toolWord) == 0 {
		return -1
	}
	i := ts.index(contrastWord)
	return headIf(i > 0 && !ts.at(i+1).is(gerundForm|functionWord) && i+1 < len(ts) || ts[len(ts)-1].text == "only", 0)
}
