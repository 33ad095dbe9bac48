package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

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
