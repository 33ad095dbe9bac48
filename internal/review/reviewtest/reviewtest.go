// Package reviewtest builds small real stores for the tests of review and its screen.
package reviewtest

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Repository is where everything is said.
const Repository = "acme/api"

// Fixture is a reviewer over a scratch store. Its clock starts on 2026-03-10.
type Fixture struct {
	*review.Reviewer
	tb testing.TB
}

// New returns a fixture on which each quote was said in two sessions. The first ranks highest.
func New(tb testing.TB, quotes ...string) Fixture {
	b := Fixture{NewReviewer(tb.TempDir()), tb}
	for i, quote := range quotes {
		b.Say(quote, i+1)
		b.Say(quote, i+2)
	}
	return b
}

// NewReviewer returns a reviewer whose clock moves on a second at each reading.
func NewReviewer(dir string) *review.Reviewer {
	var ticks atomic.Int64
	return &review.Reviewer{By: "dev", Workspace: Must(workspace.Open(workspace.Options{Dir: dir, Now: func() time.Time {
		return noon(0).Add(time.Duration(ticks.Add(1)) * time.Second)
	}}))}
}

func noon(daysAgo int) time.Time { return time.Date(2026, 3, 10-daysAgo, 12, 0, 0, 0, time.Local) }

// Anchor is the anchor of everything that is said.
func Anchor() anchor.Anchor {
	return anchor.Anchor{Repository: Repository, Branch: "main", Head: strings.Repeat("3f2a9c1d", 5), Source: anchor.FromLog}
}

// said returns the observations of a new session in which quote was said.
func said(quote string, daysAgo int) store.ObservationFile {
	id := observe.NewID(quote, noon(daysAgo).Format(time.DateOnly))
	return store.ObservationFile{SessionID: "s" + id, Repository: Repository, Verified: true, Observations: []observe.Observation{{
		ID: id, Kind: observe.Preference, SessionID: "s" + id, Agent: "copilot", Verified: true,
		TurnID: "t" + id, Time: noon(daysAgo), Anchor: Anchor(), Quote: quote,
	}}}
}

// Say stores a new session in which quote was said.
func (b Fixture) Say(quote string, daysAgo int) { b.Put(said(quote, daysAgo).Encode()) }

// Scratch is for an Example, which has no [testing.TB]. It returns a reviewer over
// a store in which quote was said once, and the function that deletes the store.
func Scratch(quote string) (*review.Reviewer, func()) {
	reviewer := NewReviewer(Must(os.MkdirTemp("", "store")))
	w := Must(reviewer.Store.Lock(context.Background(), nil))
	defer w.Close()
	return Must(reviewer, w.Put(Must(said(quote, 1).Encode()))), func() { _ = os.RemoveAll(reviewer.Store.Dir) }
}

// Must returns value, or panics with err.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Put stores an encoded file.
func (b Fixture) Put(file store.File, err error) {
	b.Must(err)
	b.Write(func(w *store.Writer) error { return w.Put(file) })
}

// Write runs write under the store's lock.
func (b Fixture) Write(write func(*store.Writer) error) {
	w, err := b.Store.Lock(context.Background(), nil)
	b.Must(err)
	defer w.Close()
	b.Must(write(w))
}

// Must ends the test on an error.
func (b Fixture) Must(err error) {
	b.tb.Helper()
	if err != nil {
		b.tb.Fatal(err)
	}
}

// Ledger returns every decision.
func (b Fixture) Ledger() []rules.Decision { return Must(b.Read()).Decisions }

// Rule returns the rule that has quote among its evidence.
func (b Fixture) Rule(quote string) rules.Rule {
	b.tb.Helper()
	for _, r := range Must(b.Read()).Rules() {
		for _, o := range r.Evidence {
			if o.Quote == quote {
				return r
			}
		}
	}
	b.tb.Fatalf("no rule quotes %q", quote)
	return rules.Rule{}
}

// Do decides on the rule that quotes quote, as a command would.
func (b Fixture) Do(action rules.Action, quote string, typed review.Typed) []review.Outcome {
	b.tb.Helper()
	outcomes, err := b.Decide(context.Background(), nil, review.Request{ID: b.Rule(quote).ID, Action: action, Typed: typed})
	b.Must(err)
	return outcomes
}

// Want requires the size of the ledger, and the status of the rule of each quote.
func (b Fixture) Want(decisions int, statuses map[string]rules.Status) {
	b.tb.Helper()
	if got := len(b.Ledger()); got != decisions {
		b.tb.Errorf("the ledger holds %d decisions, want %d", got, decisions)
	}
	for quote, want := range statuses {
		if got := b.Rule(quote).Status; got != want {
			b.tb.Errorf("%q is %s, want %s", quote, got, want)
		}
	}
}
