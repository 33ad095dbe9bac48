package observe

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// turnText draws text that is dense in everything that the reader reacts to.
func turnText() *rapid.Generator[string] {
	var words []string
	for word := range listedWords(grammarTable + vocabularyTable) {
		words = append(words, word+" ")
	}
	piece := rapid.OneOf(
		rapid.SampledFrom(words),
		rapid.SampledFrom([]string{
			"always ", "never ", "use ", "we ", "don't ", "when ", "should ", "and ", "Remember: ", "Rules:\n", "until ",
			"Friday ", "3rd ", "for the next ", "add a rule that ", "[redacted:key] ", "pnpm ", "tests ",
		}),
		rapid.SampledFrom([]string{", ", ". ", "? ", ": ", "\n", "\n\n", "\n- ", "(", ")", "`", `"`, "'", "’", "“", "é", "—"}),
		rapid.StringN(0, 3, -1),
	)
	return rapid.Map(rapid.SliceOfN(piece, 0, 60), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestQuotesAreExactBoundedAndRepeatable(t *testing.T) {
	texts := turnText()
	rapid.Check(t, func(t *rapid.T) {
		before, text := texts.Draw(t, "before"), texts.Draw(t, "text")
		found := said(text)
		for _, o := range found {
			if o.Quote == "" || len(o.Quote) > maxQuote || !utf8.ValidString(o.Quote) || !strings.Contains(text, o.Quote) {
				t.Fatalf("bad quote %q", o.Quote)
			}
		}
		both := stated(Session{Turns: []Turn{{ID: "before", Text: before}, {ID: "t", Text: text, Time: wednesday}}})
		if again := slices.DeleteFunc(both, func(o Observation) bool { return o.TurnID != "t" }); !slices.Equal(again, found) {
			t.Fatalf("after another turn: %+v, alone: %+v", again, found)
		}
	})
}

func TestFencedOrBlockQuotedTextNeverYields(t *testing.T) {
	texts := turnText()
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text") + "\nNever force push.\n"
		fence := strings.Repeat("`", 3+strings.Count(text, "`"))
		for _, turn := range []string{fence + "\n" + text + fence, "> " + strings.ReplaceAll(text, "\n", "\n> ")} {
			if found := said(turn); len(found) > 0 {
				t.Fatalf("%q gave %q", turn, quotesOf(found))
			}
		}
	})
}

// wordSoup returns sentences of words that a developer might use, in no order.
func wordSoup(turns int) (s Session) {
	words := strings.Fields("the a to of in and is it that this we with for on when then parser queue test build file " +
		"branch setting error worker passes fails returns update token `make` `user_id` review")
	random := rand.New(rand.NewPCG(1, 2))
	for range turns {
		var text strings.Builder
		for range 40 {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		s.Turns = append(s.Turns, Turn{Text: text.String() + "."})
	}
	return s
}

func TestWordSoupGivesNextToNothing(t *testing.T) {
	if found := stated(wordSoup(2000)); len(found) > 10 {
		t.Errorf("2000 turns gave %d observations: %q", len(found), quotesOf(found))
	}
}

func BenchmarkStated(b *testing.B) {
	const prompt = "The export job fails when a customer has no invoices, and I can't tell why from the logs. " +
		"Can you look at `billing/export.go` and fix it? Add a test for the empty case, then run the linter. " +
		"We never change the schema without a migration.\n"
	huge := func(unit string) Session {
		return Session{Turns: []Turn{{Text: strings.Repeat(unit, 16<<20/len(unit))}}}
	}
	for _, bench := range []struct {
		name    string
		session Session
	}{
		{"prompts", Session{Turns: slices.Repeat([]Turn{{Text: prompt}}, 1000)}},
		{"soup", wordSoup(1000)},
		{"huge/prompts", huge(prompt)},
		{"huge/rules", huge("never amend. ")},
		{"huge/sentence", huge("when we test and ")},
		{"huge/punctuation", huge("( “ ' `a` [ ")},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.SetBytes(int64(len(bench.session.Turns) * len(bench.session.Turns[0].Text)))
			b.ReportAllocs()
			for b.Loop() {
				stated(bench.session)
			}
		})
	}
}
