package ingest

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const copilotStart = `{"type":"session.start","data":{"sessionId":"s1"},"id":"e0","timestamp":"2026-07-13T11:00:00Z"}` + "\n"

func copilotPrompt(text string) string {
	return fmt.Sprintf(`{"type":"user.message","data":{"content":%q},"id":"e1"}`+"\n", text)
}

func readAll(r io.Reader) ([]Event, error) {
	reader := NewReader(r)
	events := slices.Collect(reader.Events())
	return events, reader.Err()
}

func mustRead(t testing.TB, parts ...string) []Event {
	t.Helper()
	events, err := readAll(strings.NewReader(strings.Join(parts, "")))
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func ofKind(events []Event, kinds ...Kind) []Event {
	return slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return !slices.Contains(kinds, e.Kind) })
}

func wantTexts(t testing.TB, events []Event, kind Kind, want ...string) {
	t.Helper()
	var got []string
	for _, e := range ofKind(events, kind) {
		got = append(got, strings.TrimSpace(e.Text))
	}
	if !slices.Equal(got, want) {
		t.Errorf("events of kind %d:\n got %.200q\nwant %.200q", kind, got, want)
	}
}

// recorded returns the content of the uncompressed logs and captures in the cases that match.
func recorded(t testing.TB, patterns ...string) []string {
	t.Helper()
	var contents []string
	for _, pattern := range patterns {
		dirs, _ := filepath.Glob("../fixtures/cases/" + pattern + "/logs")
		files, err := Find(dirs...)
		if err != nil || len(files) == 0 {
			t.Fatalf("no logs in %s: %v", pattern, err)
		}
		for _, file := range files {
			data, err := os.ReadFile(file.Path)
			if err != nil {
				t.Fatal(err)
			}
			if filepath.Ext(file.Path) != ".zst" {
				contents = append(contents, string(data))
			}
		}
	}
	return contents
}
