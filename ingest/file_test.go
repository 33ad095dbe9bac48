package ingest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/sluice/sluice/internal/agent"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o700)
		}
		if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFind(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"a/events.jsonl": "", "a/workspace.yaml": "", "a/notes.md": "", "a/main.go": "", ".git/x.jsonl": "",
		"b/one.jsonl": "", "b/one.jsonl.zst": "", "b/two.jsonl.zst": "", "copilot-response-log/odd.name": "",
	})
	files, err := Find(dir, filepath.Join(dir, "a"))
	var got []string
	for _, f := range files {
		got = append(got, fmt.Sprint(filepath.ToSlash(f.Path[len(dir)+1:]), " ", f.Expected))
	}
	want := []string{"a/events.jsonl true", "a/notes.md false", "b/one.jsonl true", "b/two.jsonl.zst true", "copilot-response-log/odd.name true"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestLabel(t *testing.T) {
	for path, want := range map[string]string{
		"x/2026-07-13T11-01-45Z-my-password-is-hun.yaml": "x/2026-07-13T11-01-45Z-….yaml",
		"x/copilot-response-log/my-password-is.hun":      "x/copilot-response-log/…",
		"x/rollout-2026-07-13T11-01-45-1.jsonl":          "x/rollout-2026-07-13T11-01-45-1.jsonl",
	} {
		if got := Label(path); got != want {
			t.Errorf("Label(%q) = %q, want %q", path, got, want)
		}
	}
}

func readFile(t *testing.T, name, content string) (events []Event, hash string, err error) {
	t.Helper()
	files, err := Find(writeFiles(t, map[string]string{name: content}))
	if err != nil {
		t.Fatal(err)
	}
	hash, err = files[0].Read(func(r *Reader) { events = slices.Collect(r.Events()) })
	return events, hash, err
}

func TestCompressedLogs(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	packed := string(encoder.EncodeAll([]byte(copilotStart+copilotPrompt("kept")), nil))
	events, hash, err := readFile(t, "log.jsonl.zst", packed)
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(packed))); err != nil || hash != want {
		t.Errorf("the hash is %s and the error %v, want %s", hash, err, want)
	}
	wantTexts(t, events, User, "kept")

	events, _, err = readFile(t, "log.jsonl.zst", packed+packed[:len(packed)-9])
	if wantTexts(t, events, Damage, "the compressed log is cut short"); err != nil || len(ofKind(events, User)) != 1 {
		t.Errorf("got %v, %v", events, err)
	}
	// A frame header that asks for a window of 1 GiB, then an empty last block.
	if _, _, err := readFile(t, "log.jsonl.zst", "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"); err == nil || !strings.Contains(err.Error(), "limit of 128 MiB") {
		t.Errorf("the error is %v", err)
	}
}

func TestEveryAgentHasALogFormat(t *testing.T) {
	var formats []string
	for _, format := range logFormats {
		formats = append(formats, string(format.name))
	}
	slices.Sort(formats)
	if names := slices.Sorted(slices.Values(agent.Names())); !slices.Equal(formats, names) {
		t.Errorf("logFormats has rows for %q, but the agents are %q", formats, names)
	}
}
