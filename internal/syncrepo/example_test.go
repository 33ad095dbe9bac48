package syncrepo_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/redact"
)

func Example() {
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	s := store.Store{Dir: dir}
	_ = os.WriteFile(s.Path("events.jsonl"), nil, 0o600)

	scanner, _ := redact.New(nil)
	report, _ := syncrepo.Check(context.Background(), s, scanner, time.Now())
	for _, p := range report.Problems {
		fmt.Printf("%s: %s\n", p.File, p.Message)
	}
	_ = os.RemoveAll(dir)
	// Output: events.jsonl: a raw log, which nothing has redacted
}
