package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

type publishOptions struct {
	publish.Target
	publish.Options
	json bool
}

func (a *app) publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "publish",
		GroupID: groupDecide,
		Short:   "Put approved rules where agents read them",
		Long: `Publish prints a diff, and changes files only with --write. It owns a marked
block in each file and keeps every other byte. Only approved rules are published;
one that is retired, superseded or expired is gone after the next publish.`,
		Example: `  sluice publish instructions AGENTS.md
  sluice publish context ~/ai-context --write
  sluice publish memory ~/sluice-records --write`,
		Args: cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error {
			return withHint(errors.New("name what to publish: instructions FILE, context DIR or memory DIR"), "run `sluice publish --help`")
		},
	}
	cmd.AddCommand(
		a.publishTarget(publish.Instructions, &cobra.Command{
			Use:   "instructions FILE",
			Short: "Publish one scope's rules to an AGENTS.md, CLAUDE.md or the like",
			Long: `The rules of one scope go into a marked block in FILE. The scope is the
repository that holds FILE, else personal. Several scopes can share a file.`,
			Example: `  sluice publish instructions AGENTS.md --write
  sluice publish instructions ~/.claude/CLAUDE.md --scope personal --write`,
		}),
		a.publishTarget(publish.Context, &cobra.Command{
			Use:   "context DIR",
			Short: "Publish personal rules to a portable context repo",
			Long: `Each personal rule goes into the one file of DIR that its target names, and
context.json names that file. DIR is created if need be. Nothing is written
under core/: a rule for it is printed, for you to add.`,
			Example: `  sluice publish context ~/ai-context --write`,
		}),
		a.publishTarget(publish.Memory, &cobra.Command{
			Use:   "memory DIR",
			Short: "Publish repository rules as context-kit memory records",
			Long: `Each repository rule becomes a memory-v1 record in DIR. Sluice prints the
context-kit commands that capture the new records and revoke the old ones.`,
			Example: `  sluice publish memory ~/sluice-records --write`,
		}),
	)
	return cmd
}

// publishTarget completes the command for one kind of target.
func (a *app) publishTarget(kind publish.Kind, cmd *cobra.Command) *cobra.Command {
	opts := publishOptions{Target: publish.Target{Kind: kind}}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return errors.New("name one path: publish " + cmd.Use)
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch opts.Path = args[0]; {
		case strings.EqualFold(opts.Scope, rules.Personal):
			opts.Scope = rules.Personal
		case cmd.Flags().Changed("scope") && !anchor.ValidRepository(opts.Scope):
			return fmt.Errorf("--scope %q is neither personal nor a repository such as owner/name", opts.Scope)
		}
		if kind == publish.Instructions && os.IsPathSeparator(opts.Path[len(opts.Path)-1]) {
			return fmt.Errorf("%s is a folder; name a file in it, such as AGENTS.md", opts.Path)
		}
		return a.publish(cmd.Context(), opts)
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	flags := cmd.Flags()
	flags.BoolVar(&opts.Write, "write", false, "change the files")
	flags.BoolVar(&opts.json, "json", false, "print the result as JSON")
	if kind != publish.Memory {
		flags.BoolVar(&opts.Force, "force", false, "replace a block that was edited by hand or written from another store")
	}
	if kind == publish.Instructions {
		cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"md"}, cobra.ShellCompDirectiveFilterFileExt)
		flags.StringVar(&opts.Scope, "scope", "", "`whose` rules: personal, or a repository as owner/name (default the repository that holds FILE)")
		complete(cmd, "scope", rules.Personal)
	}
	return cmd
}

func (a *app) publish(ctx context.Context, opts publishOptions) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	if !ws.Exists() {
		a.warnf("there is no store at %s", ws.Dir)
	}
	if opts.Path, err = a.absolute(opts.Path); err != nil {
		return err
	}
	opts.Label = a.publishLabel
	opts.Report = func(plan *publish.Plan) error { return a.publishReport(plan, opts) }
	return a.publishRefusal(publish.Run(ctx, ws, opts.Target, opts.Options))
}

// publishRefusal says how to go on.
func (a *app) publishRefusal(err error) error {
	switch {
	case errors.Is(err, publish.ErrNotRecorded):
		return exitError{exitAttention, err}
	case errors.Is(err, workspace.ErrLedger):
		return withHint(err, ledgerHint)
	case errors.Is(err, publish.ErrNoScope):
		return withHint(err, "say whose rules to publish with --scope personal or --scope OWNER/NAME")
	case errors.Is(err, publish.ErrEdited):
		return withHint(err, "move your lines outside the block, or reword a rule with `sluice approve ID --text`; "+
			"then delete the block, or add --force to replace it")
	case errors.Is(err, publish.ErrOtherStore):
		return withHint(err, "check --home, or run `"+a.command("sync")+"`; if those rules should go, add --force")
	case errors.Is(err, publish.ErrConflict):
		return withHint(err, "keep either side of the conflict, and publish again")
	case errors.Is(err, publish.ErrDamaged):
		return withHint(err, "restore the marker, or delete the block with both of its markers, and publish again")
	case errors.Is(err, publish.ErrRecordEdited):
		return withHint(err, "move that file away and publish again; to reword a rule, use `sluice approve ID --text`")
	}
	return err
}
