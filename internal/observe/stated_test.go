package observe

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

var wednesday = time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC)

func said(text string) []Observation {
	return stated(Session{Turns: []Turn{{ID: "t", Text: text, Time: wednesday}}})
}

func quotesOf(found []Observation) (quotes []string) {
	for _, o := range found {
		quotes = append(quotes, o.Quote)
	}
	return quotes
}

func TestRulesAreStrongAndQuotedWhole(t *testing.T) {
	for text := range strings.Lines(`use pnpm, not npm
Always store money as integer cents.
Never edit files under gen/ by hand.
Run make lint before every commit.
never amend, make a new commit
no any types. type it properly
rebase onto main, don't merge main in
Don’t push to main.
NEVER use --no-verify
allways squash before merging
dont suppress warnings, fix them
stop creating summary files
We don't use default exports in this codebase.
in this project we name interfaces without a prefix
I prefer composition over inheritance
Each public method needs a docstring.
Tests should never depend on wall-clock time
Business logic belongs in services, not controllers
From now on, answer in Spanish.
Every time you finish a task, update NOTES.md
when you change a public API, update the docs
when writing tests use table-driven cases
Only commit when I ask you to.
I don't want you to commit anything without my approval
always use typed commit subjects (feat:, fix: and so on)
never say "you're absolutely right"
one component per file
tabs not spaces
force pushes are not allowed on release branches
our convention is to prefix private fields
migrations are generated, don't write them by hand
no need to rebuild after every change
for any UI work use the shared components
main is frozen until Friday
we use pnpm here, not npm
Money is always stored as integer cents, never floats.
I don't want silent fallbacks
id prefer named exports over default ones
after each task commit your work
you're not supposed to modify generated code
new migrations should go in db/next
respond in Portuguese
for dates we use dayjs
whenever possible use the standard library
when you create a PR assign it to me
on every PR request a review from the bot
at the end of every task, update the changelog
when I say ship it, commit and push
singletons are an anti-pattern
I'm not a fan of nested ternaries
we tend to use hooks rather than classes
we will be using pnpm for this project
I don't want comments in the code
no mocks/stubs in e2e tests
from now on i'll handle deployments`) {
		text = strings.TrimSpace(text)
		if found := said(text); len(found) != 1 || found[0].Weak || found[0].Quote != text {
			t.Errorf("%s\n\tgot %+v", text, found)
		}
	}
}

func TestTasksReportsAndQuestionsGiveNothing(t *testing.T) {
	for text := range strings.Lines(`commit this
run the tests
continue
keep fixing the errors
fix the lint errors
fix all the failing tests and commit
run the linter and fix any warnings
don't commit yet
Don't forget to commit
do not edit any files
don't change anything, just explain
skip the linter for now
remove all unused imports
rename it everywhere
make sure the tests pass
All tests should pass
write tests for the parser
let's use sqlite for this
I want to add a dark mode
you can try again
never do that again
we need to fix some merge conflicts
we don't need to commit
run pnpm build
run the linter for this project
squash commits and push
follow the instructions in the doc
go ahead and update the rule
don't change the parser
never mind
the button should always be visible
users should never see a stack trace
when the user clicks save, show a toast
the upload never finishes
always fails on the second run
no errors in the log
I don't know why the tests fail
I was away until Monday
ship it this week
why do you always use npm?
why did you push with no review, every merge needs one
should we always squash?
can we use tabs instead of spaces
let's say we never squash commits
add a test so we don't break this in the future
use redis if you want
do not start implementing the changes
don't use mocks for this task
before we continue, commit the branch
can we not use docker instead of podman?
add comments where appropriate
duplicate instances are not allowed
project roadmaps, milestones and so on
Remember: the staging password is [redacted:password]
always use [redacted:api-key]`) {
		if found := said(text); len(found) > 0 {
			t.Errorf("%sgot %+v", text, found)
		}
	}
}

func TestPossibleOneOffsAreWeak(t *testing.T) {
	for _, text := range []string{"keep the changelog current", "don't restart the worker process", "we don't need backward compatibility"} {
		if found := said(text); len(found) != 1 || !found[0].Weak {
			t.Errorf("%s: got %+v", text, found)
		}
		if found := said(text + ". Put that in AGENTS.md."); len(found) != 1 || found[0].Weak {
			t.Errorf("%s, to be written down: got %+v", text, found)
		}
	}
}

