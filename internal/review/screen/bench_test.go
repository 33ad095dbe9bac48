package screen_test

import (
	"os"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/review/screen"
	"github.com/sluice/sluice/internal/workspace"
)

// BenchmarkKey times a key and the frame after it, approving and undoing by turns.
// $SLUICE_BENCH_STORE names a store to decide on, in place of a small one.
func BenchmarkKey(b *testing.B) {
	reviewer := reviewtest.New(b, pnpm, squash, docs).Reviewer
	if dir := os.Getenv("SLUICE_BENCH_STORE"); dir != "" {
		reviewer = &review.Reviewer{By: "dev", Workspace: reviewtest.Must(workspace.Open(workspace.Options{Dir: dir}))}
	}
	s := screen.New(b.Context(), reviewer, reviewtest.Must(reviewer.Queue(0)))
	for i := 0; b.Loop(); i++ {
		key := rune("au"[i%2])
		s.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		s.View()
	}
}
