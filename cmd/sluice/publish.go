package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

type publishOptions struct {
	// Target has no Kind for a refresh.
	publish.Target
	publish.Options
	tier string
	json bool
}

func (o *publishOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.Write, "write", false, "change the files")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the result as JSON")
}

func (a *app) publishCommand() *cobra.Command {
	var opts publishOptions
	cmd := &cobra.Command{
		Use:     "publish",
		GroupID: groupDeliver,
		Short:   "Put approved rules where agents read them",
		Long: `Publish prints a diff, and changes files only with --write. It owns a marked
block in each file and keeps every other byte. Only approved rules are published;
one that is retired, superseded or expired is gone after the next publish.

With no target, it refreshes every file that it has published to.`,
		Example: `  sluice publish instructions AGENTS.md --write
  sluice publish context ~/ai-context --write
  sluice publish --write`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return withHint(errors.New("name what to publish: instructions FILE, context DIR, memory DIR or skill"), "run `sluice publish --help`")
			}
			return a.publish(cmd.Context(), opts)
		},
	}
	opts.addFlags(cmd)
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
			Long: `Each personal rule goes into the one file of DIR that suits its target, subject
and tier, and context.json names that file. DIR is created if need be. Nothing
is written under core/: a rule for it is printed, for you to add.`,
			Example: `  sluice publish context ~/ai-context --write`,
		}),
		a.publishTarget(publish.Memory, &cobra.Command{
			Use:   "memory DIR",
			Short: "Publish repository rules as context-kit memory records",
			Long: `Each repository rule becomes a memory-v1 record in DIR. Sluice prints the
context-kit commands that capture the new records and revoke the old ones.`,
			Example: `  sluice publish memory ~/sluice-records --write`,
		}),
		a.publishTarget(publish.Skill, &cobra.Command{
			Use:   "skill [DIR]",
			Short: "Publish workflows as Agent Skills",
			Long: `Each approved workflow becomes a skill in the folders where the agents look, with
a line that routes to it in their instructions. Personal workflows go in your home
folder, and a repository's in the checkout that you are in. With DIR, one scope's
go in that project.`,
			Example: `  sluice publish skill --write`,
		}),
	)
	return cmd
}

// publishTarget completes the command for one kind of target.
func (a *app) publishTarget(kind publish.Kind, cmd *cobra.Command) *cobra.Command {
	opts := publishOptions{Target: publish.Target{Kind: kind}}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 1 && args[0] != "" || len(args) == 0 && kind == publish.Skill {
			return nil
		}
		return errors.New("name one path: publish " + cmd.Use)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		switch opts.Path = strings.Join(args, ""); {
		case strings.EqualFold(opts.Scope, rules.Personal):
			opts.Scope = rules.Personal
		case cmd.Flags().Changed("scope") && !anchor.ValidRepository(opts.Scope):
			return fmt.Errorf("--scope %q is neither personal nor a repository such as owner/name", opts.Scope)
		case cmd.Flags().Changed("tier"):
			if opts.Tier, err = contextrepo.ParseTier(opts.tier); err != nil {
				return err
			}
		}
		if kind == publish.Instructions && os.IsPathSeparator(opts.Path[len(opts.Path)-1]) {
			return fmt.Errorf("%s is a folder; name a file in it, such as AGENTS.md", opts.Path)
		}
		return a.publish(cmd.Context(), opts)
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	opts.addFlags(cmd)
	flags := cmd.Flags()
	if kind != publish.Memory {
		flags.BoolVar(&opts.Force, "force", false, "replace a block that was edited by hand or written from another store")
	}
	switch kind {
	case publish.Instructions:
		cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"md"}, cobra.ShellCompDirectiveFilterFileExt)
		fallthrough
	case publish.Skill:
		flags.StringVar(&opts.Scope, "scope", "", "`whose` rules: personal, or a repository as owner/name (default the repository that holds the path)")
		complete(cmd, "scope", rules.Personal)
	case publish.Context:
		flags.StringVar(&opts.tier, "tier", "", "`who` may read the rules that have no tier: public, work or private (default the last one given, else private)")
		complete(cmd, "tier", string(contextrepo.Public), string(contextrepo.Work), string(contextrepo.Private))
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
	var plans []*publish.Plan
	opts.Getenv, opts.Label = a.getenv, a.publishLabel
	opts.Report = func(done []*publish.Plan) error {
		plans = done
		return a.publishReport(plans, opts)
	}
	target := opts.Target
	switch target.Path, err = a.absolute(opts.Path); {
	case err != nil:
	case opts.Kind == "":
		err = publish.Refresh(ctx, ws, opts.Options)
	case opts.Path == "":
		err = publish.Run(ctx, ws, opts.Options, publish.SkillTargets(a.userHome(), target.Path, opts.Scope)...)
	default:
		err = publish.Run(ctx, ws, opts.Options, target)
	}
	switch hint := a.publishHint(err); {
	case errors.Is(err, publish.ErrNotRecorded):
		return exitError{exitAttention, err}
	case hint != "":
		return withHint(err, hint)
	case err == nil && slices.ContainsFunc(plans, (*publish.Plan).NeedsPerson):
		return errAttention
	}
	return err
}

// publishHint says how to go on after a refusal.
func (a *app) publishHint(err error) string {
	switch {
	case errors.Is(err, workspace.ErrLedger):
		return ledgerHint
	case errors.Is(err, publish.ErrNoScope):
		return "say whose rules to publish with --scope personal or --scope OWNER/NAME"
	case errors.Is(err, publish.ErrEdited):
		return "move your lines outside the block, or reword a rule with `sluice approve ID --text`; " +
			"then delete the block, or add --force to replace it"
	case errors.Is(err, publish.ErrOtherStore):
		return "check --home, or run `" + a.command("sync") + "`; if those rules should go, add --force"
	case errors.Is(err, publish.ErrConflict):
		return "keep either side of the conflict, and publish again"
	case errors.Is(err, publish.ErrDamaged):
		return "restore the marker, or delete the block with both of its markers, and publish again"
	case errors.Is(err, publish.ErrTextLink):
		return "publish to the file that it links to"
	case errors.Is(err, publish.ErrRecordEdited):
		return "move that file away and publish again; to reword a rule, use `sluice approve ID --text`"
	}
	return ""
}
