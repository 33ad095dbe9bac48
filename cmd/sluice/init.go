package main

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/redact"
)

type initOptions struct {
	source, ref    string
	observe, model string
	json           bool
}

func (a *app) initCommand() *cobra.Command {
	var opts initOptions
	cmd := &cobra.Command{
		Use:     "init [DIR]",
		GroupID: groupShare,
		Short:   "Make a store that machines share through git",
		Long: `Init makes DIR, or else the usual store, a git repository with a README, rules
that keep raw logs out, and a GitHub Actions workflow. It overwrites nothing,
commits nothing and makes no network call. It prints the next steps, with the
weekly job for this system's scheduler. That job mines the agents that sluice.yaml
lists, or else those that have logs on this machine.

The workflow builds sluice from --source, at the commit of this build or at --ref.`,
		Example: `  sluice init --source https://git.example.com/tools/sluice.git
  sluice init ~/team-rules --source https://git.example.com/tools/sluice.git --ref v1.0.0`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.runInit(cmd.Context(), args, opts) },
	}
	cmd.Flags().StringVar(&opts.source, "source", "", "the git `URL` from which the workflow clones sluice")
	cmd.Flags().StringVar(&opts.ref, "ref", "", "the `commit` or tag that the workflow builds (default this build's own)")
	cmd.Flags().StringVar(&opts.observe, "observe", "", "have the weekly job send new turns to this `agent` or URL, as observe --with does")
	cmd.Flags().StringVar(&opts.model, "model", "", "the model's `name`, for --observe")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the result as JSON")
	return cmd
}

// initResult is the JSON of init.
type initResult struct {
	Home string `json:"home"`
	syncrepo.Initialized
	syncrepo.WorkflowSource
	Schedule syncrepo.Schedule `json:"schedule"`
}

func (a *app) runInit(ctx context.Context, args []string, opts initOptions) error {
	usual, _ := a.store() // it only decides how the next steps are spelled
	s, err := a.initStore(args)
	if err != nil {
		return err
	}
	if usual != s {
		a.home = s.Dir
	}
	ws, err := a.workspaceToShare()
	if err != nil {
		return err
	}
	src, err := a.initSource(ctx, ws.Scanner, opts)
	if err != nil {
		return err
	}
	job, mined, err := a.weeklyJob(ws, opts)
	if err != nil {
		return err
	}
	done, err := syncrepo.Init(ctx, ws, src)
	if err != nil {
		return exitError{exitAttention, withHint(err, "mend that and run the command again; it keeps what is there")}
	}

	job.Log = done.Log
	result := initResult{s.Dir, done, src, job.Weekly(runtime.GOOS)}
	if other := a.otherStore(s); done.NewRepository && other != "" {
		a.warnf("this store is new, and %s already holds sessions or decisions", a.path(other))
		a.hintf("to share that one instead, run `sluice init %s`", shellWord(other))
	}
	a.initWarn(result, opts)
	if opts.json {
		return plain.WriteJSON(a.stdout, result)
	}
	a.initPrint(s, result, mined)
	return nil
}

// initStore returns the store that DIR names, or else the usual one.
func (a *app) initStore(args []string) (store.Store, error) {
	if len(args) == 0 {
		return a.store()
	}
	if args[0] == "" {
		return store.Store{}, errors.New("DIR is empty")
	}
	named := *a
	named.home = args[0]
	s, err := named.store()
	if flagged, _ := a.store(); err == nil && a.home != "" && flagged != s {
		return s, errors.New("DIR and --home name different folders")
	}
	return s, err
}

// otherStore returns the usual store, with or without SLUICE_HOME, if it is in use and s is not.
func (a *app) otherStore(s store.Store) string {
	inUse := func(s store.Store) bool {
		return slices.ContainsFunc(store.Dirs(), func(dir string) bool { return hasEntries(s.Path(dir)) })
	}
	for _, ignored := range []string{"", "SLUICE_HOME"} {
		usual := app{getenv: func(name string) string {
			if name == ignored {
				return ""
			}
			return a.getenv(name)
		}}
		if other, err := usual.store(); err == nil && inUse(other) && !inUse(s) {
			return other.Dir
		}
	}
	return ""
}

