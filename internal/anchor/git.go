package anchor

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// gitTimeout keeps a checkout on a dead disk from hanging the batch.
const gitTimeout = 20 * time.Second

// redirects are the variables, set inside a git hook, that would make git
// answer for another repository than the one in the folder.
var redirects = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"}

var errOtherOwner = errors.New("git refuses a checkout that another user owns; if you trust it, add it to safe.directory in your git config")

// GitEnviron returns the environment in which git keeps to the folder that it is run in.
func GitEnviron() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirects, name)
	})
}

// Git runs a read-only command in dir. The folder may come from a log, so it is
// the working directory and never an argument.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(GitEnviron(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = errors.New(strings.TrimPrefix(first, "fatal: "))
		if strings.Contains(string(exit.Stderr), "safe.directory") {
			err = errOtherOwner
		}
	}
	return strings.TrimRight(string(out), "\r\n"), err
}
