package screen_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/review/screen"
	"github.com/sluice/sluice/internal/workspace"
)

// BenchmarkKey measures one approval or undo, saved and redrawn, over 1,000
// sessions with a rule each, or on the store that $SLUICE_BENCH_STORE names.
func BenchmarkKey(b *testing.B) {
	fixture := reviewtest.New(b)
	if dir := os.Getenv("SLUICE_BENCH_STORE"); dir != "" {
		fixture.Workspace = reviewtest.Must(workspace.Open(workspace.Options{Dir: dir}))
	} else {
		for i := range 1000 {
			fixture.Say(fmt.Sprintf("Always keep module%d apart from layer%d.", i, i), i%90)
		}
	}
	before := len(fixture.Ledger())
	s := run{Fixture: fixture, screen: screen.New(b.Context(), fixture.Reviewer, reviewtest.Must(fixture.Queue(0)))}
	for i := 0; b.Loop(); i++ {
		s.press([]string{"a", "u"}[i%2])
	}
	if recorded := len(s.Ledger()) - before; recorded < b.N {
		b.Errorf("%d keys recorded %d decisions", b.N, recorded)
	}
}
