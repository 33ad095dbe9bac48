package rules

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/observe"
)

func Example() {
	set := Build(Input{Today: "2026-03-20", Observations: []*observe.Observation{
		said("a1", 1, "we're on pnpm here, stop running npm"),
		said("b2", 2, "use pnpm, not npm", in("acme/web")),
		said("c3", 3, "keep functions short"),
	}})
	listed, fewer := set.Listed(2)
	for _, r := range listed {
		fmt.Printf("%s %s (%s)\n%s\n", r.ID, r.Text, r.Scope, r.Why)
	}
	fmt.Println(fewer, "more")
	// Output:
	// a1 Use pnpm, not npm (personal)
	// You said this in 2 sessions across 2 repositories.
	// 1 more
}

func TestEchoesCountOnce(t *testing.T) {
	const quote = "never force push"
	template := func(o *observe.Observation) { o.Template = "t" }
	capture := func(lag time.Duration) func(*observe.Observation) {
		return func(o *observe.Observation) { o.Verified, o.Time = false, o.Time.Add(lag) }
	}
	for name, test := range map[string]struct {
		second   observations
		sessions int
	}{
		"another session":  {observations{said("b", 2, quote)}, 2},
		"the same session": {observations{said("b", 2, quote, during("session-a"))}, 1},
		"another machine":  {observations{said("a", 1, quote, template)}, 1},
		"a fork":           {observations{said("a", 1, quote, during("fork"))}, 1},
		"a resumed session that says it again": {
			observations{said("a", 1, quote, during("z")), said("b", 2, quote, during("z"))}, 1,
		},
		"the same turn":   {observations{said("b", 1, quote, func(o *observe.Observation) { o.TurnID = "turn-a" })}, 1},
		"a template":      {observations{said("b", 2, quote, template)}, 1},
		"a capture":       {observations{said("b", 1, quote, capture(time.Minute))}, 1},
		"a later capture": {observations{said("b", 1, quote, capture(5*time.Hour))}, 2},
	} {
		set := build(append(test.second, said("a", 1, quote, template)))
		equal(t, name+": rules", len(set), 1)
		equal(t, name+": sessions", set[0].Sessions, test.sessions)
	}
}

func TestScope(t *testing.T) {
	set := Build(Input{Observations: observations{
		said("one", 1, "sign your tags"),
		said("general", 1, "never force push", func(o *observe.Observation) { o.General = true }),
	}})
	for id, want := range map[string]string{"one": "acme/api", "general": Personal} {
		equal(t, id, find(t, set, id).Scope, want)
	}
	equal(t, "target", find(t, set, "one").Target, Instructions)
}

func TestARepeatedWordingIsPreferred(t *testing.T) {
	set := build(observations{said("a", 1, "Use pnpm, not npm."), said("b", 2, "always use pnpm, never npm"), said("c", 3, "use pnpm, not npm")})
	equal(t, "text", set[0].Text, "Use pnpm, not npm.")
}

func TestHomes(t *testing.T) {
	for _, home := range targetHints {
		equal(t, home.reason, suggestTarget(&Rule{Scope: Personal, Text: home.example}), home.target)
	}
	equal(t, "passing fact", suggestTarget(&Rule{Scope: Personal, Expires: today}), Active)
}

func TestConflicts(t *testing.T) {
	pnpm := observations{said("a", 1, "use pnpm, not npm"), said("b", 2, "we use pnpm")}
	set := build(append(pnpm, said("c", 3, "use npm, not pnpm"), said("d", 4, "sign your tags")))
	wantListed(t, set, "c", "a")
	a, c := find(t, set, "a"), find(t, set, "c")
	equal(t, "conflicts", fmt.Sprint(a.Conflicts, a.Later, c.Conflicts, c.Later), "[c] false [a] true")
	_, fewer := set.Listed(2)
	equal(t, "fewer", fewer, 1)

	for name, other := range map[string]*observe.Observation{
		"another repository": said("c", 3, "use npm, not pnpm", in("acme/web")),
		"a weak one-off":     said("c", 3, "use npm, not pnpm", weak),
		"an expired rule":    said("c", 3, "use npm, not pnpm", until("2026-03-04")),
	} {
		equal(t, name, len(find(t, build(append(pnpm, other)), "a").Conflicts), 0)
	}
}

func TestRetractionNeverSupports(t *testing.T) {
	back := said("b", 2, "forget what I said about never squashing", func(o *observe.Observation) { o.Kind = observe.Retraction })
	r := find(t, build(observations{said("a", 1, "never squash"), back}), "a")
	equal(t, "sessions and conflicts", fmt.Sprint(r.Sessions, r.Conflicts), "1 [b]")
}

