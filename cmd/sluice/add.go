package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/anchor"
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
		Use:     "add TEXT [--from SESSION[:TURN]]",
		GroupID: groupDecide,
		Short:   "Approve a rule of your own",
		Long: `Add makes an approved rule, anchored to the checkout that you are in, whose
repository is its scope.

With --from it is anchored to one of your stored turns instead. SESSION is a
session's id, or a unique prefix. TURN is a number in the candidate's transcript,
or a prefix of a turn's id; without it, add takes the turn that best matches TEXT.`,
		Example: `  sluice add "Keep migrations reversible."
  sluice add "Write dates as YYYY-MM-DD." --from 7c1e:5 --scope personal`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New("give the rule's text as one argument, in quotes")
			case cmd.Flags().Changed("from") && opts.from == "":
				return errors.New("--from is empty; name a session, or leave the flag out")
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
	opts.register(cmd, review.Scope, review.Target, review.Expires, review.About, review.Tier)
	return cmd
}

func (a *app) add(ctx context.Context, opts addOptions) error {
	reviewer, err := a.reviewer(ctx)
	if err != nil {
		return err
	}
	var outcomes []review.Outcome
	if opts.from != "" {
		outcomes, err = reviewer.Add(ctx, opts.from, opts.typed)
	} else {
		var here anchor.Anchor
		if here, err = currentAnchor(ctx); err != nil {
			return withHint(fmt.Errorf("a rule needs an anchor: %w", err), "run this in a checkout, or name the session that it comes from with --from")
		}
		outcomes, err = reviewer.AddAt(ctx, here, opts.typed)
	}
	switch {
	case errors.Is(err, workspace.ErrUnknownSession):
		return withHint(err, "`"+a.command("propose", "--write")+"` stores candidates; each file is named after its session")
	case err != nil:
		return a.decideRefusal("", err)
	}
	return a.decideReport(reviewer, outcomes, opts.json)
}

// currentAnchor is where the checkout that holds the working directory stands.
func currentAnchor(ctx context.Context) (anchor.Anchor, error) {
	dir, err := os.Getwd()
	if err != nil {
		return anchor.Anchor{}, err
	}
	checkout, err := anchor.Open(ctx, dir)
	if err != nil {
		return anchor.Anchor{}, err
	}
	return checkout.Anchor("")
}

// addCompletion offers the stored sessions.
func (a *app) addCompletion(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	_, snapshot, err := a.snapshot()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return snapshot.SessionIDs(), cobra.ShellCompDirectiveNoFileComp
}
