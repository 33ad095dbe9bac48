package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/workspace"
)

type addOptions struct {
	decideOptions
	from string
}

func (a *app) addCommand() *cobra.Command {
	var opts addOptions
	cmd := &cobra.Command{
		Use:     "add TEXT --from SESSION[:TURN]",
		GroupID: groupDecide,
		Short:   "Approve a rule of your own, from a turn that the miner passed over",
		Long: `Add makes an approved rule, anchored to one of your turns in a stored candidate.
SESSION is a session's id, or a unique prefix. TURN is a number in the
candidate's transcript, or a prefix of a turn's id; without it, add takes the
turn of yours that best matches TEXT. The scope is that turn's repository.`,
		Example: `  sluice add "Keep migrations reversible." --from 7c1e
  sluice add "Write dates as YYYY-MM-DD." --from 7c1e:5 --scope personal`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New("give the rule's text as one argument, in quotes")
			case opts.from == "":
				return errors.New("a rule needs an anchor; name the session that it comes from with --from")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.typed[review.Text] = args[0]
			return a.add(cmd.Context(), opts)
		},
	}
	cmd.Flags().StringVar(&opts.from, "from", "", "the `session`, or session:turn, in which you said it")
	_ = cmd.RegisterFlagCompletionFunc("from", a.addCompletion) // the flag exists
	opts.register(cmd, review.Scope, review.Target, review.Expires)
	return cmd
}

func (a *app) add(ctx context.Context, opts addOptions) error {
	reviewer, err := a.reviewer(ctx)
	if err != nil {
		return err
	}
	outcomes, err := reviewer.Add(ctx, opts.from, opts.typed)
	switch {
	case errors.Is(err, workspace.ErrUnknownSession):
		return withHint(err, "`"+a.command("propose", "--write")+"` stores candidates; each file is named after its session")
	case err != nil:
		return a.decideRefusal("", err)
	}
	return a.decideReport(outcomes, opts.json)
}

// addCompletion offers the stored sessions.
func (a *app) addCompletion(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	_, snapshot, err := a.snapshot()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return snapshot.SessionIDs(), cobra.ShellCompDirectiveNoFileComp
}
