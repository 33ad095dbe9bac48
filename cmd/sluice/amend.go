package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

func (a *app) mergeCommand() *cobra.Command {
	return a.amendCommand(rules.Merge, (*review.Reviewer).Merge, &cobra.Command{
		Use:   "merge ID ID...",
		Short: "Make one rule of several that mean the same",
		Long: `Merge joins rules that sluice took for different ones. They keep all their
quotes, and later restatements of either join too. If one was decided, that
decision holds for all.`,
		Example: `  sluice merge 3f2a 9c1d
  sluice merge 3f2a --undo`,
	})
}

func (a *app) detachCommand() *cobra.Command {
	return a.amendCommand(rules.Detach, (*review.Reviewer).Detach, &cobra.Command{
		Use:   "detach ID QUOTE...",
		Short: "Take a wrong quote out of a rule",
		Long: `Detach takes quotes out of a rule's evidence. QUOTE is the start of a quote's
id, which ` + "`sluice trace ID`" + ` shows. The rule keeps its decision.`,
		Example: `  sluice detach 3f2a 77b0
  sluice detach 3f2a --undo`,
	})
}

// amendment records a Merge or a Detach on one rule.
type amendment func(r *review.Reviewer, ctx context.Context, id string, others ...string) ([]review.Outcome, error)

// amendCommand completes the command for merge or detach.
func (a *app) amendCommand(action rules.Action, record amendment, cmd *cobra.Command) *cobra.Command {
	var opts decideOptions
	undo := cmd.Flags().Bool("undo", false, "take back the rule's last "+string(action))
	opts.register(cmd)
	cmd.GroupID = groupDecide
	cmd.ValidArgsFunction = a.decideCompletion(rules.Pending, rules.Disputed, rules.Approved)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if *undo && len(args) != 1 || !*undo && len(args) < 2 {
			return errors.New("the forms are `" + cmd.Use + "` and `" + cmd.Name() + " ID --undo`")
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.decide(cmd.Context(), opts, func(r *review.Reviewer) ([]review.Outcome, error) {
			if *undo {
				return r.Revert(cmd.Context(), args[0], action)
			}
			return record(r, cmd.Context(), args[0], args[1:]...)
		})
	}
	return cmd
}
