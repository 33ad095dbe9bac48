package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// releasedStore copies a store that was written in format version 1. Every
// later sluice must open it, so its files are never regenerated.
func releasedStore(t *testing.T) Store {
	t.Helper()
	s := Store{t.TempDir()}
	if err := os.CopyFS(s.Dir, os.DirFS("../../fixtures/store-v1")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s Store) edit(t *testing.T, pattern string, change func([]byte) []byte) {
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

func wantReleasedContent(t *testing.T, s Store) {
	t.Helper()
	contents, err := s.Load()
	if err != nil {
		t.Fatal(err)
	}
	candidates, problems, err := s.Candidates()
	got := fmt.Sprint(len(candidates), len(contents.ObservationFiles), len(contents.Decisions), len(contents.Tombstones), problems, contents.Problems, err)
	if want := "5 5 3 1 [] [] <nil>"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if publications, problems, err := s.Publications(); len(publications) != 1 || len(problems) > 0 || err != nil {
		t.Errorf("got %v, %v, %v", publications, problems, err)
	}
	var decided []string
	for _, r := range contents.Rules(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)) {
		if len(r.Standing) > 0 {
			decided = append(decided, fmt.Sprint(r.Status, " ", r.Sessions))
		}
	}
	if want := []string{"approved 2", "approved 1", "rejected 1"}; !slices.Equal(decided, want) {
		t.Errorf("the decided rules are %q, want %q", decided, want)
	}
	for _, c := range candidates {
		if whole, err := s.Candidate(c.Name); err != nil || whole.Turns[0].Text == "" {
			t.Errorf("%s has no text: %v", c.Name, err)
		}
	}
}

func TestFormatVersion1KeepsOpening(t *testing.T) { wantReleasedContent(t, releasedStore(t)) }

func TestACheckoutWithCRLFIsNotAnEdit(t *testing.T) {
	s := releasedStore(t)
	s.edit(t, "*/*/*", replace("\n", "\r\n"))
	s.edit(t, "ledger/*", replace("\n", "\r\n"))
	wantReleasedContent(t, s)
}

func TestAnEditedFileCostsOnlyItself(t *testing.T) {
	s := releasedStore(t)
	s.edit(t, "ledger/*", replace("action: reject", "action: retire"))
	contents, err := s.Load()
	if p, ok := contents.LedgerProblem(); err != nil || !ok || len(contents.Decisions) != 2 || !strings.Contains(p.Message, "hash") {
		t.Errorf("%d decisions, the problems %v and the error %v", len(contents.Decisions), contents.Problems, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	for _, pattern := range []string{"ledger/*", "observations/*/*", "candidates/*/*"} {
		s := releasedStore(t)
		s.edit(t, pattern, replace("-v1\n", "-v2\n"))
		_, err := s.Load()
		if _, _, err2 := s.Candidates(); !errors.Is(errors.Join(err, err2), ErrNewer) {
			t.Errorf("with a newer %s, the errors are %v and %v", pattern, err, err2)
		}
	}
}

func TestSettings(t *testing.T) {
	settings := func(text string) (Settings, error) {
		s := Store{t.TempDir()}
		if err := os.WriteFile(s.Path(SettingsFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return s.Settings()
	}
	for _, text := range []string{
		"exclude:\n  - employer/*\n", "\ufeffexclude: [Employer/*]\r\n", "exclude: employer", "exclude: employer/", "exclude: github.com/employer/*",
		"exclude: x/y\n---\nexclude: employer/*",
	} {
		s, err := settings(text)
		if err != nil || !s.Exclude.Match("employer/api") || !s.Exclude.Match("EMPLOYER/team/api") || s.Exclude.Match("employers/api") {
			t.Errorf("%q gives %v, %v", text, s, err)
		}
	}
	for _, text := range []string{
		"excludes: [a/*]", "exclude:\n\t- a/*", "exclude: a/*, b/*", "exclude: [https://github.com/a/b]", "exclude: ['a/[']", "exclude: a/* b/*",
		"exclude:\n  -a/*", "exclude: “a/*”",
	} {
		if _, err := settings(text); err == nil || !strings.Contains(err.Error(), "line ") {
			t.Errorf("%q gives the error %v", text, err)
		}
	}
}

func lock(t *testing.T, s Store) *Writer {
	t.Helper()
	w, err := s.Lock(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func TestFilesArePrivateAndNoTemporaryFileStays(t *testing.T) {
	s := Store{t.TempDir()}
	if err := os.WriteFile(s.Path(tempPrefix+"dead"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w := lock(t, s)
	for range 2 { // the second finds the name taken, and goes by way of a rename
		if err := w.Put(File{"ledger/a.yaml", []byte("a")}); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(s.Path("ledger/a.yaml")); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Errorf("got %v, %v", info, err)
		}
	}
	if names, _ := fs.Glob(os.DirFS(s.Dir), "*"); !slices.Equal(names, []string{"ledger"}) {
		t.Errorf("the store holds %q", names)
	}
}

func TestNoWriteLeavesTheStore(t *testing.T) {
	s, outside := Store{t.TempDir()}, t.TempDir()
	if err := os.Symlink(outside, s.Path(LedgerDir)); err != nil {
		t.Skip(err)
	}
	w := lock(t, s)
	for _, name := range []string{"ledger/a.yaml", "../" + filepath.Base(outside) + "/a.yaml"} {
		err := w.Put(File{name, []byte("a")})
		if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
			t.Errorf("%s gave the error %v and left %v", name, err, entries)
		}
	}
}

func TestASecondWriterWaits(t *testing.T) {
	s := Store{t.TempDir()}
	first := lock(t, s)
	ctx, giveUp := context.WithCancel(t.Context())
	if _, err := s.Lock(ctx, giveUp); !errors.Is(err, context.Canceled) {
		t.Fatalf("the error is %v", err)
	}
	second, err := s.Lock(t.Context(), first.Close)
	if err != nil {
		t.Fatal(err)
	}
	second.Close()
}
