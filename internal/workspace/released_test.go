package workspace_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// releasedStore copies a store that was written in format version 1. Every
// later sluice must open it, so its files are never regenerated.
func releasedStore(t *testing.T) store.Store {
	t.Helper()
	s := store.Store{Dir: t.TempDir()}
	if err := os.CopyFS(s.Dir, os.DirFS("../../fixtures/store-v1")); err != nil {
		t.Fatal(err)
	}
	return s
}

func edit(t *testing.T, s store.Store, pattern string, change func([]byte) []byte) {
	t.Helper()
	paths, _ := filepath.Glob(s.Path(pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(path, change(data), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func replace(old, with string) func([]byte) []byte {
	return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
}

func wantReleasedContent(t *testing.T, s store.Store) {
	t.Helper()
	ws := open(s.Dir, "")
	ws.Now = func() time.Time { return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC) }
	snapshot := must(ws.Read())
	files := snapshot.Files()
	got := fmt.Sprint(len(files.Candidates), len(files.Observations), len(snapshot.Decisions), len(snapshot.Tombstones), len(snapshot.Publications), snapshot.Problems)
	if want := "5 5 3 1 1 []"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	var decided []string
	for _, r := range snapshot.Rules() {
		if len(r.Standing) > 0 {
			decided = append(decided, fmt.Sprint(r.Status, " ", r.Sessions))
		}
	}
	if want := []string{"approved 2", "approved 1", "rejected 1"}; !slices.Equal(decided, want) {
		t.Errorf("the decided rules are %q, want %q", decided, want)
	}
	for _, c := range files.Candidates {
		if c.Turns[0].Text == "" {
			t.Errorf("%s has no text", c.Name)
		}
	}
}

func TestFormatVersion1KeepsOpening(t *testing.T) { wantReleasedContent(t, releasedStore(t)) }

func TestACheckoutWithCRLFIsNotAnEdit(t *testing.T) {
	s := releasedStore(t)
	edit(t, s, "*/*/*", replace("\n", "\r\n"))
	edit(t, s, "ledger/*", replace("\n", "\r\n"))
	wantReleasedContent(t, s)
}

func TestAnEditedFileCostsOnlyItself(t *testing.T) {
	s := releasedStore(t)
	edit(t, s, "ledger/*", replace("action: reject", "action: retire"))
	snapshot := must(open(s.Dir, "").Read())
	if !errors.Is(snapshot.CheckLedger(), workspace.ErrLedger) || len(snapshot.Decisions) != 2 || !strings.Contains(snapshot.Problems[0].Message, "hash") {
		t.Errorf("%d decisions, and the problems %v", len(snapshot.Decisions), snapshot.Problems)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	for _, pattern := range []string{"ledger/*", "observations/*/*", "candidates/*/*"} {
		s := releasedStore(t)
		edit(t, s, pattern, replace("-v1\n", "-v2\n"))
		if _, err := open(s.Dir, "").Read(); !errors.Is(err, store.ErrNewer) {
			t.Errorf("with a newer %s, the error is %v", pattern, err)
		}
	}
}
