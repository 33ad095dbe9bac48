package observe

import (
	"slices"
	"strings"
	"testing"
)

// clausesOf parses the last sentence of text as a turn's reader does.
func clausesOf(text string) []clause {
	var r statementReader
	r.read(text, wednesday)
	return r.clauses
}

func TestMoodsRecogniseTheirExamples(t *testing.T) {
	for _, m := range moods {
		if m.reason == "" || len(m.examples) == 0 {
			t.Errorf("mood %s needs a reason and examples", m.name)
		}
		for _, example := range m.examples {
			if found := clausesOf(example); len(found) == 0 || found[0].mood == nil || found[0].mood.name != m.name {
				t.Errorf("%q is not in the mood %s", example, m.name)
			}
		}
	}
}

func TestCuesHoldOfTheirExamplesOnly(t *testing.T) {
	for _, q := range slices.Concat(reachCues, ruleCues, taskCues) {
		holds := func(c clause) bool { return c.mood != nil && q.holds(&c) }
		example := q.example
		if q.name == "buried" {
			example = strings.Repeat("Some background. ", longTurn/10) + example
		}
		if q.reason == "" || !slices.ContainsFunc(clausesOf(example), holds) {
			t.Errorf("cue %s needs a reason, and must hold of %q", q.name, q.example)
		}
		if neutral := "tell someone"; q.name != "terse" && slices.ContainsFunc(clausesOf(neutral), holds) {
			t.Errorf("cue %s holds of %q", q.name, neutral)
		}
	}
}

func TestEveryListedWordIsReadAsOneToken(t *testing.T) {
	for text, c := range listedWords(grammarTable + vocabularyTable) {
		z := newSentenceReader(strings.ToUpper(text))
		if s, _ := z.next(nil); len(s.tokens) != 1 || s.tokens[0].class&c != c {
			t.Errorf("%q is read as %v", text, s.tokens)
		}
	}
	if last := class(1) << (len(strings.Fields(classNames)) - 1); last != pastForm {
		t.Errorf("classNames ends at bit %b, want %b", last, pastForm)
	}
}
