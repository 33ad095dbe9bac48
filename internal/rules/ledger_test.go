package rules

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/observe"
)

func TestStanding(t *testing.T) {
	// Each decision is its action and the places of those it replaces.
	for ledger, want := range map[string]Status{
		"approve":                                   Approved,
		"approve, approve":                          Approved,
		"approve, reject":                           Disputed,
		"approve, retire 0":                         Retired,
		"approve, retire 0, approve 0":              Disputed,
		"approve, supersede 0":                      Superseded,
		"approve, reject, approve 0 1":              Approved,
		"reject, supersede":                         Rejected,
		"approve, undo 0":                           Pending,
		"approve, retire 0, undo 1":                 Approved,
		"approve, retire 0, undo 1, undo 0":         Pending,
		"approve, undo 0, undo 1":                   Approved,
		"approve, undo 0, reject":                   Rejected,
		"approve, undo 0, reject 1":                 Rejected,
		"approve, reject, approve 0 1, undo 2":      Disputed,
		"reject, approve 0, undo 1, approve 1":      Approved,
		"reject, approve 0, retire 1, undo 2":       Approved,
		"approve, retire 0, undo 1, undo 1":         Approved,
		"approve, reject 0, undo 1, retire 0, undo": Retired,
		"approve 9":                                 Approved,
	} {
		var decisions []Decision
		for i, entry := range strings.Split(ledger, ", ") {
			words := strings.Fields(entry)
			d := decide(fmt.Sprint(i), Action(words[0]), []string{"a"}, words[1:]...)
			d.At = time.Unix(int64(100-i), 0) // The clocks run backwards.
			decisions = append(decisions, d)
		}
		equal(t, ledger, build(observations{said("a", 1, "sign your tags")}, decisions...)[0].Status, want)
	}
}

func TestOneUndoDoesNotJoinTwoRules(t *testing.T) {
	set := build(observations{said("a", 1, "always squash"), said("b", 2, "never squash")},
		decide("1", Approve, []string{"b"}), decide("2", Supersede, []string{"a"}), decide("3", Undo, []string{"a", "b"}, "1", "2"))
	equal(t, "rules", len(set), 2)
	for _, r := range set {
		equal(t, r.ID, fmt.Sprint(r.Status, len(r.History)), "pending2")
	}
}

func TestRejectionSticks(t *testing.T) {
	set := build(observations{
		said("older", 1, "no git push --force, ever"), said("a", 2, "never force push"), said("later", 3, "dont force-push pls"),
	}, decide("1", Reject, []string{"a"}))
	equal(t, "rules", len(set), 1)
	r := find(t, set, "a")
	equal(t, "rule", fmt.Sprint(r.ID, " ", r.Status, r.Sessions), "older rejected3")
}

func TestEvidenceDoesNotFuseDecidedRules(t *testing.T) {
	set := build(observations{
		said("a", 1, "sign release tags with gpg"), said("b", 2, "sign release tags with cosign"), said("bridge", 3, "sign release tags"),
	}, decide("1", Approve, []string{"a"}), decide("2", Reject, []string{"b"}))
	equal(t, "a", find(t, set, "a").Status, Approved)
	equal(t, "b", find(t, set, "b").Status, Rejected)
}

func TestTwoMachinesDecideOneRule(t *testing.T) {
	for _, test := range []struct {
		quote  string
		action Action
		want   string
	}{
		{"Never force push.", Reject, "1 disputed"},
		{"no force pushing on any branch", Approve, "1 approved"},
		{"no force pushing on any branch", Reject, "1 disputed"},
	} {
		set := build(observations{said("a", 1, "never force push branches"), said("b", 2, strings.Replace(test.quote, "push.", "push branches.", 1))},
			decide("1", Approve, []string{"a"}), decide("2", test.action, []string{"b"}))
		equal(t, test.quote, fmt.Sprint(len(set), " ", set[0].Status), test.want)
	}
}

func TestApprovalOverrides(t *testing.T) {
	d := decide("1", Approve, []string{"a"})
	d.Text, d.Scope, d.Target = "Use pnpm, not npm.", Personal, QualityBar
	set := build(observations{said("a", 1, "use npm, not pnpm", until("2026-03-02")), said("b", 2, "use npm, not pnpm")}, d)
	r := find(t, set, "a")
	equal(t, "rule", fmt.Sprintln(r.Status, r.Text, r.Scope, r.Target, r.Expires), "approved Use pnpm, not npm. personal quality-bar \n")
	equal(t, "the opposite of the approved text", find(t, set, "b").Status, Pending)
}

func TestSaidAgainAfterAnApprovalExpired(t *testing.T) {
	d := decide("1", Approve, []string{"a"})
	d.Expires = "2026-03-06"
	set := build(observations{said("a", 1, "don't deploy"), said("b", 10, "don't deploy"), said("c", 11, "don't deploy")}, d)
	wantListed(t, set, "b", "a")
	equal(t, "the old rule", set[1].Status, Expired)
}

func TestApprovalOutlivesEvidence(t *testing.T) {
	d := decide("1", Approve, []string{"a", "b"})
	d.Text, d.Scope = "Sign your tags.", "acme/api"
	for name, input := range map[string]Input{
		"forgotten":        {},
		"partly forgotten": {Observations: observations{said("b", 2, "sign tags")}},
		"retracted":        {Retracted: observations{said("a", 1, "sign tags"), said("b", 2, "sign tags")}},
		"said anew":        {Observations: observations{said("c", 3, "always sign tags")}},
	} {
		input.Decisions = []Decision{d, decide("2", Reject, []string{"gone"})}
		set := Build(input)
		wantListed(t, set, "a")
		r := find(t, set, "b")
		equal(t, name, fmt.Sprintln(len(set), r.Status, r.Text, r.Scope), "1 approved Sign your tags. acme/api\n")
	}
	retired := build(nil, d, decide("2", Retire, d.Observations, "1"))
	equal(t, "retired", fmt.Sprintln(retired[0].Status, retired[0].Text), "retired Sign your tags.\n")
}

func TestRetractedKeepsIDAndDecision(t *testing.T) {
	input := Input{Retracted: observations{said("a", 1, "sign tags")}, Decisions: []Decision{decide("1", Reject, []string{"a"})}}
	equal(t, "rules without evidence", len(Build(input)), 0)
	input.Observations = observations{said("b", 2, "always sign your tags")}
	r := find(t, Build(input), "a")
	equal(t, "rule", fmt.Sprint(r.Status, r.Sessions), "rejected1")
}

func TestAddedRule(t *testing.T) {
	d := decide("1", Approve, []string{"added"})
	o := said("x", 1, "")
	d.Text, d.Origin = "Sign your tags.", &Origin{SessionID: o.SessionID, TurnID: o.TurnID, Time: o.Time, Anchor: o.Anchor}
	r := find(t, build([]*observe.Observation{said("b", 2, "always sign tags")}, d), "b")
	equal(t, "rule", fmt.Sprintln(r.ID, r.Status, r.Sessions, r.Scope), "added approved 2 acme/api\n")
}
