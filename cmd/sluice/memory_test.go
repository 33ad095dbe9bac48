package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["record"] = cmdRecord
	scriptCommands["toolcall"] = cmdToolCall
	scriptCommands["queueid"] = cmdQueueID
}

// record ID REVIEW REPOSITORY PRIMARY writes ID.md, a memory record whose source
// is the file source.txt. In PRIMARY, \n is a line break.
func cmdRecord(ts *testscript.TestScript, _ bool, args []string) {
	text := fmt.Sprintf(`---
schema: context-kit/memory-v1
id: %s
type: decision
scope: project
repository: %s
branch: main
head: 1234567
observed_at: 2026-03-01T09:00:00Z
captured_at: 2026-03-01T09:05:00Z
freshness: current
review: %s
source: %s
source_hash: %x
---
## Primary Memory
%s
## Cue Anchors
- throttling
## Evidence
- The source says so.
## Supersedes
- None.
## Review Notes
- Read once.
`, args[0], args[2], args[1], ts.MkAbs("source.txt"), sha256.Sum256([]byte(ts.ReadFile("source.txt"))), strings.ReplaceAll(args[3], `\n`, "\n"))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".md"), []byte(text), 0o600))
}

// toolcall TOOL ARGUMENTS [META] writes the file call, an MCP request. ARGUMENTS
// is JSON, or @FILE for a record.
func cmdToolCall(ts *testscript.TestScript, _ bool, args []string) {
	arguments, meta := []byte(args[1]), "{}"
	if file, ok := strings.CutPrefix(args[1], "@"); ok {
		var err error
		arguments, err = json.Marshal(map[string]string{"record": ts.ReadFile(file)})
		ts.Check(err)
	}
	if len(args) > 2 {
		meta = args[2]
	}
	call := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":%s}}`, args[0], arguments, meta)
	ts.Check(os.WriteFile(ts.MkAbs("call"), call, 0o600))
}

// queueid NAME sets a variable to the first id of the review queue in the last stdout.
func cmdQueueID(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(`(?m)^[ -]*id: "?([^"\s]+)`).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("the queue has no id")
	}
	ts.Setenv(args[0], match[1])
}
