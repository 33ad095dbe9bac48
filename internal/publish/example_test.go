package publish_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
)

// A plan is a dry run. Only Apply would create the file.
func Example() {
	scanner, err := redact.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	approval := rules.Decision{Action: rules.Approve, Observations: []string{"3f2a9c1d4e5b"}, Text: "Use `pnpm`, never npm.", Scope: "acme/api"}
	p := publish.Publisher{Rules: rules.Build(rules.Input{Decisions: []rules.Decision{approval}}), Scanner: scanner}

	plan, err := p.Instructions(filepath.Join(os.TempDir(), "sluice-example", "AGENTS.md"), "acme/api")
	if err != nil {
		log.Fatal(err)
	}
	diff, err := p.Diff(plan.Changes[0], "AGENTS.md")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(diff)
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
