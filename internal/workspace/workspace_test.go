package workspace_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

var (
	noon  = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	where = anchor.Anchor{Repository: "acme/api", Branch: "main", Head: "3f2a9c1d", Source: anchor.FromLog}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(dir, cacheRoot string) *workspace.Workspace {
	return must(workspace.Open(workspace.Options{Dir: dir, CacheRoot: cacheRoot, Now: func() time.Time { return noon }}))
}

// update changes the store and saves its caches, as a verb does.
func update(ws *workspace.Workspace, change func(*workspace.Tx) error) {
	must(0, errors.Join(ws.Update(context.Background(), change), ws.Close()))
}

// say stores a session of one turn and its reply. The turn's id is the session's with a suffix.
func say(tx *workspace.Tx, session, suffix, text string, verified bool) error {
	turns := []store.Turn{
		{ID: session + suffix, Role: store.User, Time: noon, Anchor: &where, Text: text},
		{ID: session + suffix + "r", Role: store.Assistant, Time: noon, Anchor: &where, Text: "Noted."},
	}
	store.Number(turns)
	found := observe.Observe(observe.Session{ID: session, Verified: verified, Turns: []observe.Turn{{ID: turns[0].ID, Text: text, Time: noon, Anchor: where}}})
	return errors.Join(
		tx.Put(must(store.Candidate{SessionID: session, Verified: verified, Turns: turns}.Encode())),
		tx.Put(must(store.ObservationFile{SessionID: session, Repository: where.Repository, Verified: verified, Observations: found}.Encode())))
}

func Example() {
	dir := must(os.MkdirTemp("", "store"))
	defer func() { _ = os.RemoveAll(dir) }()
	ws := open(dir, "")
	update(ws, func(tx *workspace.Tx) error { return say(tx, "7c1e", "-1", "Always use pnpm.", true) })

	snapshot := must(ws.Read())
	fmt.Println(must(ws.View(snapshot.Rules()[0])).Text)
	for _, turn := range snapshot.Transcript(must(snapshot.FindSession("7C"))).Turns {
		fmt.Println(turn.Role, turn.Whole())
	}
	// Output:
	// Always use pnpm.
	// user Always use pnpm.
	// assistant Noted.
}

// describe prints all that a snapshot tells.
func describe(s *workspace.Snapshot) string {
	var out strings.Builder
	fmt.Fprintln(&out, s.Problems, len(s.Decisions), s.Version())
	for _, r := range s.Rules() {
		fmt.Fprintln(&out, r.ID, r.Text, r.Status, r.Sessions, r.Why, r.Members, r.Conflicts, len(r.Evidence), len(r.Standing))
	}
	listed, fewer := s.Rules().Listed(0)
	fmt.Fprintln(&out, len(listed), fewer)
	for _, session := range s.Sessions() {
		for _, t := range session.Turns {
			fmt.Fprintln(&out, session.ID, t.ID, t.Time.Unix(), t.Anchor, t.Whole())
		}
	}
	return out.String()
}

func TestCachesNeverChangeAResult(t *testing.T) {
	tempDir := t.TempDir
	must(0, flag.Set("rapid.checks", "30")) // each case syncs files to disk
	rapid.Check(t, func(t *rapid.T) {
		dir := tempDir()
		caches := dir + "-caches"
		anyFile := func(pattern string) (string, bool) {
			files := must(filepath.Glob(pattern))
			if len(files) == 0 {
				return "", false
			}
			return rapid.SampledFrom(files).Draw(t, "file"), true
		}
		for step := range rapid.IntRange(1, 6).Draw(t, "steps") {
			session := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "session")
			// Some writers leave the caches behind, as git and an earlier release do.
			ws := open(dir, rapid.SampledFrom([]string{caches, caches, ""}).Draw(t, "caches"))
			switch rapid.SampledFrom([]string{"say", "say", "say", "reject", "forget", "edit", "delete", "damage a cache"}).Draw(t, "action") {
			case "say":
				text := rapid.SampledFrom([]string{"Always use pnpm.", "Never use pnpm.", "fix the build"}).Draw(t, "text")
				update(ws, func(tx *workspace.Tx) error {
					return say(tx, session, fmt.Sprint(step), text, rapid.Bool().Draw(t, "log"))
				})
			case "reject":
				update(ws, func(tx *workspace.Tx) error {
					if s := must(tx.Read()); len(s.Rules()) > 0 {
						return tx.Decide(s, []rules.Decision{{Action: rules.Reject, Observations: s.Rules()[0].Members, At: noon}})
					}
					return nil
				})
			case "forget":
				update(ws, func(tx *workspace.Tx) error { return tx.Bury(store.Tombstone{SessionID: session, At: noon}) })
			case "edit":
				if file, ok := anyFile(filepath.Join(dir, "*", "*", "*")); ok {
					must(0, os.WriteFile(file, append(must(os.ReadFile(file)), '\n'), 0o600))
				}
			case "delete":
				if file, ok := anyFile(filepath.Join(dir, "*", "*", "*")); ok {
					must(0, os.Remove(file))
				}
			default:
				if file, ok := anyFile(filepath.Join(caches, "*", "*")); ok {
					data := must(os.ReadFile(file))
					data[rapid.IntRange(0, len(data)-1).Draw(t, "byte")]++
					must(0, os.WriteFile(file, data, 0o600))
				}
			}
			if got, want := describe(must(open(dir, caches).Read())), describe(must(open(dir, "").Read())); got != want {
				t.Fatalf("with caches:\n%swithout:\n%s", got, want)
			}
		}
	})
}

