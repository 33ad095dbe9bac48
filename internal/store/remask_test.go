package store_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
)

// sessionSaying returns one session's files of every kind that holds text.
func sessionSaying(t *testing.T, text string, redactions int) (files []store.File) {
	at := time.Date(2026, 7, 13, 9, 0, 0, 0, time.UTC)
	where := anchor.Anchor{Repository: "acme/api", Branch: "main", Head: strings.Repeat("3f2a9c1d", 5), Source: anchor.FromLog}
	said := []observe.Observation{{ID: "0a", TurnID: "1b", Time: at, Anchor: where, Quote: text, Draft: text}}
	add := func(file store.File, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
		return file.Name
	}
	add(store.Candidate{
		SessionID: "s", ObservedAt: at, ExtractedAt: at, Redactions: redactions, Dropped: map[string]int{"reasoning": 3},
		Turns: []store.Turn{{ID: "1b", Role: store.User, Time: at, Anchor: &where, Text: text, Number: 1, Truncated: true}},
	}.Encode())
	add(store.Overflow{SessionID: "s", Repository: "acme/api", Turns: []store.OverflowTurn{{ID: "1b", Text: text}}}.Encode())
	add(store.Answer{SessionID: "s", Repository: "acme/api", At: at, Observations: said}.Encode())
	outdated := add(store.ObservationFile{SessionID: "s", Repository: "acme/api", Observations: said}.Encode())
	add(store.ObservationFile{SessionID: "s", Repository: "acme/api", Replaces: []string{outdated}}.Encode())
	return files
}

func TestRemaskGivesTheFilesThatMaskingFirstWouldHave(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	w, err := s.Lock(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	var names []string
	for _, file := range slices.Backward(sessionSaying(t, "# Use <tangerine>.", 0)) {
		if names = append(names, file.Name); w.Put(file) != nil {
			t.Fatal("cannot write", file.Name)
		}
	}
	mask := func(texts []string) ([]string, error) {
		for i := range texts {
			texts[i] = strings.ReplaceAll(texts[i], "tangerine", "[redacted:password]")
		}
		return texts, nil
	}
	written, removed, err := w.Remask(names, mask)
	if err != nil || len(removed) != len(names) {
		t.Fatalf("removed %q, %v", removed, err)
	}
	for i, want := range sessionSaying(t, "# Use <[redacted:password]>.", 1) {
		got, _ := os.ReadFile(s.Path(want.Name))
		if _, err := os.Stat(s.Path(names[i])); err == nil || string(got) != string(want.Data) {
			t.Errorf("%s is still there, or %s holds %q", names[i], want.Name, got)
		}
	}
	if again, _, err := w.Remask(written, mask); err != nil || again != nil {
		t.Errorf("masking again wrote %q, %v", again, err)
	}
}
