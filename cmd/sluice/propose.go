package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/propose"
)

type proposeOptions struct {
	propose.Options
	since, until string
	agents       []string
	json         bool
}

func (a *app) proposeCommand() *cobra.Command {
	var opts proposeOptions
	cmd := &cobra.Command{
		Use:     "propose [PATH...]",
		GroupID: groupMine,
		Short:   "Mine logs for what you said, and propose rules",
		Long: `Propose reads Copilot CLI, Claude Code and Codex logs and Copilot capture files,
keeps your turns and the top-level replies, and reports the candidates and rules
that they give. It writes nothing without --write.

PATH is a log, or a folder that is searched at any depth. With none, sluice reads
Copilot's session folder and ./copilot-response-log, or the folders of --agent.

A credential blocks its session, and the exit code is 1, unless --redact masks it.`,
		Example: `  sluice propose                          a dry run over Copilot's logs
  sluice propose --agent all --since 7d   the last week, from every agent
  sluice propose logs/ --show             print what would be written
  sluice propose --write --redact         the weekly job`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			opts.Paths = paths
			return a.propose(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&opts.Write, "write", false, "store the candidates and observations")
	flags.BoolVar(&opts.Redact, "redact", false, "mask credentials instead of blocking their sessions")
	flags.BoolVar(&opts.Show, "show", false, "print the turns that would be written")
	flags.BoolVar(&opts.json, "json", false, "print the whole report as JSON")
	flags.StringSliceVar(&opts.agents, "agent", nil, "with no PATH, whose `folders` to read: copilot, claude, codex or all (default copilot)")
	flags.StringVar(&opts.since, "since", "", "only sessions with a turn since this `time`: 7d, or a date such as 2026-07-13")
	flags.StringVar(&opts.until, "until", "", "only sessions with a turn up to this `time`; a date includes its day")
	flags.StringVar(&opts.Project, "project", "", "only the turns of this repository, as `owner/name`")
	flags.StringVar(&opts.Repo, "repo", "", "file turns that have no anchors under the checkout in this `folder`")
	flags.StringVar(&opts.Branch, "branch", "", "the `name` of the branch of --repo, or of a detached checkout that holds captures")
	flags.IntVar(&opts.MinSessions, "min-sessions", 2, "the `number` of sessions that a rule needs")
	complete(cmd, "agent", "copilot", "claude", "codex", "all")
	complete(cmd, "since", "7d", "30d")
	_ = cmd.MarkFlagDirname("repo") // the flag exists
	return cmd
}

func (a *app) propose(ctx context.Context, opts proposeOptions) error {
	o, err := a.proposeSettings(opts)
	if err != nil {
		return err
	}
	bar := a.newProgressBar()
	o.Progress = bar.add
	report, err := propose.Run(ctx, o)
	bar.clear()
	if errors.Is(err, propose.ErrDetached) {
		return withHint(err, "check out a branch, or name one with --branch")
	}
	if report == nil {
		return err
	}

	a.printWarnings(report.Warnings)
	if opts.json {
		err = errors.Join(err, printJSON(a.stdout, report))
	} else {
		a.printReport(report, opts, o)
	}
	switch {
	case err != nil:
		return exitError{exitAttention, withHint(err, "what was written is whole; run the command again to finish")}
	case report.NeedsAttention():
		return errAttention
	}
	return nil
}

// proposeSettings checks the flags and adds what comes from the surroundings.
func (a *app) proposeSettings(opts proposeOptions) (o propose.Options, err error) {
	o = opts.Options
	if err := errors.Join(checkMinSessions(o.MinSessions), checkProject(o.Project)); err != nil {
		return o, err
	}
	if o.Since, o.Until, err = parseWindow(opts.since, opts.until, a.now()); err != nil {
		return o, err
	}
	s, err := a.store()
	if err != nil {
		return o, err
	}
	// What is printed beside the report answers to the store's secret rules too.
	if _, err := a.scanner(s); err != nil {
		return o, err
	}
	o.Store = s.Dir
	if o.Paths, err = a.proposePaths(opts); err != nil {
		return o, err
	}
	if o.Repo != "" {
		if o.Repo, err = a.absolute(o.Repo); err != nil {
			return o, err
		}
	}
	return a.withSurroundings(o), nil
}

func (a *app) withSurroundings(o propose.Options) propose.Options {
	o.Now, o.UserHome, o.Waiting, o.Build = a.now(), a.userHome(), a.waiting, build()
	if dir, err := os.UserCacheDir(); err == nil {
		o.CacheDir = filepath.Join(dir, "sluice")
	}
	return o
}

// agentFormats maps the values of --agent to the formats whose folders they open.
var agentFormats = map[string][]ingest.Format{
	"copilot": {ingest.Copilot, ingest.Capture},
	"claude":  {ingest.Claude},
	"codex":   {ingest.Codex},
	"all":     {ingest.Copilot, ingest.Capture, ingest.Claude, ingest.Codex},
}

// proposePaths returns the paths given or else those of the agents' folders that exist.
func (a *app) proposePaths(opts proposeOptions) ([]string, error) {
	agents := opts.agents
	if len(agents) == 0 {
		agents = []string{"copilot"}
	}
	var folders []string
	for _, agent := range agents {
		formats, ok := agentFormats[strings.ToLower(strings.TrimSpace(agent))]
		if !ok {
			return nil, withHint(fmt.Errorf("--agent: %q is not an agent that sluice reads", agent), "use copilot, claude, codex or all")
		}
		for _, format := range formats {
			folders = append(folders, ingest.Folders(format, a.userHome(), a.getenv)...)
		}
	}
	paths := slices.Clone(opts.Paths)
	if len(paths) == 0 {
		paths = folders
	} else if len(opts.agents) > 0 {
		a.warnf("--agent has no effect with a PATH, in which every agent's logs are read")
	}
	for i, path := range paths {
		if path == "" {
			return nil, errors.New("a PATH is empty")
		}
		var err error
		if paths[i], err = a.absolute(path); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return len(opts.Paths) == 0 && errors.Is(err, os.ErrNotExist)
	}), nil
}

func checkMinSessions(n int) error {
	if n < 1 {
		return fmt.Errorf("--min-sessions must be 1 or more, not %d", n)
	}
	return nil
}

func checkProject(project string) error {
	if project != "" && !anchor.ValidRepository(project) {
		return fmt.Errorf("--project: %q is not a repository's name, such as owner/name", project)
	}
	return nil
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
