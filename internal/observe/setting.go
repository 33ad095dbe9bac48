package observe

import (
	"slices"
	"strings"
	"time"
)

// settingOf reads what a sentence says of its own scope and life. It takes the
// classes off the words that said so, since "this week" points at nothing.
func settingOf(s tokens, now time.Time, in setting) setting {
	all := s.classes()
	if all&calendarWord != 0 {
		if phrase, last := expiry(s, now); phrase != nil {
			in.lasting = phrase[0].text != "this" && phrase[0].text != "today" && phrase[0].text != "tonight" ||
				phrase[0].text == "this" && all&(negativeWord|forbidWord) != 0
			if !now.IsZero() {
				in.expires = last.Format(time.DateOnly)
			}
			for i := range phrase {
				phrase[i].class = functionWord | calendarWord
			}
		}
	}
	in.around = s.classes()
	in.general = in.general || all&(projectWord|ruleWord) != 0 && isGeneral(s)
	in.recorded = in.recorded || all&(ruleWord|remindWord) != 0 && (asksToRecord(s) || citesRule(s))
	return in
}

// isGeneral looks for "in all my projects", "whatever the repo" and the like.
func isGeneral(s tokens) bool {
	for i, t := range s {
		if t.text == "global" && s.at(i+1).is(ruleWord) {
			return true
		}
		if !t.is(projectWord) {
			continue
		}
		j := i - 1
		for oneOf(s.at(j).text, "my", "our", "of", "the", "single", "other", "future") {
			j--
		}
		// "All projects in the solution" are parts of one repository.
		part := oneOf(s.at(i+1).text, "in", "under", "file", "files")
		if before := s.at(j).text; !part && (oneOf(before, "whatever", "whichever", "which", "regardless") && j != i-1 || before == "whatever" ||
			before == "across" && t.is(pluralForm) ||
			oneOf(before, "all", "every", "any") && oneOf(s.at(j-1).text, "in", "for", "on", "across", "to")) {
			return true
		}
	}
	return false
}

// asksToRecord looks for "add a rule", "put that in AGENTS.md" or "remember this".
func asksToRecord(s tokens) bool {
	const reach = 6
	for i, t := range s {
		if t.is(ruleWord) && s[max(0, i-reach):i].classes()&recordWord != 0 && (!t.is(pluralForm) || s[:i].classes()&(deicticWord|anaphorWord) != 0 || oneOf(s.at(i+1).text, "that", "so", "so that")) &&
			!isProductRule(s, i) ||
			t.text == "remember" && oneOf(s.at(i+1).text, "this", "that") && !s.at(i-1).is(iWord|negativeWord) {
			return true
		}
	}
	return false
}

// citesRule looks for "doesn't AGENTS.md say to…", which repeats a written rule.
func citesRule(s tokens) bool {
	i := s.index(ruleWord)
	return i >= 0 && (s.at(s.skip(i+1, modalWord)).is(reportWord) || s.at(i+1).text == "to" && strings.HasSuffix(s[i].text, ".md") && s[0].is(negativeWord|auxiliaryWord))
}

// declaration returns the number of tokens in a lead-in such as "Remember:" or
// "House rules:", which declares that what follows is a rule, or else 0.
func declaration(s tokens) int {
	const longest = 7
	colon := slices.IndexFunc(s[:min(len(s), longest+1)], func(t token) bool { return t.text == ":" })
	if colon < 1 {
		return 0
	}
	last := &s[colon-1]
	if oneOf(last.text, "this", "that") {
		last = s.at(colon - 2)
	}
	named := oneOf(last.text, "rule", "rules", "convention", "conventions", "guidelines", "policy", "preference", "preferences") &&
		(colon == 1 || oneOf(s[colon-2].text, "new", "house", "ground", "my", "our", "some", "few", "a", "one", "general", "global",
			"standing", "team", "project", "repo", "coding", "code", "style", "important", "golden", "hard", "these", "personal"))
	if named || (last.is(standingWord) || last.text == "remember") && s[:colon].classes()&(iWord|hedgeWord) == 0 {
		return colon + 1
	}
	return 0
}

// announcesRules looks in a list's lead-in for "from now on" or "follow these rules".
func announcesRules(s tokens) bool {
	rules := s.index(ruleWord)
	return s.at(s.skip(0, fillerWord|pauseForm)).is(standingWord) ||
		rules > 0 && s[rules-1].is(deicticWord) && s[:rules].classes()&(mannerVerb|recordWord) != 0
}

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }
