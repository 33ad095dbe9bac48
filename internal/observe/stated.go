package observe

import "strings"

// templateBytes is the length from which no one types a turn twice alike.
const templateBytes = 300

// stated returns the rules that the person stated, in the order they were said.
func stated(s Session) []Observation {
	var all []Observation
	var r statementReader
	for _, turn := range s.Turns {
		found := r.read(turn.Text, turn.Time)
		if len(found) == 0 {
			continue
		}
		template := templateOf(turn.Text)
		for _, o := range found {
			// A copy, so that the observation does not keep the whole turn in memory.
			o.Quote = strings.Clone(o.Quote)
			o.ID, o.Observer, o.Template = NewID(turn.ID, o.Quote), Version, template
			o.SessionID, o.Agent, o.Verified = s.ID, s.Agent, s.Verified
			o.TurnID, o.Time, o.Anchor = turn.ID, turn.Time, turn.Anchor
			all = append(all, o)
		}
	}
	return all
}

func templateOf(turn string) string {
	if len(turn) < templateBytes {
		return ""
	}
	var text strings.Builder
	text.Grow(len(turn) + 1)
	for field := range strings.FieldsSeq(turn) {
		text.WriteString(field)
		text.WriteByte(' ')
	}
	if text.Len() <= templateBytes {
		return ""
	}
	return NewID(text.String())
}
