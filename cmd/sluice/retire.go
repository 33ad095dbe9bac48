package main

import (
	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

func (a *app) retireCommand() *cobra.Command {
	var opts decideOptions
	cmd := &cobra.Command{
		Use:     "retire ID...",
		GroupID: groupDecide,
		Short:   "Take back approved rules",
		Long: `Retire takes back each approved rule, or none if there is a mistake. The next
publish removes it from the files that agents read. Approve it to bring it back.`,
		Example:           `  sluice retire 3f2a --reason "we moved to bun"`,
		Args:              decideIDs,
		ValidArgsFunction: a.decideCompletion(rules.Approved, rules.Disputed, rules.Expired),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.decide(cmd.Context(), rules.Retire, ids, opts)
		},
	}
	opts.register(cmd, review.Reason)
	return cmd
}
