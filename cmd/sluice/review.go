package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/screen"
	"github.com/sluice/sluice/internal/rules"
)

type reviewOptions struct {
	export, apply string
	minSessions   int
	json          bool
}

func (a *app) reviewCommand() *cobra.Command {
	var opts reviewOptions
	cmd := &cobra.Command{
		Use:     "review",
		GroupID: groupDecide,
		Short:   "Go through the proposed rules, on a screen or in a file",
		Long: `Review shows the rules that wait for a decision, best first, each beside its
evidence. One key approves, rejects or skips; ? lists the rest. Each decision is
saved as you make it, and u undoes it.

For an editor or a pull request, --export writes the queue as YAML and --apply
records the decisions in it, all or none.`,
		Example: `  sluice review
  sluice review --export queue.yaml
  sluice review --apply queue.yaml`,
		Args: func(cmd *cobra.Command, args []string) error {
			given := cmd.Flags().Changed
			switch {
			case len(args) > 0:
				return errors.New("review takes no arguments; a file goes after --export or --apply")
			case given("export") && given("apply"):
				return errors.New("--export and --apply are two steps; give one")
			case (given("export") || given("apply")) && opts.export+opts.apply == "":
				return errors.New("the file's name is empty")
			case opts.json && opts.apply == "" && (opts.export == "" || opts.export == "-"):
				return errors.New("--json goes with --apply or --export FILE; `sluice rules --json` lists the rules")
			}
			if !given("min-sessions") {
				return nil
			}
			return checkMinSessions(opts.minSessions)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.review(cmd.Context(), opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.export, "export", "", "write the queue to a YAML `file`, or - for stdout")
	flags.StringVar(&opts.apply, "apply", "", "record the decisions in an exported `file`, or - for stdin")
	flags.IntVar(&opts.minSessions, "min-sessions", 0, "the `number` of sessions that a rule needs (default: the best supported)")
	flags.BoolVar(&opts.json, "json", false, "report on --export or --apply as JSON")
	_ = cmd.MarkFlagFilename("export", "yaml", "yml") // the flags exist
	_ = cmd.MarkFlagFilename("apply", "yaml", "yml")
	return cmd
}

func (a *app) review(ctx context.Context, opts reviewOptions) error {
	reviewer, err := a.reviewer(ctx)
	switch {
	case err != nil:
		return err
	case opts.apply != "":
		return a.reviewApply(ctx, reviewer, opts)
	case opts.export != "":
		return a.reviewExport(reviewer, opts)
	case !isTerminal(a.stdin) || !isTerminal(a.stdout) || a.getenv("TERM") == "dumb":
		a.errorf("the review screen needs a terminal")
		a.hintf("in a script: `%s`, then `%s` or `%s`", a.command("rules"), a.command("approve", "ID"), a.command("reject", "ID"))
		a.hintf("in an editor: `%s`, then `%s`", a.command("review", "--export", "FILE"), a.command("review", "--apply", "FILE"))
		return exitError{code: exitRefused}
	}
	return a.reviewScreen(ctx, reviewer, opts.minSessions)
}

func (a *app) reviewScreen(ctx context.Context, reviewer *review.Reviewer, minSessions int) error {
	queue, err := reviewer.Queue(minSessions)
	if err != nil {
		return a.decideRefusal("", err)
	}
	if len(queue.Waiting) == 0 {
		a.printf("No rule is waiting for a decision.\n")
		if queue.Fewer == 0 {
			a.hintf("`%s` mines new sessions", a.command("propose", "--write"))
		}
	} else {
		// A line on stderr would tear the screen.
		reviewer.Warn, reviewer.Waiting = nil, nil
		s := screen.New(ctx, reviewer, queue)
		if err := s.Run(a.stdin, a.checked.out); err != nil {
			return err
		}
		a.printf("%s.\n", s.Tally())
		if s.Tally()[rules.Approved] > 0 {
			a.hintf(decidePublishHint)
		}
	}
	if queue.Fewer > 0 {
		a.hintf("`%s` adds %s said in fewer sessions", a.command("review", "--min-sessions", "1"), count(queue.Fewer, "rule"))
	}
	return nil
}

func (a *app) reviewExport(reviewer *review.Reviewer, opts reviewOptions) error {
	data, listed, err := reviewer.Export(opts.minSessions)
	if err != nil {
		return a.decideRefusal("", err)
	}
	if opts.export == "-" {
		_, err := a.stdout.Write(data)
		return err
	}
	path, err := a.absolute(opts.export)
	if err != nil {
		return err
	}
	apply := a.command("review", "--apply", opts.export)
	switch err := reviewer.Save(path, data); {
	case errors.Is(err, review.ErrUnapplied):
		return withHint(err, "record them with `"+apply+"`, or delete the file")
	case errors.Is(err, review.ErrOtherFile):
		return withHint(err, "name another file, or delete this one")
	case err != nil:
		return err
	case opts.json:
		return plain.WriteJSON(a.stdout, struct {
			File  string `json:"file"`
			Rules int    `json:"rules"`
		}{a.safe(path), listed})
	}
	a.printf("Wrote %s to %s.\n", count(listed, "rule"), a.safe(opts.export))
	if listed > 0 {
		a.hintf("set each decision, then run `%s`", apply)
	}
	return nil
}

func (a *app) reviewApply(ctx context.Context, reviewer *review.Reviewer, opts reviewOptions) error {
	name, in := "stdin", a.stdin
	if opts.apply != "-" {
		file, err := a.reviewOpen(opts.apply)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		name, in = opts.apply, file
	}
	applied, err := reviewer.Apply(ctx, in)
	if err != nil {
		return a.decideRefusal(name, err)
	}
	for _, line := range applied.Undecided {
		a.warnf("%s: this rule was edited but has no decision, so the edit is not recorded", position(name, line))
	}
	if len(applied.Outcomes) == 0 && !opts.json {
		a.printf("The file holds no decision.\n")
	}
	return a.decideReport(reviewer, applied.Outcomes, opts.json)
}

func (a *app) reviewOpen(name string) (io.ReadCloser, error) {
	path, err := a.absolute(name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}