func TestCachedRulesExpire(t *testing.T) {
	dir, caches := t.TempDir(), t.TempDir()
	update(open(dir, caches), func(tx *workspace.Tx) error {
		must(0, say(tx, "a", "1", "Always use pnpm.", true))
		s := must(tx.Read())
		d := rules.Decision{Action: rules.Approve, Text: "Use pnpm.", Scope: rules.Personal, Expires: "2026-03-12", At: noon}
		s.Rules()[0].Cite(&d)
		return tx.Decide(s, []rules.Decision{d})
	})
	for days, want := range []rules.Status{rules.Approved, rules.Approved, rules.Approved, rules.Expired} {
		ws := open(dir, caches)
		ws.Now = func() time.Time { return noon.AddDate(0, 0, days) }
		approved := must(ws.Approved())
		if got := must(ws.Read()).Rules()[0].Status; got != want || (len(approved) == 1) != (want == rules.Approved) {
			t.Errorf("after %d days the rule is %s, and %d are approved", days, got, len(approved))
		}
	}
}

func TestReadingWritesNothing(t *testing.T) {
	dir, caches := t.TempDir(), filepath.Join(t.TempDir(), "caches")
	update(open(dir, ""), func(tx *workspace.Tx) error { return say(tx, "a", "1", "Always use pnpm.", true) })
	ws := open(dir, caches)
	describe(must(ws.Read()))
	must(0, ws.Close())
	if _, err := os.Stat(caches); err == nil {
		t.Error("a reader made the caches")
	}
}

func TestOnlyTurnsThatCountAreInASession(t *testing.T) {
	ws := open(t.TempDir(), "")
	update(ws, func(tx *workspace.Tx) error {
		return errors.Join(
			say(tx, "a", "captured", "Always use tabs.", false), say(tx, "a", "logged", "Always use", true), say(tx, "a", "generated", "Always use npm.", true),
			say(tx, "b", "1", "Always use bun.", true), tx.Bury(store.Tombstone{SessionID: "b", At: noon}),
			tx.Put(must(store.Withdrawal{SessionID: "a", Repository: where.Repository, Turns: []string{"agenerated"}}.Encode())),
			tx.Put(must(store.Overflow{SessionID: "a", Repository: where.Repository, Turns: []store.OverflowTurn{{ID: "alogged", Text: " pnpm."}}}.Encode())))
	})
	s := must(ws.Read())
	for _, session := range append(s.Sessions(), s.Transcript("a"), s.Transcript("b")) {
		for _, turn := range session.Turns {
			if turn.Role == store.User && turn.Whole() != "Always use pnpm." {
				t.Errorf("session %s holds %q", session.ID, turn.Whole())
			}
		}
	}
	if len(s.Sessions()) != 1 {
		t.Errorf("the sessions are %v", s.Sessions())
	}
	for o, current := range s.Observations() {
		if o.SessionID == "b" || current && o.TurnID != "alogged" {
			t.Errorf("%q still supports a rule", o.Quote)
		}
	}
}

func TestAnEarlierObserverRetractsNothing(t *testing.T) {
	ws := open(t.TempDir(), "")
	found := []observe.Observation{{ID: "o", TurnID: "t", Verified: true, Anchor: where}}
	first := must(store.ObservationFile{SessionID: "a", Verified: true, Observer: 2, Observations: found}.Encode())
	for version, wantReplaced := range []bool{false, false, true} {
		update(ws, func(tx *workspace.Tx) error {
			return errors.Join(tx.Put(first), tx.Put(must(store.ObservationFile{SessionID: "a", Verified: true, Observer: version, Replaces: []string{first.Name}}.Encode())))
		})
		if got := must(ws.Read()).Replaced(first.Name); got != wantReplaced {
			t.Errorf("after version %d read the session, replaced is %v", version, got)
		}
	}
}

func TestEveryStringOfAValueIsMasked(t *testing.T) {
	type inner struct{ Text string }
	type name string
	type value struct {
		inner
		Named   name
		List    []inner
		Pointer *inner
		Map     map[string][]inner
		Boxed   any
		At      time.Time
	}
	token := secrettest.Token()
	leak := inner{token}
	original := value{leak, name(token), []inner{leak}, &inner{token}, map[string][]inner{"k": {leak}}, leak, noon}
	show := func(v value) string { return fmt.Sprint(v.inner, v.Named, v.List, *v.Pointer, v.Map, v.Boxed) }

	masked := must(workspace.Masked(open(t.TempDir(), "").Scanner, original))
	if got := show(masked); strings.Count(got, "[redacted:") != 6 || !masked.At.Equal(noon) {
		t.Errorf("the copy is %s at %v", got, masked.At)
	}
	if strings.Count(show(original), token) != 6 {
		t.Error("the original was changed")
	}
}
