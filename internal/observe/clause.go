package observe

import "strings"

// clause is a stretch of a sentence with one main verb.
type clause struct {
	// tokens run from the frame, if there is one, to the clause's end.
	tokens
	// from is the place of the first token in the sentence.
	from int
	// main is where the clause proper starts, after a frame such as "when
	// fixing a bug,". head starts its verb group, and verb ends it.
	main, head, verb int
	mood             *mood
	// all holds the classes of every token.
	all class
	// lead holds the classes of what was left off the front, such as "no, i think".
	lead class
	// explained: a statement just before it names what its "it" or "them" is.
	explained bool
	// dictated: it is what a rule that the person asks for is to say.
	dictated bool
	// asked: it ends with a question mark.
	asked bool
	setting
}

// setting is what a clause takes from the sentence and the turn around it.
type setting struct {
	// recorded: the person asks for a rule to be written down.
	recorded bool
	// listed: the clause is an item under a lead-in such as "Rules:".
	listed  bool
	general bool
	expires string
	// lasting: the expiry is a span of days that the statement holds for.
	lasting bool
	// size is the turn's length in bytes.
	size int
	// around holds the classes of the sentence, and earlier those of the turn before it.
	around, earlier class
	// introduces: the sentence ends with a colon, and its point is in what follows.
	introduces bool
}

func (c *clause) isIn(mood string) bool { return c.mood != nil && c.mood.name == mood }

func (c *clause) has(classes class) bool { return c.all&classes != 0 }

// subject is what stands before the verb, frame aside.
func (c *clause) subject() tokens { return c.tokens[c.main:c.head] }

// findVerb returns the first place from the head on whose word can carry meaning.
func (c *clause) findVerb() int {
	const helper = modalWord | forbidWord | negativeWord | alwaysWord | ensureWord | personWord | fillerWord | wishWord
	for i := c.head; ; i++ {
		t := c.at(i)
		if !t.is(helper) && !oneOf(t.text, "to", "only", "stop") && (t.text != "be" || i == c.head) &&
			(!t.is(preferWord) || c.at(i+1).text != "to") {
			return i
		}
	}
}

// clauses splits a sentence, appending to buf. A stretch with no mood of its own
// frames the clause after it ("in tests,") or trails the one before ("not npm").
func clauses(buf []clause, s tokens, in setting) []clause {
	frame, lead := -1, class(0)
	for start := 0; start < len(s); {
		for isLeadIn(s, start) {
			lead |= s[start].class
			if s[start].text == "no" {
				lead |= negativeWord
			}
			start++
		}
		if start == len(s) {
			break
		}
		end := nextCut(s, start, in.recorded)
		m, head := moodOf(s[start:end])
		last := len(buf) - 1
		if last >= 0 && isDependent(s, start, &buf[last]) {
			m, head = nil, 0
		}
		switch {
		case isFrame(s[start:end], m) && (last < 0 || frame >= 0 || lead&joinWord != 0 || s[start].is(recurringWord) && end < len(s)):
			if frame < 0 {
				frame = start
			}
		case frame >= 0 && m == nil && end < len(s) && s[start].is(gerundForm):
			// The frame goes on: "when adding, or changing, a flag,".
		case frame < 0 && last >= 0 && trails(s[start:end], m):
			buf[last].tokens = s[buf[last].from:end]
			lead = 0
		default:
			if frame < 0 {
				frame = start
			}
			buf = append(buf, clause{
				tokens: s[frame:end], from: frame, main: start - frame, head: start - frame + head,
				mood: m, lead: lead, setting: in,
				dictated: in.recorded && s[:frame].classes()&ruleWord != 0 && frame > 0 && oneOf(s[frame-1].text, "that", "to", ":", "so", "so that") && asksToRecord(s[:frame]),
			})
			frame, lead = -1, 0
		}
		start = end
	}
	for i := range buf {
		buf[i].all, buf[i].verb = buf[i].classes(), buf[i].findVerb()
		buf[i].explained = i > 0 && buf[i].has(anaphorWord) && buf[i-1].mood == nil && buf[i-1].has(workWord) && buf[i-1].at(0).is(pluralForm)
	}
	return buf
}

