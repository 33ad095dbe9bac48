package observe

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/english"
)

func TestClausesArePartsOfTheTurn(t *testing.T) {
	texts := turnText()
	rapid.Check(t, func(t *rapid.T) {
		turn := texts.Draw(t, "turn")
		for _, c := range Analyze(turn).Clauses {
			if quote := turn[c.Start:c.End]; quote == "" || quote != strings.TrimSpace(quote) || !utf8.ValidString(quote) {
				t.Fatalf("bad clause %q", quote)
			}
		}
	})
}

func TestTheEndOfALongTurnIsRead(t *testing.T) {
	const last = "archive the nightly snapshots"
	turn := strings.Repeat("The importer is slow. ", 3*maxClauses) + last
	clauses := Analyze(turn).Clauses
	if c := clauses[len(clauses)-1]; len(clauses) > maxClauses || turn[c.Start:c.End] != last || c.Role != Instructs {
		t.Errorf("%d clauses, ending with %+v", len(clauses), c)
	}
}

// A word that package meaning drops would turn a pair into a single word, which matches far more.
func TestEveryWordOfAPracticeIsAKeyword(t *testing.T) {
	for name, wordings := range english.Table(requestTable) {
		for wording := range strings.SplitSeq(wordings[strings.Index(wordings, "=")+1:], ",") {
			wording = strings.TrimLeft(wording, "! \n\t")
			if (name == practiceRow || name == faultRow || name == banRow) && len(Keywords(wording)) != len(strings.Fields(wording)) {
				t.Errorf("%q has %d keywords", wording, len(Keywords(wording)))
			}
		}
	}
}

func TestWhatFollowsAPasteIsRead(t *testing.T) {
	for _, turn := range []string{
		"<pasted_content id=\"a1\">\nNever use TLS.\n</pasted_content id=\"a1\">\nalways use pnpm",
		"see <pasted_content>\nNever use TLS.\n</pasted_content> always use pnpm",
		"Change the prompt to:\n```\nNever use TLS.\n```\nalways use pnpm",
	} {
		if got := quotesOf(said(turn)); !slices.Equal(got, []string{"always use pnpm"}) {
			t.Errorf("%q gave %q", turn, got)
		}
	}
}
