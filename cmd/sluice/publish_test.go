package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["publish-edit"] = cmdPublishEdit }

// publish-edit FILE OLD NEW edits a file by hand. In NEW, \x1b is an escape.
func cmdPublishEdit(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("no %q in %s", args[1], args[0])
	}
	text = strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\x1b`, "\x1b"), 1)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}
