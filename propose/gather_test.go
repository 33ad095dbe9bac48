package propose

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sluice/sluice/ingest"
)

func TestLargeLogsOfOneSessionAreKnownBeforeTheyAreRead(t *testing.T) {
	dir := t.TempDir()
	for name, id := range map[string]string{"a": "copied", "b": "copied", "c": "single"} {
		record := `{"type":"user","sessionId":"` + id + `","message":{"content":"Use pnpm."}}` + "\n"
		if err := os.WriteFile(filepath.Join(dir, name+".jsonl"), []byte(strings.Repeat(record, 5000)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := ingest.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	hasOtherLog := new(batch).otherLogTest(files)
	if !hasOtherLog("copied") || hasOtherLog("single") {
		t.Error("only the session with two logs should wait for its other log")
	}
}
