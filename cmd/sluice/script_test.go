package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sluice": main})
}

// scriptCommands are the commands that scripts have beyond testscript's own.
// The file that defines one adds it.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){}

// TestScripts runs each scenario in testdata against the real binary, with a
// scratch HOME. $FIXTURES is the repository's fixtures folder.
func TestScripts(t *testing.T) {
	fixtures, err := filepath.Abs("../../fixtures")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, scratchEnv(home)...)
			env.Setenv("FIXTURES", fixtures)
			return os.MkdirAll(home, 0o700)
		},
	})
}

// scratchEnv keeps a run away from the machine's own logs, store and git settings.
func scratchEnv(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "LOCALAPPDATA=" + home, "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
}
