package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// candidate stores prompts, each with a reply. Their ids are stem+"1", stem+"3" and so on.
func candidate(b reviewtest.Fixture, session, stem string, prompts ...string) {
	c := store.Candidate{SessionID: session, Agent: "copilot", Verified: true}
	for _, prompt := range prompts {
		for _, turn := range []store.Turn{{Role: store.User, Text: prompt}, {Role: store.Assistant, Text: "Migrations stay reversible."}} {
			turn.ID, turn.Time, turn.Anchor = fmt.Sprint(stem, len(c.Turns)+1), b.Now(), new(reviewtest.Anchor())
			c.Turns = append(c.Turns, turn)
		}
	}
	store.Number(c.Turns)
	b.Put(c.Encode())
}

func TestAddFindsItsTurn(t *testing.T) {
	b := reviewtest.New(t)
	candidate(b, "alpha", "aa", "fix the build", "that migration has no way back, make it reversible", "提交前先跑测试")
	candidate(b, "alpha2", "bb", "hello")
	candidate(b, "grown", "cc", "fix the build")
	candidate(b, "grown", "dd", "name the tests", "drop the cache")
	candidate(b, "gone", "ee", "fix the build")
	candidate(b, "fork", "ee", "fix the build", "go on")
	b.Write(func(w *store.Writer) error {
		return w.Bury(store.Tombstone{SessionID: "gone", Turns: []string{"ee1"}, At: b.Now()})
	})
	for i, c := range []struct{ from, text, want string }{
		{"alpha", "Keep the migrations reversible.", "turn aa3"},
		{"alpha", "先跑测试", "turn aa5"},
		{"alpha2", "Unrelated words.", "turn bb1"},
		{"alpha:1", "Unrelated words.", "turn aa1"},
		{"GR:DD1", "Other words.", "turn dd1"},
		{"grown:3", "More words.", "turn dd3"},
		{"alpha", "Unrelated words.", "yours are 1, 3, 5"},
		{"alp", "x", "more than one session"},
		{"beta", "x", "no stored session"},
		{":1", "x", "no stored session"},
		{"alpha:2", "x", "the agent's reply"},
		{"alpha:7", "x", "no such turn"},
		{"alpha:", "x", "no such turn"},
		{"alpha:aa", "x", "more than one turn"},
		{"grown:1", "x", "2 of them have a turn 1; name it by its id: cc1, dd1"},
		{"gone", "x", "forgotten"},
		{"fork:1", "x", "no such turn"},
	} {
		outcomes, err := b.Add(t.Context(), c.from, review.Typed{review.Text: fmt.Sprint(c.text, " #", i)})
		got := fmt.Sprint(err)
		if err == nil {
			got = "turn " + outcomes[0].Decision.Origin.TurnID
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("--from %s %q: got %s, want %s", c.from, c.text, got, c.want)
		}
	}
	b.Want(6, nil)
}

func TestAddedRuleIsOneRuleLikeAnyOther(t *testing.T) {
	b := reviewtest.New(t, squash)
	candidate(b, "alpha", "aa", "hello")
	add := func() { reviewtest.Must(b.Add(t.Context(), "alpha", review.Typed{review.Text: keep})) }
	add()
	candidate(b, "alpha", "bb", "a better match: squash commits never")
	add()
	b.Want(2, statuses{keep: rules.Approved, squash: rules.Superseded})
	b.Do(rules.Retire, keep, nil)
	add()
	b.Want(4, statuses{keep: rules.Approved})
	if r := b.Rule(keep); r.Sessions != 1 || r.Evidence[0].TurnID != "aa1" || r.Scope != reviewtest.Repository || r.Target != rules.Instructions {
		t.Errorf("the rule is %+v", r)
	}
}

func TestQuoteIsShownAfterWhatIsStoredOfTheReply(t *testing.T) {
	for truncated, want := range map[bool]string{false: "… so on. The end.", true: "The start. And …"} {
		b := reviewtest.New(t)
		c := store.Candidate{SessionID: "s", Agent: "copilot", Verified: true}
		for i, turn := range []store.Turn{
			{Role: store.Assistant, Text: "The start." + strings.Repeat(" And so on.", 40) + " The end.", Truncated: truncated},
			{Role: store.User, Text: pnpm},
		} {
			turn.ID, turn.Time, turn.Anchor = fmt.Sprint("t", i), b.Now(), new(reviewtest.Anchor())
			c.Turns = append(c.Turns, turn)
		}
		store.Number(c.Turns)
		b.Put(c.Encode())
		added, err := b.Add(t.Context(), "s", review.Typed{review.Text: pnpm})
		b.Must(err)
		q, err := b.Queue(0)
		b.Must(err)
		card, err := q.Card(added[0].Rule.ID, 1)
		b.Must(err)
		shown, err := q.Context(card.Evidence[0])
		b.Must(err)
		if start, end, _ := strings.Cut(want, "…"); !strings.HasPrefix(shown.Reply, start) || !strings.HasSuffix(shown.Reply, end) {
			t.Errorf("the reply is %q, want %q", shown.Reply, want)
		}
	}
}
