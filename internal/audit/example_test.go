package audit_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sluice/sluice/internal/audit"
	"github.com/sluice/sluice/redact"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "audit")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte("Follow [the guide](docs/style.md).\n"), 0o600); err != nil {
		log.Panic(err)
	}
	scanner, err := redact.New(nil)
	if err != nil {
		log.Panic(err)
	}
	report, err := audit.Run(context.Background(), audit.Options{Dir: dir, Scanner: scanner}, "2026-06-15", nil)
	if err != nil {
		log.Panic(err)
	}
	for _, f := range report.Findings {
		fmt.Printf("%s:%d: %s\n", f.File, f.Line, f.Message)
	}
	// Output: AGENTS.md:1: the link to docs/style.md leads nowhere
}
