package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

func (a *app) approveCommand() *cobra.Command {
	var opts decideOptions
	cmd := &cobra.Command{
		Use:     "approve ID...",
		GroupID: groupDecide,
		Short:   "Approve rules, as they stand or edited",
		Long: `Approve records your approval of each rule, or of none if there is a mistake.
A unique prefix of an id is enough. Where a model drafted the wording, that is
what is approved, unless --text gives another. Approving an approved rule with a
flag edits it. A rule that says the opposite of an approved one is superseded.`,
		Example: `  sluice approve 3f2a 9c1d
  sluice approve 3f2a --text "Use pnpm, never npm." --scope personal
  sluice approve 9c1d --expires 30d`,
		Args:              decideIDs,
		ValidArgsFunction: a.decideCompletion(rules.Pending, rules.Disputed, rules.Approved, rules.Expired),
		RunE: func(cmd *cobra.Command, ids []string) error {
			if _, reworded := opts.typed[review.Text]; reworded && len(ids) > 1 {
				return withHint(errors.New("--text words one rule, but several were named"),
					"approve them one at a time, and put the text in quotes")
			}
			return a.decide(cmd.Context(), rules.Approve, ids, opts)
		},
	}
	opts.register(cmd, review.Text, review.Scope, review.Target, review.Expires, review.About, review.Tier)
	return cmd
}
