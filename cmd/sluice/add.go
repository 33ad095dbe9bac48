package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
)

func (a *app) addCommand() *cobra.Command {
	var opts decideOptions
	var from string
	cmd := &cobra.Command{
		Use:     "add TEXT [--from SESSION[:TURN]]",
		GroupID: groupDecide,
		Short:   "Approve a rule of your own",
		Long: `Add makes an approved rule, anchored to the checkout that you are in, whose
repository is its scope. A rewording of an approved rule replaces it.

With --from it is anchored to one of your stored turns instead. SESSION is a
session's id, or a unique prefix. TURN is a number in the candidate's transcript,
or a prefix of a turn's id; without it, add takes the turn that best matches TEXT.`,
		Example: `  sluice add "Keep migrations reversible."
  sluice add "Write dates as YYYY-MM-DD." --from 7c1e:5 --scope personal`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New("give the rule's text as one argument, in quotes")
			case cmd.Flags().Changed("from") && from == "":
				return errors.New("--from is empty; name a session, or leave the flag out")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.typed[review.Text] = args[0]
			return a.decide(cmd.Context(), opts, func(r *review.Reviewer) ([]review.Outcome, error) {
				if from == "" {
					return r.AddIn(cmd.Context(), ".", opts.typed)
				}
				return r.Add(cmd.Context(), from, opts.typed)
			})
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "the `session`, or session:turn, in which you said it")
	_ = cmd.RegisterFlagCompletionFunc("from", a.addCompletion) // the flag exists
	opts.register(cmd, review.Scope, review.Target, review.Expires, review.About, review.Tier)
	return cmd
}

// addCompletion offers the stored sessions.
func (a *app) addCompletion(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	_, snapshot, err := a.snapshot()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return snapshot.SessionIDs(), cobra.ShellCompDirectiveNoFileComp
}