// isLeadIn reports whether the token can be dropped from the front of a clause.
func isLeadIn(s tokens, i int) bool {
	switch t, next := s.at(i), s.at(i+1); t.text {
	case "no":
		return next.is(pauseForm | forbidWord | personWord | deicticWord | definiteWord | anaphorWord | fillerWord)
	case "that":
		return i > 0 && !s.at(i-1).is(pauseForm|fillerWord) || s.at(i-1).is(remindWord)
	case "to":
		return s.at(i-1).is(recordWord|ruleWord|reportWord|youWord|standingWord|remindWord) || s.at(i-1).is(fillerWord) && s.at(i-2).is(remindWord) || next.is(ensureWord)
	case "so that":
		return s.at(i - 1).is(ruleWord)
	case "you":
		return s.at(i-1).is(reportWord) && (next.is(verbWord) || next.text == "to")
	case "remember":
		return next.is(pauseForm|personWord) || next.text == "that"
	default:
		// A file is attached by naming it ahead of the sentence.
		attached := strings.HasPrefix(t.text, "@") && !next.is(modalWord|auxiliaryWord)
		return attached || t.is(fillerWord|pauseForm|hedgeWord)
	}
}

// nextCut finds the end of the stretch that starts at start.
func nextCut(s tokens, start int, recorded bool) int {
	framed := s[start].is(occasionWord|standingWord) || oneOf(s[start].text, "for", "in", "instead of", "rather than") ||
		oneOf(s[start].text, "at", "on", "with") && s[start:min(len(s), start+5)].classes()&everyWord != 0
	if s[start].is(standingWord) || s[start].is(recurringWord) && s.at(start+1).is(mannerVerb|forbidWord) {
		return start + 1
	}
	for i := start + 1; i < len(s); i++ {
		t, before := &s[i], &s[i-1]
		switch {
		case t.is(pauseForm | joinWord | reasonWord), t.text == "feel free to":
			return i
		case !framed && !recorded && !t.is(deicticWord|forbidWord):
		case t.text == "that" && before.is(recordWord), recorded && before.is(recordWord|ruleWord|reportWord) && (t.text == "that" || t.text == "to"):
			return i
		case recorded && t.text == "that" && asksToRecord(s[start:i]):
			return i
		case recorded && before.is(reportWord) && s.at(i-2).is(ruleWord):
			return i
		case recorded && t.is(alwaysWord) && before.text == "to", recorded && t.text == "make sure":
			return i
		case before.is(personWord | modalWord | negativeWord | auxiliaryWord | alwaysWord | ensureWord):
			// The word belongs to the verb group that is under way.
		case i > start+1 && t.is(forbidWord) && s[start].is(iWord|youWord|deicticWord|anaphorWord) && !before.is(functionWord) && s.at(i+1).is(verbWord):
			// A run-on: "that's wrong don't use it".
			return i
		case framed && t.is(alwaysWord) && before.is(fillerWord):
			return i
		case framed && t.is(personWord) && i > start+1 && (s.at(i+1).is(modalWord|alwaysWord|wishWord|preferWord) || before.is(projectWord) ||
			!before.is(functionWord) && s.at(i+1).is(forbidWord|mannerVerb)):
			return i
		case framed && i > start+1 && (!before.is(functionWord) || before.is(fillerWord)) &&
			(t.is(forbidWord|alwaysWord|ensureWord|mannerVerb) || t.is(verbWord) && (opensObject(s.at(i+1)) || before.text == "please")):
			return i
		}
	}
	return len(s)
}

// opensObject reports whether a word shows the one before it to be a verb.
func opensObject(t *token) bool {
	return t.is(nameForm|codeForm) || oneOf(t.text, "the", "your", "a", "an", "me", "it", "them")
}

// isFrame reports whether a stretch sets the scene for a clause to come.
func isFrame(ts tokens, m *mood) bool {
	switch first := ts[0]; first.text {
	case "for", "in", "at", "on", "with", "across", "during", "until", "till", "through", "as", "to", "instead of", "rather than":
		return m == nil
	default:
		return first.is(occasionWord|standingWord|fleetingWord) || m == nil && first.is(calendarWord)
	}
}

// trails reports whether a stretch only adds to the clause before it.
func trails(ts tokens, m *mood) bool {
	return (m == nil || ts[0].is(occasionWord)) && !ts[0].is(reasonWord|personWord|anaphorWord|deicticWord|askingWord|auxiliaryWord) &&
		(ts[0].is(occasionWord) || ts.classes()&auxiliaryWord == 0)
}

// isDependent reports whether the stretch at start only looks like a clause of its
// own: a purpose ("so we don't break it"), or a second verb under the modal before.
func isDependent(s tokens, start int, before *clause) bool {
	switch s.at(start - 1).text {
	case "so":
		return !s.at(start-2).is(pauseForm|ruleWord) && s[start].is(personWord)
	case "and":
		return s[start].is(verbWord) && before.at(before.head).is(modalWord) && before.subject().classes()&personWord == 0
	}
	return false
}
