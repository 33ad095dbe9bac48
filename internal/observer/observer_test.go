package observer_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/observer"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// scripted answers each prompt.
type scripted func(prompt string) string

func (s scripted) Ask(_ context.Context, q model.Question) (string, error) { return s(q.Prompt), nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// storeOf stores one session for each text, named s1, s2 and so on from the newest.
func storeOf(dir string, texts ...string) *workspace.Workspace {
	ws := must(workspace.Open(workspace.Options{Dir: dir}))
	at := anchor.Anchor{Repository: "acme/api", Branch: "main", Head: strings.Repeat("3f2a9c1d", 5), Source: anchor.FromLog}
	must(0, ws.Update(context.Background(), func(tx *workspace.Tx) error {
		for i, text := range texts {
			id, when := fmt.Sprint("s", i+1), time.Date(2026, 7, 20-i, 9, 0, 0, 0, time.UTC)
			must(0, tx.Put(must(store.Candidate{
				SessionID: id, Agent: "claude", Producer: "claude-code", Verified: true, ObservedAt: when, ExtractedAt: when,
				Source: id + ".jsonl", SourceHash: strings.Repeat("0", 64),
				Turns: []store.Turn{{ID: observe.NewID(id), Role: store.User, Time: when, Anchor: &at, Text: text, Number: 1}},
			}.Encode())))
		}
		return nil
	}))
	return ws
}

func found(findings ...string) string { return `{"found": [` + strings.Join(findings, ",") + `]}` }

func finding(turn, quote, key, rule string) string {
	return fmt.Sprintf(`{"turn": %q, "quote": %q, "key": %q, "rule": %q, "sure": true}`, turn, quote, key, rule)
}

// drafts returns the stored wording of each session that has a finding.
func drafts(ws *workspace.Workspace) map[string]string {
	bySession := map[string]string{}
	for o := range must(ws.Read()).Observations() {
		bySession[o.SessionID] = o.Draft
	}
	return bySession
}

func ExampleRun() {
	dir := must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	ws := storeOf(dir, "why is there SQL in the handler again?")
	asker := scripted(func(string) string {
		return found(finding("t1", "SQL in the handler again", "no-sql", "Keep SQL out of handlers."), finding("t1", "use tabs", "tabs", ""))
	})

	fmt.Println(observer.Waiting(ws, must(ws.Read())), "waiting")
	report := must(observer.Run(context.Background(), ws, asker, observer.Options{Model: "scripted"}))
	fmt.Println(report.Found, "kept,", report.Discarded.NotSaid, "invented")
	fmt.Println(observer.Waiting(ws, must(ws.Read())), "waiting")
	// Output:
	// 1 waiting
	// 1 kept, 1 invented
	// 0 waiting
}

func TestKeysFlowToTheNextBatch(t *testing.T) {
	long := strings.Repeat(" and so on", 30)
	ws := storeOf(t.TempDir(), "no SQL here"+long, "queries belong elsewhere"+long)
	asker := scripted(func(prompt string) string {
		if strings.Contains(prompt, "no SQL here") {
			return found(finding("t1", "no SQL here", "sql", "No SQL."))
		}
		if !strings.Contains(prompt, `{"key":"sql","rule":"No SQL."}`) {
			t.Error("the second prompt lacks the first one's rule")
		}
		return found(finding("t1", "queries belong elsewhere", "sql", "No SQL."))
	})
	report := must(observer.Run(t.Context(), ws, asker, observer.Options{BatchTokens: 100}))
	if got := drafts(ws); report.Calls != 2 || len(got) != 2 || got["s1"] != "No SQL." || got["s2"] != "" {
		t.Errorf("%d calls gave the drafts %q", report.Calls, got)
	}
}

func TestAnswerHoldsNoTextOfAnotherSession(t *testing.T) {
	const wording = "Never name the harbour project in a commit message."
	ws := storeOf(t.TempDir(), "never name the Harbour project in a commit message", "you leaked the name again")
	must(observer.Run(t.Context(), ws, scripted(func(string) string {
		return found(finding("t1", "never name the Harbour project", "name", wording), finding("t2", "you leaked the name", "name", wording))
	}), observer.Options{}))
	if got := drafts(ws); len(got) != 2 || got["s1"] != wording || got["s2"] != "" {
		t.Errorf("got the drafts %q", got)
	}
}

func TestWordingIsCleanedAndScanned(t *testing.T) {
	token := secrettest.Token()
	ws := storeOf(t.TempDir(), "log in first", "log in first")
	report := must(observer.Run(t.Context(), ws, scripted(func(string) string {
		return found(`{"turn": "t1", "quote": "log in first", "key": "login", "rule": "\u001b[31mUse\n`+token+`"}`,
			finding("t2", "log in first", token, ""))
	}), observer.Options{}))
	if got := drafts(ws); len(got) != 1 || !strings.HasPrefix(got["s1"], "Use [redacted:") || report.Discarded.Credential != 1 {
		t.Errorf("got the drafts %q, and discarded %+v", got, report.Discarded)
	}
}

func TestLooselyTypedFindingsAreKept(t *testing.T) {
	ws := storeOf(t.TempDir(), "log in first", "log out last")
	report := must(observer.Run(t.Context(), ws, scripted(func(string) string {
		return found(`{"turn": 1, "quote": "log in first", "key": null, "rule": "Log in.", "sure": "true"}`,
			finding("T2", "log out last", "out", "Log out."), `"t1"`, `{"turn": "t1", "quote": ["log in first"]}`)
	}), observer.Options{}))
	if got := drafts(ws); got["s1"] != "Log in." || got["s2"] != "Log out." || report.Discarded != (observer.Discarded{Malformed: 2}) {
		t.Errorf("got the drafts %q, and discarded %+v", got, report.Discarded)
	}
}

func TestForgottenDuringACall(t *testing.T) {
	long := strings.Repeat(" and so on", 30)
	dir := t.TempDir()
	ws := storeOf(dir, "first words"+long, "second words"+long)
	report := must(observer.Run(t.Context(), ws, scripted(func(string) string {
		must(0, must(workspace.Open(workspace.Options{Dir: dir})).Update(t.Context(), func(tx *workspace.Tx) error {
			for _, id := range []string{"s1", "s2"} {
				must(0, tx.Bury(store.Tombstone{SessionID: id, By: "dev", At: time.Now()}))
			}
			return nil
		}))
		return found(finding("t1", "first words", "first", ""))
	}), observer.Options{BatchTokens: 100}))
	if files := must(ws.Read()).Names(store.AnswersDir); report.Calls != 1 || len(files) != 0 {
		t.Errorf("%d calls stored %q", report.Calls, files)
	}
}

func TestRunStopsAfterThreeFailures(t *testing.T) {
	ws := storeOf(t.TempDir(), "one", "two", "three", "four", "five")
	report := must(observer.Run(t.Context(), ws, scripted(func(string) string { return "no" }), observer.Options{BatchTokens: 1}))
	if report.Calls != 3 || !report.Stopped || report.Waiting != 5 {
		t.Errorf("got %+v", report)
	}
}
