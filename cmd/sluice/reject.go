package main

import (
	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

func (a *app) rejectCommand() *cobra.Command {
	var opts decideOptions
	cmd := &cobra.Command{
		Use:     "reject ID...",
		GroupID: groupDecide,
		Short:   "Reject rules, so that they are not proposed again",
		Long: `Reject records your rejection of each rule, or of none if there is a mistake.
It holds when more evidence or a rewording arrives, until you approve the rule.`,
		Example:           `  sluice reject 3f2a 9c1d --reason "only true during the migration"`,
		Args:              decideIDs,
		ValidArgsFunction: a.decideCompletion(rules.Pending, rules.Disputed),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.decide(cmd.Context(), rules.Reject, ids, opts)
		},
	}
	opts.register(cmd, review.Reason)
	return cmd
}
