package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/redact"
)

type contextOptions struct {
	request contextrepo.Request
	json    bool
}

func (a *app) contextCommand() *cobra.Command {
	opts := contextOptions{request: contextrepo.Request{Tier: contextrepo.Private}}
	cmd := &cobra.Command{
		Use:     "context [DIR]",
		GroupID: groupDeliver,
		Short:   "Load a context repo for a task, within a budget and a tier",
		Long: `Context prints what always loads from a context repo, and the files of one task,
highest priority first. It says on stderr which task it chose and what it left
out. A file above the tier gives nothing, not even its name.

DIR defaults to $AI_CONTEXT_PATH.`,
		Example: `  sluice context init ~/ai-context
  sluice context ~/ai-context --task 'fix the failing test' --tier work
  sluice context --about parents --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(_ *cobra.Command, args []string) error { return a.loadContext(args, opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.request.Task, "task", "", "a task's `name` in the manifest, or a sentence that describes the work")
	tierFlag(cmd, &opts.request.Tier, "to read")
	flags.StringVar(&opts.request.About, "about", "", "load the facts about this `subject` instead of yours")
	flags.IntVar(&opts.request.Budget, "budget", contextrepo.DefaultBudget, "the most `tokens` to load; boundaries are never trimmed")
	flags.BoolVar(&opts.json, "json", false, "print the result as JSON")
	cmd.AddCommand(&cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a context repo with a manifest and templates; no file is overwritten",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return a.initContext(args) },
	})
	return cmd
}

// contextDir is the folder that the arguments or AI_CONTEXT_PATH name.
func (a *app) contextDir(args []string) (string, error) {
	dir := a.getenv("AI_CONTEXT_PATH")
	if len(args) > 0 {
		dir = args[0]
	}
	if dir == "" {
		return "", withHint(errors.New("no context repo was named"), "give its folder, or set AI_CONTEXT_PATH")
	}
	return a.absolute(dir)
}

// contextScanner has the store's own rules. Loading needs nothing else of the store.
func (a *app) contextScanner() (*redact.Scanner, error) {
	s, err := a.store()
	if err != nil {
		return nil, err
	}
	return a.scanner(s)
}

func withInitHint(err error, dir string) error {
	if errors.Is(err, fs.ErrNotExist) {
		return withHint(err, "`sluice context init "+shellWord(dir)+"` starts one")
	}
	return err
}

func (a *app) loadContext(args []string, opts contextOptions) error {
	request := opts.request
	request.Now = a.now()
	if request.Budget == 0 {
		return contextrepo.ErrBudget
	}
	dir, err := a.contextDir(args)
	if err != nil {
		return err
	}
	scanner, err := a.contextScanner()
	if err != nil {
		return err
	}
	c, err := contextrepo.Load(dir, scanner, request)
	if err != nil {
		return withInitHint(err, dir)
	}
	if opts.json {
		return plain.WriteJSON(a.stdout, c)
	}
	a.printf("%s", c.Text)
	a.reportContext(c)
	return nil
}

// reportContext writes to stderr, so that stdout can be given to an agent as it is.
func (a *app) reportContext(c *contextrepo.Context) {
	a.say("loaded", green, "%s, %d of %d tokens; task: %s; tier: %s; about: %s",
		count(len(c.Files), "file"), c.Tokens, c.Budget, cmp.Or(c.Task, "none"), c.Tier, cmp.Or(c.About, "none"))
	for _, o := range c.Omitted {
		a.say("left out", faint, "%s: %s", position(o.Path, o.Line), o.Reason)
	}
	for _, warning := range c.Warnings {
		a.warnf("%s", warning)
	}
	if c.Task == "" && len(c.Tasks) > 0 {
		a.hintf("--task takes a sentence, or one of: %s", plain.List(c.Tasks))
	}
	if c.About == "" && len(c.Subjects) > 0 {
		a.hintf("--about takes one of: %s", plain.List(c.Subjects))
	}
	if c.Text == "" && c.Tier != contextrepo.Private {
		a.hintf("a file with no tier, or one that cannot be read, is private; `--tier private` shows what is wrong with any file")
	}
}

func (a *app) initContext(args []string) error {
	dir, err := a.contextDir(args)
	if err != nil {
		return err
	}
	created, kept, err := contextrepo.Init(dir)
	for _, name := range created {
		a.printf("created %s\n", name)
	}
	for _, name := range kept {
		a.printf("kept    %s\n", name)
	}
	if err != nil {
		return fmt.Errorf("cannot start the context repo: %w", err)
	}
	if len(created) > 0 {
		a.hintf("fill in the files, starting with %s; `sluice context %s --task code` shows what an agent gets",
			filepath.Join(dir, contextrepo.BoundariesFile), shellWord(dir))
	}
	return nil
}
