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

	log := `{"type":"session.start","data":{"sessionId":"s","context":{"repository":"a/b","branch":"main","headCommit":"1234567"}}}` + "\n"
	for i, prompt := range prompts {
		content, _ := json.Marshal(prompt)
		log += fmt.Sprintf(`{"type":"user.message","data":{"content":%s},"id":"%d"}`+"\n", content, i)
	}
	o := Options{Paths: []string{filepath.Join(t.TempDir(), "s.jsonl")}, Store: t.TempDir(), CacheDir: t.TempDir(), Write: true}
	check(t, os.WriteFile(o.Paths[0], []byte(log), 0o600))
	run(t, o)
	// As in a store of a release that kept no overflow.
	check(t, os.RemoveAll(filepath.Join(o.Store, store.OverflowDir)))
	run(t, o)

	ws, err := workspace.Open(workspace.Options{Dir: o.Store})
	check(t, err)
	snapshot, err := ws.Read()
	check(t, err)
	turns := snapshot.Transcript("s").Turns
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
