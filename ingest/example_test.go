package ingest_test

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/ingest"
)

func Example() {
	r := ingest.NewReader(strings.NewReader(`{"type":"session.start","data":{"sessionId":"s1"}}
{"type":"tool.execution_complete","data":{"result":"to{"type":"user.message","data":{"content":"Use pnpm."}}
`))
	for e := range r.Events() {
		if e.Kind == ingest.User || e.Kind == ingest.Damage {
			fmt.Printf("line %d: %s\n", e.Line, e.Text)
		}
	}
	fmt.Println(r.Format(), r.Err())
	// Output:
	// line 2: Use pnpm.
	// line 2: the record is torn or is not valid JSON; 1 whole event was recovered from the line
	// copilot <nil>
}
