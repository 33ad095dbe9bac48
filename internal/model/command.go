package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sluice/sluice/internal/agent"
)

// Command asks a program, which reads a prompt on stdin and prints the answer.
// Each call runs in an empty folder of its own.
type Command struct {
	// Program is the name of the program's file.
	Program string

	headless agent.Headless
	model    string
	home     string
}

// NewCLI returns the command that asks an agent's CLI, whose login is in the
// absolute folder home. An empty model leaves the choice to the agent.
func NewCLI(a *agent.Agent, model, home string) *Command {
	return &Command{a.Name, a.Headless, model, home}
}

// ParseCommand splits a command line as a shell would. No shell runs it.
func ParseCommand(line string, getenv func(string) string) (*Command, error) {
	args, err := shell.Fields(line, getenv)
	if err != nil {
		return nil, fmt.Errorf("not a program and its arguments (%w); for a pipe or a redirection, use sh -c", err)
	}
	if len(args) == 0 {
		return nil, errors.New("no program is named")
	}
	if name, _, assigns := strings.Cut(args[0], "="); assigns && syntax.ValidName(name) {
		return nil, errors.New("no shell runs it, so set a variable with env, or export it")
	}
	for i, arg := range args {
		// The command runs in another folder, where a relative path would not be found.
		if isPath(arg) {
			if args[i], err = filepath.Abs(arg); err != nil {
				return nil, err
			}
		}
	}
	fixed := func(context.Context, agent.Call) (agent.Invocation, error) { return agent.Invocation{Args: args}, nil }
	return &Command{Program: filepath.Base(args[0]), headless: fixed}, nil
}

// isPath tells a relative path from a subcommand or a model's name.
func isPath(arg string) bool {
	arg = filepath.ToSlash(arg)
	if strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, "../") {
		return true
	}
	_, err := os.Stat(arg)
	return err == nil && !filepath.IsAbs(arg) && strings.ContainsAny(arg, "./") && arg != "."
}

// Ask runs the program once.
func (c *Command) Ask(ctx context.Context, q Question) (string, error) {
	scratch, err := os.MkdirTemp("", "sluice-model-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // the answer is good even if the folder stays
	work, files := filepath.Join(scratch, "work"), filepath.Join(scratch, "files")
	if err := errors.Join(os.Mkdir(work, 0o700), os.Mkdir(files, 0o700)); err != nil {
		return "", err
	}
	invocation, err := c.headless(ctx, agent.Call{
		Model: c.model, Scratch: files, Home: c.home,
		Run: func(ctx context.Context, i agent.Invocation) (string, error) { return run(ctx, i, work, "") },
	})
	if err != nil {
		return "", err
	}
	return run(ctx, invocation, work, q.Prompt)
}

func run(ctx context.Context, invocation agent.Invocation, dir, stdin string) (string, error) {
	var stdout, stderr boundedBuffer
	cmd := exec.CommandContext(ctx, invocation.Args[0], invocation.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
	cmd.Env = append(cmd.Environ(), invocation.Env...)
	// A child that the program leaves running must not hold the call open.
	cmd.WaitDelay = time.Second
	cancelWithChildren(cmd)
	err := cmd.Run()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return notBlank(stdout.text())
	case ctx.Err() != nil:
		return "", stopped(ctx)
	case cmd.Process == nil:
		return "", fmt.Errorf("%w: %w", ErrUnreachable, err)
	case stdout.full:
		return "", errTooLarge
	}
	failed := fmt.Errorf("%s ended with %w", filepath.Base(invocation.Args[0]), err)
	lines := append(lastLines(stdout.text(), stdin), lastLines(stderr.text(), stdin)...)
	for _, line := range slices.Backward(lines) {
		if cause := causeOf(line); cause != nil {
			return "", withDetail(cause, line)
		}
	}
	return "", withDetail(failed, strings.Join(lines[max(0, len(lines)-2):], " "))
}

// lastLines returns the end of a program's output, less any echo of its input:
// a prompt that mentions a rate limit is not one.
func lastLines(output, input string) []string {
	const most = 12
	lines := strings.Split(strings.TrimSpace(output), "\n")
	echoed := func(line string) bool { return line == "" || strings.Contains("\n"+input+"\n", "\n"+line+"\n") }
	return slices.DeleteFunc(lines[max(0, len(lines)-most):], echoed)
}

// boundedBuffer fails once it would hold more than maxAnswer.
type boundedBuffer struct {
	data bytes.Buffer
	full bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.full = b.data.Len()+len(p) > maxAnswer; b.full {
		return 0, errTooLarge
	}
	return b.data.Write(p)
}

func (b *boundedBuffer) text() string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), b.data.String()) // bad bytes are replaced
	return text
}
