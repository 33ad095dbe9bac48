package observe

import "strings"

// maxQuote is the longest quote, in bytes.
const maxQuote = 400

// finishes reports whether next completes the rule in c, as its other half.
func finishes(next, c *clause) bool {
	if next.mood == nil || next.lead&sequenceWord != 0 {
		return false
	}
	return c.mood != nil && isForbidden(c) && next.lead&joinWord == 0 || isForbidden(next) || next.has(contrastWord) ||
		next.head == next.main && !next.at(next.verb).is(taskVerb) && !next.has(deicticWord)
}

// opens reports whether before is the first half of the rule in c, as in "don't
// guess, always ask" or "rebase, don't merge".
func opens(before, c *clause) bool {
	return c.explained || before.mood != nil && c.mood != nil && c.lead&(joinWord|sequenceWord) == 0 && !pointsAtHand(before) &&
		(isForbidden(before) || isForbidden(c) && !before.at(before.verb).is(taskVerb))
}

// isRemedy reports whether a sentence says what to do in place of a forbidden thing.
func isRemedy(s sentence) bool {
	const longest = 8
	verb := s.at(s.skip(0, fillerWord))
	return len(s.tokens) <= longest && s.classes()&(sequenceWord|deicticWord|alwaysWord) == 0 && verb.is(verbWord) &&
		(isUse(verb) || s.classes()&contrastWord != 0 || !verb.is(taskVerb) && s.classes()&anaphorWord != 0)
}

// carriesMask reports whether a clause says little more than what a masked credential is.
func carriesMask(ts tokens) bool {
	const enough = 4
	words := 0
	for _, t := range ts {
		if !t.is(functionWord | pauseForm | maskForm) {
			words++
		}
	}
	return ts.classes()&maskForm != 0 && ts.classes()&forbidWord == 0 && words < enough
}

// balanced returns line[start:end], moving the end so as not to split a parenthesis.
func balanced(line string, start, end int) string {
	depth := 0
	for i := start; i < min(len(line), start+maxQuote) && (i < end || depth > 0); i++ {
		switch line[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 && line[i-1] != ':' {
				return strings.TrimSpace(line[start:i])
			}
			end = max(end, i+1)
		}
	}
	return strings.TrimSpace(line[start:end])
}
