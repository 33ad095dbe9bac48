package observe_test

import (
	"fmt"
	"time"

	"github.com/sluice/sluice/internal/observe"
)

func Example() {
	monday := time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)
	session := observe.Session{ID: "s1", Turns: []observe.Turn{
		{ID: "t1", Time: monday, Text: "The checkout page never loads. Fix it and run the tests."},
		{ID: "t2", Time: monday, Text: "no, use pnpm, not npm. Also don't deploy until Friday."},
	}}
	for _, o := range observe.Observe(session) {
		fmt.Printf("%s %s %q expires=%q\n", o.TurnID, o.Kind, o.Quote, o.Expires)
	}
	// Output:
	// t2 correction "use pnpm, not npm." expires=""
	// t2 constraint "don't deploy until Friday." expires="2027-03-05"
}

func ExampleAnalyze() {
	const turn = "The export is slow. Can you also record it in the audit ledger? Then commit. Is it done?"
	for _, c := range observe.Analyze(turn).Clauses {
		if c.Role == observe.Instructs {
			fmt.Println(turn[c.Start:c.End])
		}
	}
	// Output:
	// record it in the audit ledger
}
