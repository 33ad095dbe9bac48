package review_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

const (
	pnpm   = "Always use pnpm."
	squash = "Always squash commits."
	keep   = "Never squash commits."
	docs   = "Always update the changelog."
)

type statuses = map[string]rules.Status

func TestApprovalRecordsTheWholeRule(t *testing.T) {
	b := reviewtest.New(t, pnpm)
	before := b.Rule(pnpm)
	d := b.Do(rules.Approve, pnpm, nil)[0].Decision
	if d.Text != pnpm || d.Scope != "acme/api" || d.Target != rules.Instructions || d.By != "dev" || !slices.Equal(d.Observations, before.Members) {
		t.Errorf("recorded %+v", d)
	}
	edit := b.Do(rules.Approve, pnpm, review.Typed{review.Text: "Use pnpm."})[0].Decision
	if !slices.Equal(edit.Replaces, []string{d.ID}) || edit.Scope != d.Scope || b.Rule(pnpm).Text != "Use pnpm." {
		t.Errorf("the edit recorded %+v", edit)
	}
}

func TestTargetFollowsAnEditUnlessItWasChosen(t *testing.T) {
	b := reviewtest.New(t, pnpm)
	for _, step := range []struct {
		typed review.Typed
		want  rules.Target
	}{
		{review.Typed{review.Scope: "personal", review.Expires: "7d"}, rules.Active},
		{review.Typed{review.Expires: "never"}, rules.ToolPreferences},
		{review.Typed{review.Target: "quality-bar"}, rules.QualityBar},
		{review.Typed{review.Expires: "7d"}, rules.QualityBar},
		{review.Typed{review.Scope: "ACME/api"}, rules.Instructions},
	} {
		if got := b.Do(rules.Approve, pnpm, step.typed)[0].Decision.Target; got != step.want {
			t.Errorf("after %v the target is %q, want %q", step.typed, got, step.want)
		}
	}
	if got := b.Rule(pnpm).Scope; got != "acme/api" {
		t.Errorf("the scope is spelled %q", got)
	}
}

func TestConflictIsSupersededAndUndoneTogether(t *testing.T) {
	b := reviewtest.New(t, squash, keep)
	b.Do(rules.Approve, keep, nil)
	step := b.Do(rules.Approve, squash, nil)
	b.Want(4, statuses{squash: rules.Approved, keep: rules.Superseded})
	if got := b.Rule(keep).Standing[0].SupersededBy; got != b.Rule(squash).ID {
		t.Errorf("superseded by %q", got)
	}
	b.Must(b.Undo(t.Context(), step))
	b.Want(5, statuses{squash: rules.Superseded, keep: rules.Approved})
	if err := b.Undo(t.Context(), step); !errors.Is(err, review.ErrStale) {
		t.Errorf("a second undo gave %v", err)
	}
}

func TestEditStartsOrEndsAConflict(t *testing.T) {
	b := reviewtest.New(t, squash, keep, pnpm)
	b.Do(rules.Approve, squash, review.Typed{review.Scope: "acme/web"})
	b.Want(1, statuses{squash: rules.Approved, keep: rules.Pending})
	b.Do(rules.Approve, pnpm, review.Typed{review.Text: keep, review.Scope: "personal"})
	b.Want(3, statuses{squash: rules.Superseded})
}

func TestRejectionSticks(t *testing.T) {
	b := reviewtest.New(t, pnpm)
	b.Do(rules.Reject, pnpm, nil)
	b.Say(pnpm, 0)
	b.Say("Please always use pnpm", 90)
	b.Want(1, statuses{pnpm: rules.Rejected, "Please always use pnpm": rules.Rejected})
}

func TestDisputeIsQueuedAndSettled(t *testing.T) {
	for action, want := range map[rules.Action]rules.Status{rules.Approve: rules.Approved, rules.Reject: rules.Rejected, rules.Retire: rules.Retired} {
		b := reviewtest.New(t, docs, pnpm)
		b.Do(rules.Approve, pnpm, nil)
		elsewhere := rules.Decision{Action: rules.Reject, Observations: b.Rule(pnpm).Members, By: "dev", At: b.Now()}
		b.Write(func(w *store.Writer) error { _, err := w.Record(elsewhere); return err })
		if q := reviewtest.Must(b.Queue(2)); len(q.Waiting) != 2 || reviewtest.Must(q.Card(q.Waiting[0], 1)).Status != rules.Disputed {
			t.Errorf("the queue is %v", q.Waiting)
		}
		b.Do(action, pnpm, nil)
		b.Want(3, statuses{pnpm: want})
	}
}

func TestExpiredRuleNeedsANewDayOrRetires(t *testing.T) {
	b := reviewtest.New(t, pnpm, docs)
	b.Do(rules.Approve, pnpm, review.Typed{review.Expires: "0d"})
	b.Do(rules.Approve, docs, review.Typed{review.Expires: "1d"})
	now := b.Now
	b.Now = func() time.Time { return now().AddDate(0, 0, 2) }
	if _, err := b.Decide(t.Context(), nil, review.Request{ID: b.Rule(pnpm).ID, Action: rules.Approve}); !errors.Is(err, review.ErrExpired) {
		t.Errorf("approving an expired rule gave %v", err)
	}
	b.Do(rules.Approve, pnpm, review.Typed{review.Expires: "never"})
	b.Do(rules.Retire, docs, nil)
	b.Want(4, statuses{pnpm: rules.Approved, docs: rules.Retired})
}

func TestFailedWriteTakesBackTheRest(t *testing.T) {
	b := reviewtest.New(t, pnpm, docs)
	at := b.Now()
	b.Now = func() time.Time { return at }
	// With the clock stopped, the second decision's name is known, and a folder can take it.
	name := b.Store.Path(store.DecisionFile(b.Do(rules.Reject, docs, nil)[0].Decision))
	b.Must(os.Remove(name))
	b.Must(os.MkdirAll(filepath.Join(name, "x"), 0o700))
	_, err := b.Decide(t.Context(), nil,
		review.Request{ID: b.Rule(pnpm).ID, Action: rules.Reject}, review.Request{ID: b.Rule(docs).ID, Action: rules.Reject})
	if err == nil {
		t.Fatal("the write did not fail")
	}
	b.Want(0, nil)
}

func TestRacingReviewersNeverDispute(t *testing.T) {
	b := reviewtest.New(t, pnpm)
	id := b.Rule(pnpm).ID
	var group sync.WaitGroup
	for _, action := range slices.Repeat([]rules.Action{rules.Approve, rules.Reject}, 4) {
		group.Go(func() {
			if _, err := b.Decide(t.Context(), nil, review.Request{ID: id, Action: action}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if standing := b.Rule(pnpm).Standing; len(standing) != 1 {
		t.Errorf("%d decisions stand", len(standing))
	}
}
