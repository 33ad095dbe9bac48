package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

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
		GroupID: groupDecide,
		Short:   "Show a rule's way from your words to the files that hold it",
		Long: `Trace shows the turns and observations behind a rule, who decided what and when,
and where the rule is published. It also counts how often you had to say it again
afterwards, which tells you that the rule is not working.`,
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
	cmd.Flags().BoolVar(&opts.full, "full", false, "print long turns in full")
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
	t, err := publish.TraceRule(ws, snapshot, r)
	if err != nil {
		return err
	}
	if opts.json {
		return printJSON(a.stdout, t)
	}
	a.printf("%s\n", a.paint(a.stdout, bold, oneLine(t.Text)))
	a.traceLine(0, t.ID, string(t.Status), string(t.Kind), t.Scope, count(t.Sessions, "session"),
		traceLabelled("until", t.Expires), traceLabelled("conflicts with", strings.Join(t.Conflicts, ", ")))
	a.traceObservations("Evidence", t.Evidence, opts.full)
	a.traceObservations("Counterexamples", t.Counterexamples, opts.full)
	a.traceDecisions(t.Decisions)
	a.tracePlaces(t.Published)
	a.traceSaidAgain(t)
	return nil
}

func (a *app) traceHeading(heading string) { a.printf("\n%s\n", a.paint(a.stdout, bold, heading)) }

// traceLine prints the parts that are not empty. Trace has scanned them.
func (a *app) traceLine(indent int, parts ...string) {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	a.printf("%*s%s\n", 2*indent, "", oneLine(strings.Join(parts, "  ")))
}

func traceLabelled(label, value string) string { return traceIf(value != "", label+" "+value) }

func traceIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func traceTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func (a *app) traceObservations(heading string, observations []publish.Observation, full bool) {
	if len(observations) > 0 {
		a.traceHeading(heading)
	}
	for _, s := range observations {
		a.traceLine(1, traceTime(s.Time), s.Repository, fmt.Sprintf("%s@%.7s (%s)", s.Branch, s.Head, s.AnchorSource),
			traceIf(s.AfterPublication, "after publication"), traceIf(s.AfterApproval && !s.AfterPublication, "after approval"))
		a.traceLine(2, s.Agent+" session "+s.SessionID+traceIf(s.Turn > 0, fmt.Sprintf(", turn %d", s.Turn)), traceIf(!s.Verified, "unverified"))
		for _, line := range traceExcerpt(s, full) {
			a.traceLine(2, "> "+line)
		}
		a.traceLine(2, string(s.Kind)+" "+s.ID+traceIf(s.Quote != s.TurnText, ": "+s.Quote))
	}
}

// traceExcerpt returns the lines of a turn, or the start of a long one.
func traceExcerpt(s publish.Observation, full bool) []string {
	const maxLines, maxChars = 4, 300
	lines := strings.FieldsFunc(s.TurnText, func(r rune) bool { return r == '\n' })
	start := fmt.Sprintf("%.*s", maxChars, strings.Join(lines[:min(len(lines), maxLines)], "\n"))
	if full || start == strings.Join(lines, "\n") {
		return lines
	}
	return strings.Split(start+" … (--full shows the rest)", "\n")
}

func (a *app) traceDecisions(decisions []publish.Decision) {
	a.traceHeading("Decisions")
	if len(decisions) == 0 {
		a.traceLine(1, "none yet")
	}
	for _, d := range decisions {
		a.traceLine(1, traceTime(d.At), string(d.Action)+" by "+d.By, d.ID, traceIf(d.InForce, "in force"))
		if d.Text != "" {
			a.traceLine(2, d.Text)
			a.traceLine(2, traceLabelled("scope", d.Scope), traceLabelled("target", string(d.Target)), traceLabelled("until", d.Expires))
		}
		if d.Reason+d.SupersededBy != "" {
			a.traceLine(2, traceLabelled("in favour of", d.SupersededBy), traceLabelled("reason:", d.Reason))
		}
	}
}

func (a *app) tracePlaces(places []publish.Place) {
	notes := map[publish.State]string{
		publish.Outdated:  "publish again to bring it up to date",
		publish.Edited:    "it was changed by hand",
		publish.Missing:   "the file has lost it",
		publish.Unchecked: "this machine has no such file",
	}
	a.traceHeading("Published")
	if len(places) == 0 {
		a.traceLine(1, "nowhere")
	}
	for _, place := range places {
		state := string(place.State) + traceLabelled(":", notes[place.State])
		if place.State == publish.Removed {
			state += " " + traceTime(place.Until)
		}
		a.traceLine(1, traceTime(place.Since), string(place.Kind), place.File, state)
	}
}

func (a *app) traceSaidAgain(t *publish.Trace) {
	switch again := t.SaidAgain; {
	case again.AfterPublication > 0:
		a.printf("\nSaid again %s after approval, %d after publication.\n", count(again.AfterApproval, "time"), again.AfterPublication)
		if t.Status == rules.Approved {
			a.hintf("the rule is not working; check that the agent reads that file, or reword it with `%s`", a.command("approve", t.ID, "--text", "TEXT"))
		}
	case again.AfterApproval > 0:
		a.printf("\nSaid again %s after approval, but never while it was published.\n", count(again.AfterApproval, "time"))
	case t.Status == rules.Approved && t.Kind == rules.Stated:
		a.printf("\nNot said again since approval.\n")
	}
}
