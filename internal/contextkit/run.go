package contextkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// output is what a program printed.
type output struct{ stdout, stderr string }

// run runs a program to its end. The caller puts the program's name before an error.
func run(ctx context.Context, timeout time.Duration, env []string, program string, args ...string) (output, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = env, &stdout, &stderr, time.Second
	err := cmd.Run()
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it succeeded, and left a child running
		return output{stdout.String(), stderr.String()}, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return output{}, fmt.Errorf("timed out after %s", timeout)
	case exited:
		return output{}, fmt.Errorf("exited %d: %s", exit.ExitCode(), cmp.Or(strings.TrimSpace(stderr.String()), "no error output"))
	}
	return output{}, fmt.Errorf("could not be run: %w", err)
}
