package status_test

import (
	"fmt"
	"time"

	"github.com/sluice/sluice/internal/status"
)

func ExampleStatus_Next() {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for _, s := range []status.Status{
		{},
		{LastSession: "2026-03-09", Waiting: 2},
		{LastSession: "2026-03-09", Approved: 1},
		{LastSession: "2026-03-09", Approved: 1, Published: true, Outdated: []string{"AGENTS.md"}},
		{LastSession: "2026-03-09", Approved: 1, Published: true},
	} {
		fmt.Println(s.Next(now))
	}
	// Output:
	// [propose --write --redact]
	// [review]
	// [connect all]
	// [publish]
	// []
}
