package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["expand"] = cmdExpand
	scriptCommands["ago"] = cmdAgo
	scriptCommands["age"] = cmdAge
	scriptCommands["output"] = cmdOutput
}

// expand FROM TO copies a file with its variables expanded.
func cmdExpand(ts *testscript.TestScript, _ bool, args []string) {
	to := ts.MkAbs(args[1])
	ts.Check(os.MkdirAll(filepath.Dir(to), 0o700))
	ts.Check(os.WriteFile(to, []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

func hoursAgo(ts *testscript.TestScript, hours string) time.Time {
	n, err := strconv.Atoi(hours)
	ts.Check(err)
	return time.Now().Add(-time.Duration(n) * time.Hour)
}

// ago NAME HOURS sets a variable to the time that many hours ago.
func cmdAgo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], hoursAgo(ts, args[1]).UTC().Format(time.RFC3339))
}

// age FILE HOURS makes a file look last written that many hours ago.
func cmdAge(ts *testscript.TestScript, _ bool, args []string) {
	at := hoursAgo(ts, args[1])
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), at, at))
}

// output NAME sets a variable to the last stdout, trimmed.
func cmdOutput(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
