package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestComplaintsThatRecurAreARule(t *testing.T) {
	for want, turns := range map[string][]string{
		"2 No SQL in the handler":       {"why is there SQL in the handler again?", "Why is there still SQL in this handler"},
		"2 Stop adding banner comments": {"you keep adding banner comments", "why are you adding banner comments again?"},
		"2 Regenerate the snapshots":    {"you forgot to regenerate the snapshots", "why didn't you regenerate the snapshots?"},
		"3 Let me merge":                {"open the PR, I will merge", "I'll merge it", "looks fine. I'm going to merge"},
		"3 Don't push":                  {"don't push", "Rename it, but do not push yet", "fix the typo. dont push"},
	} {
		equal(t, turns[0], queue(history(turns...)), want)
		equal(t, "said once", queue(history(turns[0])), "")
	}
}

func TestAComplaintRestatesOnlyItsOwnSide(t *testing.T) {
	const complaint = "why are you vendoring the fonts again?"
	equal(t, "ban", queue(history("never vendor fonts", complaint)), "2 Never vendor fonts")
	equal(t, "order", queue(history("always vendor fonts", complaint)), "1 Always vendor fonts")
}

func TestSuggestionsSupportARuleButMakeNone(t *testing.T) {
	asked := []string{"should we sign the tarball?", "did you sign the tarball?", "do we need to sign the tarball"}
	equal(t, "alone", queue(history(asked...)), "")
	equal(t, "with an order", queue(history(append(asked, "sign the tarball")...)), "4 Sign the tarball")
}

func TestAFaultThatKeepsComingUp(t *testing.T) {
	turns := []string{"the linter is failing", "fix the lint errors", "there are lint warnings"}
	equal(t, "twice", queue(history(turns[:2]...)), "")
	r := Build(history(turns...))[0]
	equal(t, "text", r.Text, "Run the linter before you finish, and fix what it reports")
	equal(t, "why", r.Why, "You raised this in 3 sessions. The wording is sluice's.")
	equal(t, "in the product", queue(history("the cart shows duplicate rows", "I see duplicate emails", "the menu is duplicated")), "")
}

func TestABanThatIsMostlyLiftedIsNoRule(t *testing.T) {
	turns := []string{"don't push", "do not push"}
	for i := range 20 {
		turns = append(turns, fmt.Sprintf("Part %d is good. Push", i))
	}
	equal(t, "queue", queue(history(turns...)), "")
}

func TestABanOnAStepIsNotANarrowerOne(t *testing.T) {
	equal(t, "queue", queue(history("never push to main", "don't push yet")), "1 Never push to main")
}

func TestAStatementInTheProductsTermsRanksLower(t *testing.T) {
	in := history("never rotate ledgers", "never rotate wombats", "the wombat is slow", "that wombat was empty", "this wombat looks odd")
	equal(t, "queue", queue(in), "1 Never rotate ledgers\n1 Never rotate wombats")
}

func TestALongHistoryNeedsMoreEvidence(t *testing.T) {
	for sessions, want := range map[int]int{30: longQueue, 500: shortQueue} {
		in := history(slices.Repeat([]string{"hello"}, sessions)...)
		for i := range 30 {
			in.Observations = append(in.Observations, said(fmt.Sprint("once", i), 1, fmt.Sprintf("never touch pkg%d_a or lib%d_b", i, i)))
		}
		equal(t, fmt.Sprint(sessions), strings.Count(queue(in), "\n")+1, want)
	}
}

func TestWordingAvoidsASlip(t *testing.T) {
	equal(t, "queue", queue(history("add a tests", "add a tests", "add tests for the parser")), "3 Add tests for the parser")
}

func TestWordingDoesNotLeanOnTheConversation(t *testing.T) {
	in := history("append that to the release ledger", "append that to the release ledger", "append the totals to the release ledger")
	equal(t, "queue", queue(in), "3 Append the totals to the release ledger")
}

func TestWordingEndsOnNoConjunction(t *testing.T) {
	equal(t, "text", tidy("check that the tags were signed if"), "check that the tags were signed")
}

func TestAPracticeThatMustOpenTheInstruction(t *testing.T) {
	equal(t, "verb", queue(history("plan the change first", "make a plan before you edit")), "2 Plan the change first")
	equal(t, "object", queue(history("start on the plan", "finish the plan", "start on the plan now")), "")
}

func TestAFaultCountsInAnyOfItsWordings(t *testing.T) {
	in := history("two new PR comments came in", "are the PR comments right?", "look at the PR comments", "address the comments from the nightly bot")
	equal(t, "queue", queue(in), "4 Read the review comments on a pull request, and address the valid ones")
}
