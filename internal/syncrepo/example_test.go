package syncrepo_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/internal/workspace"
)

func Example() {
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	ws, _ := workspace.Open(workspace.Options{Dir: dir})
	_ = os.WriteFile(ws.Store.Path("events.jsonl"), nil, 0o600)

	report, _ := syncrepo.Check(context.Background(), ws)
	for _, p := range report.Problems {
		fmt.Printf("%s: %s\n", p.File, p.Message)
	}
	_ = os.RemoveAll(dir)
	// Output: events.jsonl: a raw log, which nothing has redacted
}
