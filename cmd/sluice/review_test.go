package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["retype"] = cmdRetype }

// retype FILE OLD NEW replaces every OLD in a file, which must hold one. \n is a line break, and \x1b an escape.
func cmdRetype(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	unescape := strings.NewReplacer(`\n`, "\n", `\x1b`, "\x1b").Replace
	old, typed := unescape(args[1]), unescape(args[2])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, typed)), 0o600))
}
