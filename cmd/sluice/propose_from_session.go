package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/propose"
)

type fromSessionOptions struct {
	memoryOptions
	path, repo    string
	write, redact bool
}

func (a *app) fromSessionCommand() *cobra.Command {
	var opts fromSessionOptions
	cmd := &cobra.Command{
		Use:     "propose-from-session PATH",
		GroupID: groupMine,
		Short:   "Stand in for context-kit's command of that name",
		Long: `Propose-from-session takes context-kit's flags and variables, and gives its JSON
and exit codes. PATH is one Copilot log, or a folder of session folders.

--home defaults to CONTEXT_KIT_MEMORY_HOME, CLAUDE_PLUGIN_OPTION_MEMORY_HOME or
~/.local/share/context-kit/memory. Each turn keeps the anchors that its log gives
it, and sessions from other repositories are skipped. --provider changes nothing.`,
		Example: `  sluice propose-from-session ~/.copilot/session-state --project acme/api --write`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.path = args[0]
			return a.fromSession(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.repo, "repo", ".", "the `folder` of the project's checkout, on a named branch")
	opts.addFlags(cmd)
	flags.BoolVar(&opts.write, "write", false, "store the candidates")
	flags.BoolVar(&opts.redact, "redact", false, "mask credentials instead of blocking their sessions")
	flags.Bool("json", true, "accepted for symmetry: the output is always JSON")
	return cmd
}

func (a *app) fromSession(ctx context.Context, opts fromSessionOptions) error {
	report, err := a.fromSessionReport(ctx, opts)
	if err != nil {
		return a.refuse(err)
	}
	return plain.WriteJSON(a.stdout, report)
}

func (a *app) fromSessionReport(ctx context.Context, opts fromSessionOptions) (*propose.Report, error) {
	project, _, err := opts.resolve(a.env())
	if err != nil {
		return nil, err
	}
	o := propose.Options{Write: opts.write, Redact: opts.redact, Project: project, ContextKit: true}
	if !anchor.PlainRepository(o.Project) {
		return nil, errors.New("a project is required, as owner/name: pass --project or set CONTEXT_KIT_MEMORY_PROJECT")
	}
	home := cmp.Or(a.home, a.env().Home(), contextkit.DefaultHome)
	var errs [3]error
	o.Store, errs[0] = a.absolute(home)
	o.Repo, errs[1] = a.absolute(opts.repo)
	o.Paths, errs[2] = a.sessionLogs(opts.path)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	o.Store = resolved(o.Store)
	report, err := propose.Run(ctx, a.withSurroundings(o))
	if errors.Is(err, propose.ErrDetached) {
		err = fmt.Errorf("%w; check out a named branch, or pass a --repo that is on one", err)
	}
	return report, err
}

// sessionLogs finds logs as context-kit does: one level down, else in the folder itself.
func (a *app) sessionLogs(path string) ([]string, error) {
	path, err := a.absolute(path)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}, nil //nolint:nilerr // a file, or a fault that the batch will name
	}
	var logs []string
	for _, entry := range entries {
		logs = append(logs, filepath.Join(path, entry.Name(), "events.jsonl"))
	}
	for _, candidates := range [][]string{logs, {filepath.Join(path, "events.jsonl")}} {
		if found := slices.DeleteFunc(candidates, isAbsent); len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("no Copilot `events.jsonl` logs found under %s", path)
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return err != nil && !errors.Is(err, os.ErrPermission)
}

// resolved follows the symbolic links in as much of path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
