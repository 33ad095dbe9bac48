package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
)

// history makes one session of each text, a day apart, as propose would store them.
func history(texts ...string) Input {
	in := Input{Today: today}
	place := &anchor.Anchor{Repository: "acme/api"}
	for i, text := range texts {
		turn := Turn{ID: fmt.Sprint("t", i), Session: &Session{SessionID: fmt.Sprint("s", i), Verified: true}, Time: day(i), Anchor: place, Text: text}
		in.Turns = append(in.Turns, turn)
		in.Observations = append(in.Observations, observed(observe.Session{
			ID: turn.SessionID, Verified: true, Turns: []observe.Turn{{ID: turn.ID, Text: text, Time: turn.Time, Anchor: *place}},
		})...)
	}
	return in
}

func observed(s observe.Session) (all observations) {
	for _, o := range observe.Observe(s) {
		all = append(all, &o)
	}
	return all
}

func day(i int) time.Time { return time.Date(2026, 1, 1+i, 12, 0, 0, 0, time.UTC) }

// queue describes the default queue as "sessions text" lines.
func queue(in Input) string {
	listed, _ := Build(in).Listed(0)
	var lines []string
	for _, r := range listed {
		lines = append(lines, fmt.Sprint(r.Sessions, " ", r.Text))
	}
	return strings.Join(lines, "\n")
}

// decideOn appends a decision on a rule, as review makes one, and returns its id.
func decideOn(in *Input, r Rule, action Action, changes ...func(*Decision)) string {
	d := Decision{ID: fmt.Sprint("d", len(in.Decisions)), Action: action, At: day(len(in.Turns) - 1).Add(time.Duration(1+len(in.Decisions)) * time.Minute)}
	if r.Cite(&d); action == Approve {
		d.Text, d.Scope, d.Body = r.Wording(), r.Scope, r.Body
	}
	for _, change := range changes {
		change(&d)
	}
	in.Decisions = append(in.Decisions, d)
	return d.ID
}

func undo(in *Input, id string) {
	in.Decisions = append(in.Decisions, Decision{ID: "undo-" + id, Action: Undo, Replaces: []string{id}, At: day(400 + len(in.Decisions))})
}

var ledgerRequests = []string{
	"The import is slow. Speed it up, and record it in the audit ledger please",
	"can you also record this in the audit ledger?",
	"Rework the parser. Then record the change in the audit ledger.",
	"you didn't record it in the audit ledger",
}

func TestARepeatedRequestIsARule(t *testing.T) {
	in := history(ledgerRequests...)
	equal(t, "stored observations", len(in.Observations), 0)
	equal(t, "queue", queue(in), "4 Record the change in the audit ledger")
	equal(t, "said once", queue(history(ledgerRequests[0])), "")
}

func TestWordingIsWholeAndNamesTheOccasion(t *testing.T) {
	in := history("update the changelog for the", "update the changelog", "update the changelog when done")
	equal(t, "queue", queue(in), "3 Update the changelog when done")
}

func TestAnApprovedTextKeepsItsCase(t *testing.T) {
	in := history("always sign the release tags")
	decideOn(&in, Build(in)[0], Approve, func(d *Decision) { d.Text = "always sign the release tags" })
	equal(t, "text", Build(in)[0].Text, "always sign the release tags")
}

