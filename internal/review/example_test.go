package review_test

import (
	"context"
	"fmt"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/rules"
)

func Example() {
	reviewer, remove := reviewtest.Scratch("Always use pnpm.")
	defer remove()

	queue := reviewtest.Must(reviewer.Queue(1))
	request := review.Request{ID: queue.Waiting[0], Action: rules.Approve, Typed: review.Typed{review.Expires: "30d"}}
	for range 2 {
		o := reviewtest.Must(reviewer.Decide(context.Background(), queue.Known, request))[0]
		fmt.Println(o.Rule.Text, o.Rule.Status, o.Rule.Expires, o.Changed())
	}
	// Output:
	// Always use pnpm. approved 2026-04-09 true
	// Always use pnpm. approved 2026-04-09 false
}
