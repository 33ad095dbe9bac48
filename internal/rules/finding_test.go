package rules

import (
	"fmt"
	"testing"

	"github.com/sluice/sluice/internal/observe"
)

// found adds a model's finding that quotes all of turn i, and returns its id.
func found(in *Input, i int, key, draft string) string {
	turn := &in.Turns[i]
	turn.Examined = true
	o := turn.member(fmt.Sprint("f", len(in.Findings)), observe.Preference, turn.Text).Observation
	o.Key, o.Draft, o.Observer = key, draft, "model"
	in.Findings = append(in.Findings, o)
	return o.ID
}

func TestFindingsJoinByKeyQuoteAndLink(t *testing.T) {
	in := history("why is there SQL in the handler?", "always put queries in the repository layer", "storage leaked into the route", "never use emoji")
	first := found(&in, 0, "sql", "Keep SQL out of handlers.")
	found(&in, 1, "sql", "")
	other := found(&in, 2, "storage", "Hide storage from routes.")
	in.Turns[3].Examined = true
	equal(t, "queue", queue(in), "2 Always put queries in the repository layer\n1 storage leaked into the route\n1 Never use emoji")

	in.Links = []Link{{A: first, B: other, Opposite: true}}
	equal(t, "opposed", fmt.Sprint(find(t, Build(in), first).Conflicts), "["+other+"]")
	in.Links[0].Opposite = false
	r := find(t, Build(in), other)
	equal(t, "joined", fmt.Sprint(r.Sessions, r.Key, " ", r.Draft), "3sql Keep SQL out of handlers.")
}

func TestAModelDecidesNothing(t *testing.T) {
	in := history("never use emoji", "always squash commits", "those little pictures again", "so many tiny commits", "keep each commit")
	emoji, squash := in.Observations[0].ID, in.Observations[1].ID
	decideOn(&in, find(t, Build(in), emoji), Reject)
	decideOn(&in, find(t, Build(in), squash), Approve)
	found(&in, 0, "plain", "Write plain text.")
	revived := found(&in, 2, "plain", "")
	reworded := found(&in, 3, squash, "Fold the branch into one commit.")
	opposite := found(&in, 4, "unsquashed", "Never squash commits.")
	in.Links = []Link{{A: revived, B: reworded}, {A: reworded, B: opposite}}

	set := Build(in)
	equal(t, "rejected", find(t, set, revived).Status, Rejected)
	r := find(t, set, reworded)
	equal(t, "approved", fmt.Sprint(r.Status, "|", r.Text, "|", r.Draft, r.Conflicts), "approved|Always squash commits|["+find(t, set, opposite).ID+"]")
}

func TestAnUnsureFindingNeedsRepeating(t *testing.T) {
	in := history("odd spacing here", "more odd gaps")
	found(&in, 0, "tabs", "Indent with tabs.")
	in.Findings[0].Weak = true
	equal(t, "once", queue(in), "")
	found(&in, 1, "tabs", "")
	in.Findings[1].Weak = true
	equal(t, "twice", queue(in), "2 More odd gaps")
}

func TestAPoorModelPushesNothingAside(t *testing.T) {
	in := history("never use emoji", "always sign the release tags", "hello there")
	before := queue(in)
	in.Turns[0].Examined, in.Turns[1].Examined = true, true
	found(&in, 2, "greeting", "Greet.")
	equal(t, "queue", queue(in), before+"\n1 hello there")
}