func TestWhatRecursWithoutBeingARule(t *testing.T) {
	for name, text := range map[string]string{
		"a chore":            "commit the changes and push them",
		"an errand":          "fix the flaky importer",
		"a look":             "check how the ledger is exported",
		"a tour":             "talk me through the ledger",
		"a feature":          "I need to be able to archive a ledger",
		"a bare verb":        "confirm",
		"a bare noun":        "the audit ledger",
		"a question":         "always use pnpm?",
		"a question in kana": "never use mocks ですか",
		"an Arabic mark":     "always use pnpm؟",
		"a Spanish question": "¿always use pnpm.",
		"a report":           "build failed on the runner",
		"a success":          "build successful on the runner",
		"a compiler":         "src/a.cs(3,%d): warning CA1822: Do not declare visible instance fields",
		"a bare diagnostic":  "error[E0382]: use of moved value, always clone buffers",
		"a linter":           "  12:%d  error  Do not use a plain object as a type  no-restricted-types",
		"a product's prompt": "Try this on bot %d\n\nYou are a travel agent.\n\nAlways answer in French. Never mention rivals.",
		"an announced one":   "Set the system prompt of bot %d to:\n\nAlways answer in French.\n\nNever mention rivals.",
		"an editor's words":  "We hit this:\n```\ncode %d\n```\nHow do I solve it? If you offer a patch, annotate the hunks.",
	} {
		var texts []string
		for i := range 5 {
			texts = append(texts, strings.ReplaceAll(text, "%d", fmt.Sprint(i+1)))
		}
		equal(t, name, queue(history(texts...)), "")
	}
}

func TestSharedWordsDoNotMakeOneRule(t *testing.T) {
	for name, pair := range map[string][2]string{
		"a shared verb":    {"never guess it", "never guess the invoice currency"},
		"vague clauses":    {"always validate them", "always validate webhook signatures"},
		"another object":   {"never mock the clock in tests", "never mock the network in tests"},
		"a negation":       {"archive the nightly snapshots", "donot archive the nightly snapshots"},
		"rivals":           {"indent the templates with tabs", "indent the templates with spaces"},
		"a reversed order": {"seed the sandbox before migrating", "seed the sandbox after migrating"},
	} {
		for _, r := range Build(history(pair[0], pair[1], pair[0]+".", pair[1]+".", pair[0], pair[1])) {
			holds := func(text string) bool {
				return slices.ContainsFunc(r.Evidence, func(o *observe.Observation) bool { return strings.TrimSuffix(o.Quote, ".") == text })
			}
			if holds(pair[0]) && holds(pair[1]) {
				t.Errorf("%s: %q are one rule", name, pair)
			}
		}
	}
}

func TestRestatementsCountAsSessions(t *testing.T) {
	in := history("always sign the release tags", "Cut 2.1 and sign the release tag", "did you sign the release tag?", "don't sign the release tag this time")
	equal(t, "queue", queue(in), "2 Always sign the release tags")
}

func TestSaidAgain(t *testing.T) {
	const added = "Widgets are better than gadgets."
	in := history("always sign the release tags", "hello")
	decideOn(&in, Build(in)[0], Approve)
	in.Decisions = append(in.Decisions, Decision{
		ID: "add", Action: Approve, At: day(1), Observations: []string{"added"}, Text: added, Scope: "acme/api",
		Origin: &Origin{TurnID: "added", Time: day(1), Anchor: anchor.Anchor{Repository: "acme/api"}},
	})
	r := find(t, Build(in), "added")
	equal(t, "added from a checkout", fmt.Sprint(r.Sessions, " ", r.Why), "0 You added this.")

	later := history("always sign the release tags", "hello", "please sign the release tag", "Look. "+strings.ToLower(added), "widgets are better than gadgets?")
	later.Decisions = in.Decisions
	set := Build(later)
	equal(t, "rules", len(set), 2)
	for _, r := range set {
		equal(t, r.Text, len(r.SaidAgain()), 1)
	}
}

func TestDecisionsOnDerivedRules(t *testing.T) {
	in := history(ledgerRequests...)
	before := Build(in)[0]
	decideOn(&in, before, Reject)
	d := in.Decisions[0]
	equal(t, "what the last release checks", len(d.Observations) == 1 && d.Origin != nil && !d.Adds(), true)

	more := history(append(slices.Clone(ledgerRequests), slices.Repeat([]string{"record that in the audit ledger"}, 9)...)...)
	more.Decisions = in.Decisions
	set := Build(more)
	equal(t, "after more turns", fmt.Sprint(len(set), set[0].Status, set[0].Sessions, set[0].ID == before.ID), "1rejected13 true")

	// With the other sessions forgotten nothing recurs, but the cited clause is still found.
	in = history(ledgerRequests...)
	decideOn(&in, before, Approve)
	in.Turns = in.Turns[:1]
	equal(t, "evidence", find(t, Build(in), before.ID).Sessions, 1)
}

