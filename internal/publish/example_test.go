package publish_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// Without Options.Write, Run only reports what it would change.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "sluice-example")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	ws, err := workspace.Open(workspace.Options{Dir: filepath.Join(dir, "store")})
	check(err)
	check(ws.Update(ctx, func(tx *workspace.Tx) error {
		return tx.RecordAll([]rules.Decision{{
			Action: rules.Approve, Observations: []string{"3f2a9c1d4e5b"}, By: "dev", At: ws.Now(),
			Text: "Use `pnpm`, never npm.", Scope: "acme/api", Target: rules.Instructions,
		}})
	}))

	target := publish.Target{Kind: publish.Instructions, Path: filepath.Join(dir, "AGENTS.md"), Scope: "acme/api"}
	check(publish.Run(ctx, ws, publish.Options{Getenv: os.Getenv, Label: filepath.Base, Report: func(plans []*publish.Plan) error {
		_, err := fmt.Print(plans[0].Changes[0].Diff)
		return err
	}}, target))
	// Output:
	// --- /dev/null
	// +++ AGENTS.md
	// @@ -0,0 +1,7 @@
	// +<!-- sluice:begin acme/api (written by sluice publish; edit outside this block) -->
	// +
	// +## Rules for acme/api
	// +
	// +- Use `pnpm`, never npm.
	// +
	// +<!-- sluice:end sum=32fead59f3cf rules=3f2a9c1d4e5b added=file -->
}
