package propose

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

func TestWhatTheCapsCutIsStoredAsOverflow(t *testing.T) {
	const rule = "Never push to main."
	prose := strings.Repeat("The fees are wrong again. ", 100)
	prompts := []string{
		prose + "\n- " + rule,
		"See this:\n```\n" + strings.Repeat("pasted()\n", 400) + "```\n" + rule,
		strings.Repeat(prose, 20) + rule,
	}
	for len(prompts) < store.MaxTurns {
		prompts = append(prompts, "Go on.")
	}
	prompts = append(prompts, rule+"\n$ pasted")

	var events []string
	for i, prompt := range prompts {
		events = append(events, message("user", i, prompt))
	}
	turns := minedTranscript(t, events)
	if turns[0].Whole() != prompts[0] {
		t.Errorf("prose is stored with the end %q", turns[0].Overflow)
	}
	if turns[1].Overflow != "\n\n"+rule || turns[store.MaxTurns].Whole() != rule {
		t.Errorf("pasted text is stored: %q, %q", turns[1].Overflow, turns[store.MaxTurns].Whole())
	}
	if long := turns[2].Overflow; len(long) > maxOverflow+2 || !strings.HasSuffix(long, rule) {
		t.Errorf("%d bytes of a long turn are stored", len(long))
	}
}

func TestTheEndOfAnAnsweredReplyIsStored(t *testing.T) {
	const question = "Shall I mock the database?"
	reply := strings.Repeat("I read the handler. ", 300) + question
	turns := minedTranscript(t, []string{
		message("user", 0, "Fix the fees."), message("assistant", 1, reply), message("user", 2, "No, never."), message("assistant", 3, reply),
	})
	if end := turns[1].Overflow; !strings.HasSuffix(end, question) || len(end) > maxReplyEnd+len(paragraphBreak) {
		t.Errorf("the answered reply ends with %q", end)
	}
	if end := turns[3].Overflow; end != "" {
		t.Errorf("the last reply ends with %q", end)
	}
}

func message(role string, id int, text string) string {
	content, _ := json.Marshal(text)
	return fmt.Sprintf(`{"type":"%s.message","data":{"content":%s},"id":"%d"}`+"\n", role, content, id)
}

// minedTranscript mines a session into a store that has its candidate, but no overflow yet.
func minedTranscript(t *testing.T, events []string) []workspace.Turn {
	t.Helper()
	const start = `{"type":"session.start","data":{"sessionId":"s","context":{"repository":"a/b","branch":"main","headCommit":"1234567"}}}` + "\n"
	o := Options{Paths: []string{filepath.Join(t.TempDir(), "s.jsonl")}, Store: t.TempDir(), CacheDir: t.TempDir(), Write: true}
	check(t, os.WriteFile(o.Paths[0], []byte(start+strings.Join(events, "")), 0o600))
	run(t, o)
	check(t, os.RemoveAll(filepath.Join(o.Store, store.OverflowDir)))
	run(t, o)

	ws, err := workspace.Open(workspace.Options{Dir: o.Store})
	check(t, err)
	snapshot, err := ws.Read()
	check(t, err)
	return snapshot.Transcript("s").Turns
}
