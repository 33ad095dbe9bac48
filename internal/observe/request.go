package observe

import "slices"

// normWord marks wording as a rule's, rather than as an edit to the file that holds rules.
const normWord = alwaysWord | recurringWord | forbidWord | modalWord

// requested returns what a sentence asks to have written among the agent's
// instructions: "never litter", in "edit AGENTS.md to never litter". It needs no
// mood, because the person has said that it is a rule.
func requested(s tokens) tokens {
	holder := s.index(ruleWord)
	if before := s[:max(0, holder)].classes(); before&recordWord == 0 || before&(negativeWord|pastForm) != 0 || isProductRule(s, holder) {
		return nil
	}
	// The wording follows the last link before a word of obligation or, with
	// no such word, the link in "a rule to…".
	last, named := len(s), len(s)
	for i := holder + 1; i < len(s); i++ {
		switch t := &s[i]; {
		case last <= i && (t.is(normWord) || t.text == "every" || t.text == "each" || t.text == "no" && i == last):
			return standalone(s[last:])
		case !oneOf(t.text, "to", "that", "so", "so that", "about", "saying", ":"), t.text == "to" && s.at(i+1).is(definiteWord):
		case named == len(s) && namesNewRule(s[:i]):
			last, named = i+1, i+1
		case last < len(s) || i <= holder+linkReach:
			last = i + 1
		}
	}
	return standalone(s[named:])
}

// linkReach is how many words may stand between a rule's holder and its wording.
const linkReach = 5

// isProductRule recognises a rule that a program applies, as in "a firewall rule".
func isProductRule(s tokens, i int) bool {
	before := s.at(i - 1)
	return before.is(toolWord|screenWord|productWord) ||
		oneOf(before.text, "lint", "validation", "firewall", "css", "business", "routing", "security", "retention", "privacy", "grammar")
}

// namesNewRule reports whether the tokens end in a rule that is to be added.
func namesNewRule(ts tokens) bool {
	return oneOf(ts[len(ts)-1].text, "rule", "instruction", "directive", "guideline") && !ts.at(len(ts)-2).is(deicticWord) &&
		slices.ContainsFunc(ts, func(t token) bool { return oneOf(t.text, "add", "create", "make", "include", "write") })
}

// standalone returns the wording, or nil if it leans on the conversation, as
// "never do that" does, or only tells of the rule, as "should apply to tests" does.
func standalone(ts tokens) tokens {
	const opening = 5
	first := ts.at(0)
	if len(ts) < 2 || !hasContent(ts, "do", "doing") || ts[:min(len(ts), opening)].classes()&(deicticWord|anaphorWord|askingWord) != 0 ||
		first.is(modalWord) || ts.at(1).text == "can" || oneOf(first.text, "capture", "record", "reflect", "cover", "help", "match", "matches") {
		return nil
	}
	return ts
}
