package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
)

type traceOptions struct {
	id         string
	json, full bool
}

func (a *app) traceCommand() *cobra.Command {
	var opts traceOptions
	cmd := &cobra.Command{
		Use:     "trace ID",
		GroupID: groupDeliver,
		Short:   "Show a rule's way from your words to the files that hold it",
		Long: `Trace shows the turns and observations behind a rule, who decided what and when,
where the rule is published, and which agents read it there. It also counts how
often you had to say it again afterwards, which tells you that it is not working.`,
		Example: `  sluice trace 3f2a`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one rule to trace, by the id that `sluice rules` shows")
			}
			return nil
		},
		ValidArgsFunction: a.decideCompletion(rules.Approved, rules.Pending, rules.Disputed, rules.Expired, rules.Superseded, rules.Retired, rules.Rejected),
		RunE: func(_ *cobra.Command, args []string) error {
			opts.id = args[0]
			return a.trace(opts)
		},
	}
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the trace as JSON")
	cmd.Flags().BoolVar(&opts.full, "full", false, "print every observation and turn in full, instead of one screen")
	return cmd
}

func (a *app) trace(opts traceOptions) error {
	ws, snapshot, err := a.snapshot()
	if err != nil {
		return err
	}
	r, err := snapshot.Rules().Find(opts.id)
	if err != nil {
		return withHint(err, "`"+a.command("rules")+"` lists the stored rules")
	}
	options := publish.TraceOptions{Getenv: a.getenv}
	if !opts.json && !opts.full {
		options.Limit = traceLimit
	}
	t, err := publish.TraceRule(ws, snapshot, r, options)
	if err != nil {
		return err
	}
	if opts.json {
		return plain.WriteJSON(a.stdout, t)
	}
	a.printf("%s\n", a.traceText(t, r, opts.full))
	if t.SaidAgain.AfterPublication > 0 && t.Status == rules.Approved {
		a.hintf("the rule is not working; check that the agent reads that file, or reword it with `%s`", a.command("approve", t.ID, "--text", "TEXT"))
	}
	return nil
}