func hasEntries(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

func (a *app) initSource(ctx context.Context, scanner *redact.Scanner, opts initOptions) (syncrepo.WorkflowSource, error) {
	err := syncrepo.RequireGit()
	if err == nil && strings.HasPrefix(opts.source, "~/") {
		opts.source, err = a.absolute(opts.source)
	}
	if err != nil {
		return syncrepo.WorkflowSource{}, err
	}
	build := syncrepo.Build{Version: version()}
	if info, ok := debug.ReadBuildInfo(); ok {
		if i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" }); i >= 0 {
			build.Revision = info.Settings[i].Value
		}
	}
	src, err := syncrepo.ResolveSource(ctx, opts.source, opts.ref, build, scanner)
	if errors.Is(err, syncrepo.ErrSourceCredential) {
		return src, withHint(err, "give the URL without it")
	}
	return src, err
}

func (a *app) initWarn(r initResult, opts initOptions) {
	if !r.IgnoresLogs {
		a.warnf(".gitignore does not keep raw logs out; add the lines `*.jsonl` and `*.jsonl.*`")
	}
	if slices.Contains(r.Kept, syncrepo.WorkflowFile) {
		if slices.Contains(r.Differing, syncrepo.WorkflowFile) && opts.source+opts.ref != "" {
			a.warnf("--source and --ref were not applied; edit SLUICE_SOURCE and SLUICE_REF in %s", syncrepo.WorkflowFile)
		}
		return
	}
	const unset = "the workflow will fail until you set %s, in " + syncrepo.WorkflowFile + " or as a repository variable"
	if r.Source == "" {
		a.warnf("no --source was given; "+unset, "SLUICE_SOURCE to sluice's git URL")
	}
	if r.Ref == "" {
		a.warnf("this build does not know its commit and no --ref was given; "+unset, "SLUICE_REF to a commit or tag")
	} else if r.Inexact {
		a.warnf("the workflow builds %s, which may differ from this sluice (%s)", r.Ref, version())
	}
	if r.Local {
		a.warnf("--source is a folder on this machine, which only a self-hosted runner can reach")
	}
}

func (a *app) initPrint(s store.Store, r initResult, mined []*agent.Agent) {
	if r.NewRepository {
		a.printf("made %s a git repository\n", s.Dir)
	} else {
		a.printf("%s is a git repository already\n", s.Dir)
	}
	for _, name := range r.Created {
		a.printf("created %s\n", name)
	}
	for _, name := range r.Kept {
		if slices.Contains(r.Differing, name) {
			name += ", which differs from sluice's"
		}
		a.printf("kept %s\n", name)
	}
	if r.Ref != "" && slices.Contains(r.Created, syncrepo.WorkflowFile) {
		a.printf("the workflow is pinned to %s\n", r.Ref)
	}

	step := func(what string, lines ...string) {
		a.printf("\n%s:\n", what)
		for _, line := range lines {
			a.printf("%s\n", line)
		}
	}
	const indent = "  "
	if !r.HasRemote {
		step("Make an empty private repository at your git host, and add it", indent+gitCommand(s, "remote add origin URL"))
	}
	step("Mine this machine's logs and share them", indent+a.command("propose", "--write", "--redact"), indent+a.command("sync"))
	// Not indented, since an XML declaration must start its file.
	step("To do that every Monday, "+r.Schedule.How, r.Schedule.Text)
	a.printf("\nIts errors go to %s.\n", r.Log)
	if len(mined) == 0 {
		a.printf("No agent has logs here yet, and it fails until one does.\n")
	}
	for _, row := range mined {
		a.printf("It mines and shares %s's logs.\n", row.Title)
		if days := row.Logs.KeptDays; days > 0 {
			a.printf("%s deletes its logs after %d days, so a longer pause loses sessions.\n", row.Title, days)
		}
	}
	step("On each other machine", indent+"git clone URL DIR", indent+"sluice sync --home DIR", indent+"sluice init DIR")
}