func TestMergeAndDetach(t *testing.T) {
	in := history("never squash", "always keep history linear and complete", "Never squash.")
	sessions := func() string {
		var counts []string
		for _, r := range Build(in) {
			counts = append(counts, fmt.Sprint(r.Sessions, r.Status))
		}
		return strings.Join(counts, " ")
	}
	set := Build(in)
	merge := decideOn(&in, set[0], Merge, func(d *Decision) { d.Merged = set[1].Members })
	equal(t, "merged", sessions(), "3pending")
	approval := decideOn(&in, Build(in)[0], Approve)
	equal(t, "approved", sessions(), "3approved")

	last := in.Observations[2].ID
	detach := decideOn(&in, Build(in)[0], Detach, func(d *Decision) { d.Detached = []string{last} })
	equal(t, "detached", sessions(), "1pending 2approved")
	rejection := decideOn(&in, find(t, Build(in), last), Reject)
	equal(t, "decided apart", sessions(), "2approved 1rejected")

	undo(&in, rejection)
	undo(&in, detach)
	equal(t, "detachment undone", sessions(), "3approved")
	undo(&in, approval)
	undo(&in, merge)
	equal(t, "merge undone", sessions(), "2pending 1pending")
}

func TestWorkflows(t *testing.T) {
	const prompt = "Prepare release %d of the storefront. Pull the main branch and run the whole suite. Write the notes from the merged " +
		"pull requests, grouped by area.\n- Tag the commit with the version.\n- Build the archives for every platform.\n" +
		"- Open a draft announcement, and wait for my approval before you send anything to the customers."
	in := history(fmt.Sprintf(prompt, 1), fmt.Sprintf(prompt, 2), fmt.Sprintf(prompt, 3))
	steps := []observe.Step{"format", "lint", suite, "commit"}
	for i, first := range steps {
		for _, then := range steps[i+1:] {
			for n, o := range ran(string(first+then), 3, first, then) {
				o.SessionID = fmt.Sprint("work", n)
				in.Observations = append(in.Observations, o)
			}
		}
	}
	workflows := func() Set { return slices.DeleteFunc(Build(in), func(r Rule) bool { return r.Kind != Workflow }) }
	found := workflows()
	if len(found) != 2 {
		t.Fatalf("got %d workflows, want 2", len(found))
	}
	equal(t, "chain", found[0].Body, "1. Run the formatter.\n2. Run the linter.\n3. Run the full suite.\n4. Commit.\n")
	equal(t, "prompt", found[1].Text+"|"+found[1].Body, "Prepare release 3 of the storefront|"+fmt.Sprintf(prompt, 3))

	decideOn(&in, found[1], Approve)
	equal(t, "once approved", len(workflows()), 2)
	in.Turns = nil
	equal(t, "once forgotten", find(t, workflows(), found[1].ID).Body, found[1].Body)
}

func TestTheDefaultQueue(t *testing.T) {
	var all observations
	for i, step := range []observe.Step{"lint", "format", "build", "audit", "tidy"} {
		all = append(all, ran(string(step), 9-i, step, "commit", in(fmt.Sprint("acme/", i)))...)
	}
	for i := range 30 {
		all = append(all, said(fmt.Sprint("once", i), 1, fmt.Sprintf("never touch pkg%d_a or lib%d_b", i, i)))
	}
	listed, fewer := build(append(all, said("weak", 1, "sign your tags", weak))).Listed(0)
	var kinds strings.Builder
	for _, r := range listed {
		kinds.WriteByte(r.Kind[0])
	}
	equal(t, "kinds", kinds.String(), strings.Repeat("s", longQueue)+"hhh")
	equal(t, "fewer", fewer, 30-longQueue)
}