func TestWeakNeedsRepeating(t *testing.T) {
	set := build(observations{
		said("a", 1, "sign your tags", weak),
		said("b", 1, "vendor the modules", weak), said("c", 2, "vendor the modules", weak),
		said("d", 1, "dont force push this", weak), said("e", 2, "never force push"),
	})
	listed, fewer := set.Listed(1)
	equal(t, "listed and fewer", fmt.Sprint(len(listed), fewer), "2 0")
	wantListed(t, set, "d", "b")
	equal(t, "text", set[0].Text, "Never force push")
}

func TestClearerRulesRankFirst(t *testing.T) {
	quotes := []string{"never vendor modules", "sign your tags", "if it rains, close the roof", "copy parseInvoice there", "lay out folders like so:"}
	var all observations
	for i, quote := range quotes {
		all = append(all, said(fmt.Sprint("a", i), i+1, quote), said(fmt.Sprint("b", i), i+2, quote))
	}
	wantListed(t, build(all), "a0", "a1", "a2", "a3")
}

func TestLooseLinksDoNotChain(t *testing.T) {
	words := strings.Fields("amber basalt cobalt dune ember fjord garnet heath indigo jasper kelp lichen")
	var all observations
	for i := range len(words) - 4 {
		all = append(all, said(fmt.Sprint("a", i), 2*i+1, strings.Join(words[i:i+3], " ")), said(fmt.Sprint("b", i), 2*i+2, strings.Join(words[i:i+4], " ")))
	}
	for _, r := range build(all) {
		if r.Sessions > 4 {
			t.Errorf("%d sentences became one rule", r.Sessions)
		}
	}
}

func TestExpiry(t *testing.T) {
	const quote = "Don't deploy to staging"
	for name, test := range map[string]struct {
		first, second *observe.Observation
		want          string
	}{
		"last day":     {said("a", 1, quote, until("2026-03-06")), said("b", 2, quote, until(today)), "pending " + today},
		"past":         {said("a", 1, quote, until("2026-03-06")), said("b", 2, quote, weak), "expired 2026-03-06"},
		"said after":   {said("a", 1, quote, until("2026-03-06")), said("b", 9, quote, weak), "pending "},
		"said plainly": {said("a", 1, quote), said("b", 2, quote, until("2026-03-06")), "pending "},
	} {
		set := build(observations{test.first, test.second})
		equal(t, name, string(set[0].Status)+" "+set[0].Expires, test.want)
		listed, fewer := set.Listed(2)
		equal(t, name+": shown", len(listed)+fewer == 1, set[0].Status == Pending)
	}
}

func TestTextIsOneLine(t *testing.T) {
	equal(t, "text", build(observations{said("a", 1, "sign\n\tyour\u2028tags ")})[0].Text, "Sign your tags")
}

func TestFind(t *testing.T) {
	set := build(observations{said("ab1", 1, "sign your tags"), said("ab2", 2, "never squash"), said("cd", 3, "never squash")})
	equal(t, "a later member", find(t, set, "C").ID, "ab2")
	if _, err := set.Find("ab"); !errors.Is(err, ErrAmbiguous) || !strings.Contains(err.Error(), "ab2, ab1") {
		t.Errorf("ambiguous prefix: %v", err)
	}
	for _, id := range []string{"", "x"} {
		if _, err := set.Find(id); !errors.Is(err, ErrNotFound) {
			t.Errorf("id %q: %v", id, err)
		}
	}
}

func TestCaseMakesNoSecondRepository(t *testing.T) {
	set := build(observations{said("a", 1, "always squash"), said("b", 2, "always squash", in("Acme/API")), said("c", 3, "never squash", in("ACME/api"))})
	r := find(t, set, "a")
	equal(t, "rule", fmt.Sprint(r.Scope, r.Repositories, r.Conflicts), "acme/api[acme/api] [c]")
}

// Two machines in different time zones may date one passing fact differently.
func TestCopiesThatDisagreeOnTheLastDay(t *testing.T) {
	const quote = "Don't deploy today"
	set := build(observations{
		said("a", 1, quote, until("2026-03-01")), said("a", 1, quote, until("2026-03-02"), during("z")),
		said("b", 1, quote, until("2026-03-01"), during("z")),
	})
	equal(t, "rule", set[0].Text+" "+set[0].Expires, quote+" 2026-03-02")
}
