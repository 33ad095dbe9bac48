package syncrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/anchor"
)

// git runs the user's own git program in one folder.
type git struct {
	dir string
	// config and env are added to every command.
	config, env []string
	// passwords are those of the remotes' URLs, which git may repeat in a message.
	passwords []string
}

// withEnv returns a git that also has these environment variables.
func (g git) withEnv(env ...string) git {
	g.env = slices.Concat(g.env, env)
	return g
}

// withConfig returns a git that also has these key=value settings.
func (g git) withConfig(config ...string) git {
	g.config = slices.Concat(g.config, config)
	return g
}

func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	var options []string
	for _, setting := range g.config {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = g.dir
	// With replacements, git would show other objects than those it pushes.
	cmd.Env = slices.Concat(anchor.GitEnviron(),
		[]string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_EDITOR=true"}, g.env)
	// Interrupted, git removes its lock files. Killed, it leaves them.
	cmd.Cancel = func() error {
		if cmd.Process.Signal(os.Interrupt) != nil {
			return cmd.Process.Kill()
		}
		return nil
	}
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// run returns a command's output, less the last line end.
func (g git) run(ctx context.Context, args ...string) (string, error) {
	return g.runWithInput(ctx, "", args...)
}

// runWithInput is run with standard input.
func (g git) runWithInput(ctx context.Context, input string, args ...string) (string, error) {
	cmd := g.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(cmp.Or(g.reason(string(exit.Stderr)), exit.String()))
	}
	// A credential cache or an ssh master may outlive a git that succeeded.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("git %s: %w", args[0], cmp.Or(context.Cause(ctx), err))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// do runs a command for its effect.
func (g git) do(ctx context.Context, args ...string) error {
	_, err := g.run(ctx, args...)
	return err
}

// query runs a command whose failure means that there is no result, and then returns "".
func (g git) query(ctx context.Context, args ...string) string {
	out, _ := g.run(ctx, args...)
	return out
}

// names runs a command that lists names with -z.
func (g git) names(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, args...)
	return splitAtNUL(out), err
}

func splitAtNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// commit returns the commit that a revision names, or "".
func (g git) commit(ctx context.Context, revision string) string {
	return g.query(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
}

func (g git) isAncestor(ctx context.Context, ancestor, of string) bool {
	return g.do(ctx, "merge-base", "--is-ancestor", ancestor, of) == nil
}

// isRoot reports whether the folder is the top of a repository of its own.
func (g git) isRoot() bool { return exists(filepath.Join(g.dir, ".git")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// reason reduces git's error output to one line, with no advice, no password and no
// part of a prompt from a capture's name.
func (g git) reason(stderr string) string {
	for _, password := range g.passwords {
		stderr = strings.ReplaceAll(stderr, password, "***")
	}
	stderr = regexp.MustCompile(`://\S*@`).ReplaceAllString(stderr, "://")
	stderr = regexp.MustCompile(`[^\s'"()]+`).ReplaceAllStringFunc(stderr, ingest.Label)
	const most = 3
	var kept []string
	for line := range strings.Lines(stderr) {
		line = strings.Join(strings.Fields(line), " ")
		if line == "" || strings.HasPrefix(line, "hint:") || strings.HasPrefix(line, "To ") || len(kept) == most {
			continue
		}
		if strings.HasPrefix(line, "Please make sure") || strings.HasPrefix(line, "Another git process") {
			break
		}
		kept = append(kept, strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: "), "."))
	}
	return strings.Join(kept, "; ")
}

// password returns the password in a git URL, or "". It does not use net/url,
// which rejects the unescaped passwords that people type.
func password(url string) string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	at := strings.LastIndexByte(url, '@')
	user, secret, _ := strings.Cut(url[:max(0, at)], ":")
	if len(user) == 1 && filepath.IsAbs(url) || strings.ContainsAny(user, `/\@`) {
		return "" // an @ in a path
	}
	return secret
}
