package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

func (a *app) approveCommand() *cobra.Command {
	return a.decideCommand(rules.Approve, &cobra.Command{
		Short: "Approve rules, as they stand or edited",
		Long: `Approve records your approval of each rule, or of none if there is a mistake.
A unique prefix of an id is enough. Where a model drafted the wording, that is
what is approved, unless --text gives another. Approving an approved rule with a
flag edits it. A rule that says the opposite of an approved one is superseded.`,
		Example: `  sluice approve 3f2a 9c1d
  sluice approve 3f2a --text "Use pnpm, never npm." --scope personal
  sluice approve 9c1d --expires 30d`,
		ValidArgsFunction: a.decideCompletion(rules.Pending, rules.Disputed, rules.Approved, rules.Expired),
	}, review.Text, review.Scope, review.Target, review.Expires, review.About, review.Tier)
}

func (a *app) rejectCommand() *cobra.Command {
	return a.decideCommand(rules.Reject, &cobra.Command{
		Short: "Reject rules, so that they are not proposed again",
		Long: `Reject records your rejection of each rule, or of none if there is a mistake.
It holds when more evidence or a rewording arrives, until you approve the rule.`,
		Example:           `  sluice reject 3f2a 9c1d --reason "only true during the migration"`,
		ValidArgsFunction: a.decideCompletion(rules.Pending, rules.Disputed),
	}, review.Reason)
}

func (a *app) retireCommand() *cobra.Command {
	return a.decideCommand(rules.Retire, &cobra.Command{
		Short: "Take back approved rules",
		Long: `Retire takes back each approved rule, or none if there is a mistake. Connected
agents stop getting it, and the next publish removes it from files. Approve it
to bring it back.`,
		Example:           `  sluice retire 3f2a --reason "we moved to bun"`,
		ValidArgsFunction: a.decideCompletion(rules.Approved, rules.Disputed, rules.Expired),
	}, review.Reason)
}

// decideCommand completes a command that takes one action on every id, or on none.
func (a *app) decideCommand(action rules.Action, cmd *cobra.Command, fields ...review.Field) *cobra.Command {
	var opts decideOptions
	opts.register(cmd, fields...)
	cmd.Use, cmd.GroupID = string(action)+" ID...", groupDecide
	cmd.Args = func(_ *cobra.Command, ids []string) error {
		if len(ids) == 0 {
			return errors.New("name the rules to " + cmd.Name() + ", by the ids that `sluice rules` shows")
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, ids []string) error {
		if _, reworded := opts.typed[review.Text]; reworded && len(ids) > 1 {
			return withHint(errors.New("--text words one rule, but several were named"),
				"approve them one at a time, and put the text in quotes")
		}
		requests := make([]review.Request, len(ids))
		for i, id := range ids {
			requests[i] = review.Request{ID: id, Action: action, Typed: opts.typed}
		}
		return a.decide(cmd.Context(), opts, func(r *review.Reviewer) ([]review.Outcome, error) {
			return r.Decide(cmd.Context(), nil, requests...)
		})
	}
	return cmd
}
