package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["retype"] = cmdRetype }

// retype FILE OLD NEW replaces every OLD in a file, which must hold one. \n is a line break.
func cmdRetype(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	old, typed := strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, typed)), 0o600))
}
