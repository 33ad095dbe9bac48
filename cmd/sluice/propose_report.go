package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/propose"
)

// How much of each list the report shows, so that it fits a screen. --json has the rest.
const (
	shownRepositories = 5
	shownFolders      = 5
	shownBlocked      = 3
	shownWarnings     = 5
	shownRules        = 5
)

// path spells a path from a report for a person: from here, or else from home.
func (a *app) path(path string) string {
	if here, err := a.absolute("."); err == nil {
		if rest, ok := strings.CutPrefix(path, here+string(filepath.Separator)); ok {
			return oneLine(rest)
		}
	}
	return oneLine(store.Tilde(path, a.userHome()))
}

// printWarnings shows the first warning of each file before any file's second.
func (a *app) printWarnings(warnings []propose.Warning) {
	var firsts, others []propose.Warning
	for i, w := range warnings {
		if i == 0 || w.Source != warnings[i-1].Source {
			firsts = append(firsts, w)
		} else {
			others = append(others, w)
		}
	}
	for _, w := range append(firsts, others...)[:min(len(warnings), shownWarnings)] {
		a.warnf("%s: %s", position(a.path(w.Source), w.Line), w.Message)
	}
	if more := len(warnings) - shownWarnings; more > 0 {
		a.warnf("and %d more, which --json lists", more)
	}
}

// printReport takes the flags as they were typed, and as they were settled.
func (a *app) printReport(ctx context.Context, r *propose.Report, opts proposeOptions, o propose.Options) {
	if opts.Show {
		a.printTranscripts(r.Candidates)
	}
	a.printf("%s\n", a.paint(a.stdout, bold, a.headline(r, o)))
	if r.LogsExamined == 0 {
		a.printf("No logs or captures were found%s.\n", a.places(slices.Concat(o.Paths, r.Folders)))
	}
	a.printRepositories(r.Candidates)
	a.printDropped(r)
	a.printSkipped(r.Skipped)
	a.printUnanchored(r.Unanchored)
	a.printBlocked(r.Blocked)
	a.printRemasked(r)
	a.printAgents(r)
	if r.LogsExamined > 0 || len(r.Rules) > 0 {
		a.printTopRules(r.RuleList)
	}
	a.printNext(ctx, r, opts)
}

func (a *app) headline(r *propose.Report, o propose.Options) string {
	read := "Read " + count(r.LogsExamined, "file")
	const layout = "2006-01-02 15:04 MST"
	if !o.Since.IsZero() {
		read += " from " + o.Since.Format(layout)
	}
	if !o.Until.IsZero() {
		read += " until " + o.Until.Format(layout)
	}
	switch {
	case !o.Write:
		return read + ". This is a dry run: nothing was written."
	case len(r.Written) == 0:
		return read + ". There was no new candidate to write."
	default:
		return fmt.Sprintf("%s. Wrote %s to %s.", read, count(len(r.Written), "candidate"), a.safe(a.path(o.Store)))
	}
}

func (a *app) places(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = a.safe(a.path(path))
	}
	return " in " + strings.Join(names, " or ")
}

func (a *app) printTopRules(list propose.RuleList) {
	waiting := slices.DeleteFunc(slices.Clone(list.Rules), func(r propose.Rule) bool { return !isWaiting(r) })
	heading := "No rule is waiting for a decision."
	if len(waiting) > 0 {
		heading = count(len(waiting), "rule") + " to review"
	}
	if len(waiting) > shownRules {
		heading += ", of which the top " + strconv.Itoa(shownRules)
	}
	a.printf("\n%s\n", a.paint(a.stdout, bold, heading))
	for _, r := range waiting[:min(len(waiting), shownRules)] {
		a.printRule(r, list.Rules, false)
	}
	a.printBelowThreshold(list)
	a.printTurnsToObserve()
}

func isWaiting(r propose.Rule) bool { return review.Waits(rules.Status(r.Status)) }

// printTranscripts prints the turns that the store lacks, indented so that none can pass for the report.
func (a *app) printTranscripts(candidates []propose.Candidate) {
	for _, c := range candidates {
		if c.NewTurns == 0 {
			continue
		}
		a.printf("%s\n", a.paint(a.stdout, bold, fmt.Sprintf("%s, %s session %s", oneLine(c.Repository), c.Agent, c.SessionID)))
		for _, t := range c.Transcript {
			if !t.New {
				continue
			}
			about := fmt.Sprintf("%s, %s, %s at %.7s (%s)", t.Role, t.Time.Local().Format("2006-01-02 15:04"), oneLine(t.Branch), t.Head, t.AnchorSource)
			a.printf("  %s\n    %s\n", a.paint(a.stdout, faint, about), strings.ReplaceAll(t.Text, "\n", "\n    "))
			if t.Truncated {
				a.printf("  [truncated at %d characters]\n", store.MaxTurnChars)
			}
		}
		if c.OmittedTurns > 0 {
			a.printf("  [%s omitted at the %d-turn candidate limit]\n", count(c.OmittedTurns, "turn"), store.MaxTurns)
		}
		a.printf("\n")
	}
}