func TestTerraformValidateBeforePlan(t *testing.T) {
	in := Input{Today: today}
	for i := range 7 {
		s := observe.Session{ID: fmt.Sprint(i), Verified: true}
		for j, line := range []string{"terraform fmt", "tflint", "terraform validate", "terraform plan -out p", "terraform apply p"} {
			if i > 0 || j != 2 {
				s.Commands = append(s.Commands, observe.Command{ID: fmt.Sprint(i, j), Text: line, Time: day(i), Anchor: anchor.Anchor{Repository: "acme/infra"}})
			}
		}
		in.Observations = append(in.Observations, observed(s)...)
	}
	if got := queue(in); !strings.Contains(got, "6 Run `terraform validate` before `terraform plan`.") {
		t.Errorf("the queue is\n%s", got)
	}
}

func TestTidy(t *testing.T) {
	for quote, want := range map[string]string{
		"and please dont forget to sign tags": "sign tags",
		"Can you sign the tags too, please":   "sign the tags",
		"Don't forget the changelog.":         "Don't forget the changelog.",
		"never say please":                    "never say please",
		"android builds need a key":           "android builds need a key",
		"let's sign the tags":                 "sign the tags",
		"we should also sign tags though":     "sign tags",
		"you should be signing tags":          "you should be signing tags",
		"dont sign tags":                      "don't sign tags",
		"please please":                       "please please",
	} {
		equal(t, quote, tidy(quote), want)
	}
}

func drawHistory(t *rapid.T) Input {
	return history(rapid.SliceOfN(rapid.SampledFrom(append([]string{
		"always use pnpm, not npm", "use pnpm", "we use yarn here", "never record anything in the audit ledger", "please squash the commits",
		"always squash commits", "dont forget to squash", "never squash commits", "indent templates with tabs", "indent templates with spaces",
	}, ledgerRequests...)), 2, 14).Draw(t, "turns")...)
}

func TestOrderOfTurnsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawHistory(t)
		mined := Mine(in)
		if set := mined.Rules(nil, today); len(set) > 0 {
			decideOn(&in, rapid.SampledFrom(set).Draw(t, "rule"), rapid.SampledFrom([]Action{Approve, Reject}).Draw(t, "action"))
		}
		want := mined.Rules(in.Decisions, today)
		in.Turns = rapid.Permutation(slices.Concat(in.Turns, in.Turns)).Draw(t, "order")
		if got := Build(in); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestApprovingFindsNoNewConflict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawHistory(t)
		mined := Mine(in)
		listed, _ := mined.Rules(nil, today).Listed(0)
		for _, r := range listed {
			now, _ := mined.Rules(in.Decisions, today).Find(r.ID)
			if len(now.Conflicts) != len(r.Conflicts) {
				t.Fatalf("%q had the conflicts %v, and now has %v", r.Text, r.Conflicts, now.Conflicts)
			}
			if len(r.Conflicts) == 0 {
				decideOn(&in, now, Approve)
			}
		}
		for _, r := range mined.Rules(in.Decisions, today) {
			if r.Status == Disputed || r.Status == Approved && len(r.Conflicts) > 0 {
				t.Fatalf("%q is %s, with the conflicts %v", r.Text, r.Status, r.Conflicts)
			}
		}
	})
}

func TestRewordingsOfAnAddedRuleJoinIt(t *testing.T) {
	for rule, turns := range map[string][]string{
		"Write tests for every new feature": {"add some tests for this", "can you write tests for the new endpoint"},
		"Always add a changeset.":           {"can you create a changeset for this", "you forgot the changeset"},
		"Never push to main":                {"dont push to main!", "stop pushing straight to master"},
		"Run tests":                         {"run tests", "now run the tests"},
	} {
		in := history(turns...)
		in.Decisions = []Decision{{
			ID: "add", Action: Approve, At: day(-1), Observations: []string{"added"}, Text: rule, Scope: "acme/api",
			Origin: &Origin{TurnID: "added", Time: day(-1), Anchor: anchor.Anchor{Repository: "acme/api"}},
		}}
		equal(t, "queue", queue(in), "2 "+rule)
	}
}