func TestQuotesLeaveOutWhatSurroundsTheRule(t *testing.T) {
	for text, want := range map[string][]string{
		"no, use pnpm, not npm":                                        {"use pnpm, not npm"},
		"Fix the login bug. Always sign tags. Then open a PR.":         {"Always sign tags."},
		"never skip hooks, then fix the build":                         {"never skip hooks"},
		"fix the build (never edit generated files) and push":          {"never edit generated files"},
		"that's wrong don't use wildcard imports":                      {"don't use wildcard imports"},
		"@src/app.ts we never use default exports":                     {"we never use default exports"},
		"Could you please always sign tags?":                           {"always sign tags"},
		"add a rule that migrations must be reversible":                {"migrations must be reversible"},
		"doesn't AGENTS.md say to run the linter before pushing?":      {"run the linter before pushing"},
		"keep in mind that the backend runs in docker":                 {"the backend runs in docker"},
		"can you avoid using inline styles?":                           {"avoid using inline styles"},
		"I don't want stubs in e2e tests, why is one there?":           {"I don't want stubs in e2e tests"},
		"write a rule for agents to ensure that tags are signed":       {"tags are signed"},
		"as I said before we don't use classes":                        {"we don't use classes"},
		"didn't I tell you to use the design system?":                  {"use the design system"},
		"Follow these rules:\n1. small commits\n2. draft PRs":          {"small commits", "draft PRs"},
		"Always sign tags. Always sign tags.":                          {"Always sign tags."},
		"House rules:\n- squash on merge\n- node 22 only\n\nfix CI":    {"squash on merge", "node 22 only"},
		"Remember:\n\n1. small commits\n2. draft PRs\n\nNow add login": {"small commits", "draft PRs"},
		"Remember: target node 18. Now fix the build.":                 {"target node 18."},
		"**Remember:** small commits":                                  {"small commits"},
		"error: boom\n\nnever swallow exceptions":                      {"never swallow exceptions"},
		"```\nx\n```\nnever swallow exceptions":                        {"never swallow exceptions"},
		"> shall I amend?\nnever amend commits":                        {"never amend commits"},
	} {
		if got := quotesOf(said(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRememberTakesAnyStatementWhole(t *testing.T) {
	for _, text := range []string{
		"target node 18", "yarn", "the lockfile stays out of git", "USE uv!!! pip is wrong", "no ^ or ~ ranges",
		`use """ for docstrings`, "end statements with ;", "`gofmt -s`", "just push, we don't do PRs here",
		"remember to tidy", "skip the slow suite for now",
	} {
		if found := said("Remember: " + text); len(found) != 1 || found[0].Weak || found[0].Quote != text {
			t.Errorf("%s: got %+v", text, found)
		}
	}
}

func TestOthersWordsGiveNothing(t *testing.T) {
	const rule = "Never edit generated files by hand."
	for _, shape := range []string{
		"```\n%s\n```", "look: ```text\n%s\n```", "~~~\n%s", "````\n```\n%s\n```\n````", "`%s`", "``%s``", "> %s",
		`what does "%s" mean`, "it printed “%s”", "the banner '%s' is ugly", "it has \"one line\n%s\nand more\"",
		"\"\"\"\n%s\n\"\"\"", "<details>\n%s\n</details>", "The docs say: %s", "the reviewer wrote:\n\n%s", "see\n\n    %s",
		"// %s", "@@ -1 +1 @@\n- %s", "+%s", "warning: %s", "gen.go:12:3: %s", "2027-03-01T10:00:00Z %s", "[lint] %s",
		"WARN %s", "Error (active)\tIDE1\t%s\tApp", "CA1000: %s", "$ make\n%s", "Traceback (most recent call last):\n%s", "⏺ %s",
		"Implement this plan\n\n# Plan\n\n## Steps\n- %s", "- **Scope**: a\n- **Risk**: b\n- **Note**: c\n\n%s",
	} {
		if found := said(fmt.Sprintf(shape, rule)); len(found) > 0 {
			t.Errorf("%q: got %q", shape, quotesOf(found))
		}
	}
}

func TestKinds(t *testing.T) {
	for text, want := range map[string]Kind{
		"I prefer small commits":             Preference,
		"never force push":                   Constraint,
		"we use pnpm":                        Decision,
		"no, use pnpm":                       Correction,
		"stop adding emoji":                  Correction,
		"forget what I said about squashing": Retraction,
		"we no longer use yarn":              Retraction,
		"we don't squash anymore":            Retraction,
		"you can push to main again":         Retraction,
		"Remember: we no longer use yarn":    Retraction,
	} {
		if found := said(text); len(found) != 1 || found[0].Weak || found[0].Kind != want {
			t.Errorf("%s: got %+v, want a strong %s", text, found, want)
		}
	}
}

func TestGeneral(t *testing.T) {
	for text, want := range map[string]bool{
		"use tabs in all my projects":                        true,
		"In every repo, sign commits":                        true,
		"Always sign tags. That goes for all of our repos.":  true,
		"never force push, whatever the project":             true,
		"Remember: small commits, across projects":           true,
		"never force push in this repo":                      false,
		"always enable lint in all projects in the solution": false,
	} {
		if found := said(text); len(found) != 1 || found[0].General != want {
			t.Errorf("%s: got %+v, want General %v", text, found, want)
		}
	}
}

func TestObservationCarriesItsSource(t *testing.T) {
	turn := Turn{ID: "t1", Text: "ok. never force push", Time: wednesday, Anchor: anchor.Anchor{Branch: "main"}}
	got := stated(Session{ID: "s1", Agent: "copilot", Verified: true, Turns: []Turn{turn}})
	want := Observation{
		ID: NewID("t1", "never force push"), Kind: Constraint, SessionID: "s1", Agent: "copilot", Verified: true,
		TurnID: "t1", Time: wednesday, Anchor: turn.Anchor, Quote: "never force push", Observer: Version, Cue: "always",
	}
	if len(got) != 1 || got[0] != want {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestTemplateFingerprintsLongTurnsWhateverTheirSpacing(t *testing.T) {
	long := "Always sign tags. " + strings.Repeat("Some background. ", 20)
	template := said(long)[0].Template
	if respaced := said(strings.ReplaceAll(long, ". ", ".\n\n"))[0].Template; template == "" || respaced != template {
		t.Errorf("templates %q and %q should be one", template, respaced)
	}
	if said(long + "More.")[0].Template == template {
		t.Error("another turn has the same template")
	}
	if padded := said("Always sign tags." + strings.Repeat(" ", 400))[0].Template; padded != "" {
		t.Errorf("a short turn has the template %q", padded)
	}
}

func TestAFullTurnKeepsStrongRulesOverWeakOnes(t *testing.T) {
	var text strings.Builder
	for i := range 2 * maxPerTurn {
		fmt.Fprintf(&text, "don't commit the %c script\n", 'b'+i)
	}
	found := said(text.String() + "never force push")
	if len(found) != maxPerTurn || found[maxPerTurn-1].Quote != "never force push" {
		t.Errorf("got %q", quotesOf(found))
	}
}
