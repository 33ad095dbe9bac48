package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/propose"
)

type proposeOptions struct {
	propose.Options
	since, until      string
	mappings          []string
	json, requireLogs bool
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
the folders of --agent, or of the agents that sluice.yaml lists. Otherwise it
reads Copilot's if this machine or the store has any of its logs or captures,
and every agent's if not.

A credential blocks its session, and the exit code is 1, unless --redact masks it.`,
		Example: `  sluice propose                          a dry run over your agents' logs
  sluice propose --agent all --since 7d   the last week, from every agent
  sluice propose logs/ --show             print what would be written
  sluice propose --write --redact         the weekly job`,
		PreRunE: checkMinSessionsFlag,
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
	flags.StringSliceVar(&opts.Agents, "agent", nil, "with no PATH, whose `folders` to read: "+agentChoices())
	flags.BoolVar(&opts.requireLogs, "require-logs", false, "exit 1 if there are no logs at all, as a scheduled job should")
	flags.StringVar(&opts.since, "since", "", "only sessions with a turn since this `time`: 7d, or a date such as 2026-07-13")
	flags.StringVar(&opts.until, "until", "", "only sessions with a turn up to this `time`; a date includes its day")
	flags.StringVar(&opts.Project, "project", "", "only the turns of this repository, as `owner/name`")
	flags.StringVar(&opts.Repo, "repo", "", "file turns that have no anchors under the checkout in this `folder`, unless they are another project's")
	flags.StringArrayVar(&opts.mappings, "map", nil, "take a logged folder that is gone for a checkout, as `FOLDER=CHECKOUT`")
	flags.StringVar(&opts.Branch, "branch", "", "the `name` of the branch of --repo, or of a detached checkout that holds captures")
	flags.IntVar(&opts.MinSessions, "min-sessions", 0, minSessionsUsage)
	complete(cmd, "agent", append(agent.Names(), "all")...)
	complete(cmd, "since", "7d", "30d")
	_ = cmd.MarkFlagDirname("repo") // the flag exists
	return cmd
}

func agentChoices() string { return strings.Join(agent.Names(), ", ") + " or all" }

func (a *app) propose(ctx context.Context, opts proposeOptions) error {
	o, err := a.proposeSettings(opts)
	if err != nil {
		return err
	}
	bar := a.newByteBar("reading logs")
	o.Progress = bar.add
	report, err := propose.Run(ctx, o)
	bar.clear()
	switch {
	case errors.Is(err, propose.ErrDetached):
		return withHint(err, "check out a branch, or name one with --branch")
	case errors.Is(err, propose.ErrUnknownAgent):
		return withHint(err, "use "+agentChoices())
	case report == nil:
		return err
	}

	a.printWarnings(report.Warnings)
	if opts.json {
		err = errors.Join(err, plain.WriteJSON(a.stdout, struct {
			*propose.Report
			TurnsToObserve int `json:"turns_to_observe,omitempty"`
		}{report, a.turnsToObserve()}))
	} else {
		a.printReport(ctx, report, opts, o)
	}
	switch {
	case err != nil:
		return exitError{exitAttention, withHint(err, "what was written is whole; run the command again to finish")}
	case opts.requireLogs && report.LogsExamined == 0:
		err = fmt.Errorf("no logs or captures were found%s", a.places(slices.Concat(o.Paths, report.Folders)))
		return exitError{exitAttention, withHint(err, "a scheduled job needs the variables that move an agent's folder, such as "+agent.All()[0].HomeVariable)}
	case report.NeedsAttention():
		return errAttention
	}
	return nil
}

// proposeSettings checks the flags and adds what comes from the surroundings.
func (a *app) proposeSettings(opts proposeOptions) (o propose.Options, err error) {
	o = opts.Options
	if err := checkProject(o.Project); err != nil {
		return o, err
	}
	if o.Since, o.Until, err = parseWindow(opts.since, opts.until, a.now()); err != nil {
		return o, err
	}
	// What is printed beside the report is masked by the store's secret rules too.
	ws, err := a.wholeWorkspace()
	if err != nil {
		return o, err
	}
	o.Store, o.Getenv = ws.Dir, a.getenv
	if len(o.Paths) > 0 && len(o.Agents) > 0 {
		a.warnf("--agent has no effect with a PATH, in which every agent's logs are read")
	}
	if o.Paths, err = a.absolutePaths(o.Paths); err != nil {
		return o, err
	}
	if o.Folders, err = a.parseMappings(opts.mappings); err != nil {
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
	o.Now, o.UserHome, o.Waiting, o.Build, o.CacheDir = a.now(), a.userHome(), a.waiting, build(), cacheRoot()
	return o
}

func (a *app) absolutePaths(paths []string) ([]string, error) {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if path == "" {
			return nil, errors.New("a PATH is empty")
		}
		var err error
		if paths[i], err = a.absolute(path); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// parseMappings reads the values of --map. A logged folder may be another
// system's, so only a ~ in it is resolved.
func (a *app) parseMappings(values []string) (folders map[string]string, err error) {
	folders = map[string]string{}
	for _, value := range values {
		from, to, _ := strings.Cut(value, "=")
		if from == "" || to == "" {
			return nil, fmt.Errorf("--map: %q is not a logged folder and a checkout, as FOLDER=CHECKOUT", value)
		}
		if !strings.HasPrefix(from, "/") && !strings.ContainsAny(from, `:\`) {
			if from, err = a.absolute(from); err != nil {
				return nil, err
			}
		}
		if folders[from], err = a.absolute(to); err != nil {
			return nil, err
		}
	}
	return folders, nil
}

const minSessionsUsage = "list the rules said in this `number` of sessions, in place of the default queue"

// checkMinSessionsFlag lets 0, which stands for the default queue, pass only as the default.
func checkMinSessionsFlag(cmd *cobra.Command, _ []string) error {
	n, err := cmd.Flags().GetInt("min-sessions")
	if err != nil || !cmd.Flags().Changed("min-sessions") {
		return err
	}
	return checkMinSessions(n)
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
