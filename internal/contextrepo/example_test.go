package contextrepo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/redact"
)

func ExampleLoad() {
	dir, _ := os.MkdirTemp("", "context")
	defer func() { _ = os.RemoveAll(dir) }()
	if _, _, err := contextrepo.Init(dir); err != nil {
		panic(err)
	}
	_ = os.WriteFile(filepath.Join(dir, "process", "code-workflow.md"), []byte("---\ntier: work\n---\n- Keep commits small.\n"), 0o600)

	scanner, _ := redact.New(nil)
	c, err := contextrepo.Load(dir, scanner, contextrepo.Request{Tier: contextrepo.Work, Task: "fix a bug", Now: time.Now()})
	if err != nil {
		panic(err)
	}
	fmt.Println(c.Task, c.Tasks, c.Tokens)
	fmt.Print(c.Text)
	// Output:
	// code [code] 13
	// [process/code-workflow.md]
	//
	// - Keep commits small.
}
