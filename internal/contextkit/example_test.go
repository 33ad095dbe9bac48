package contextkit_test

import (
	"fmt"

	"github.com/sluice/sluice/internal/contextkit"
)

const exampleRecord = `---
schema: context-kit/memory-v1
id: retry-cap
type: decision
scope: project
repository: acme/api
branch: main
head: 1234567
observed_at: 2026-03-01T09:00:00Z
captured_at: 2026-03-01T09:05:00Z
freshness: current
review: proposed
source: docs/retries.md
source_hash: 0000000000000000000000000000000000000000000000000000000000000000
---
## Primary Memory
Retries stop at five.
## Cue Anchors
- throttling
## Evidence
- The source says so.
## Supersedes
- None.
## Review Notes
- Read once.
`

func ExampleParseRecord() {
	r, err := contextkit.ParseRecord([]byte(exampleRecord))
	fmt.Println(r.Primary, r.Cues, r.Active(), err)
	// Output: Retries stop at five. [throttling] false <nil>
}
