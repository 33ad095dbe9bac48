package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/propose"
)

// How much of each list the report shows, so that it fits a screen. --json has the rest.
const (
	shownRepositories = 5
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

func (a *app) printReport(r *propose.Report, opts proposeOptions, paths []string) {
	if opts.Show {
		a.printTranscripts(r.Candidates)
	}
	a.printf("%s\n", a.paint(a.stdout, bold, a.headline(r, opts)))
	if r.LogsExamined == 0 {
		a.printf("No logs or captures were found%s.\n", a.places(paths))
		if len(opts.Paths) == 0 && len(opts.agents) == 0 {
			a.printf("For Claude Code's and Codex's logs: %s\n", a.command("propose", "--agent", "all"))
		}
	}
	a.printRepositories(r.Candidates)
	a.printDropped(r)
	a.printSkipped(r.Skipped)
	a.printBlocked(r.Blocked)
	if r.LogsExamined > 0 || len(r.Rules) > 0 {
		a.printTopRules(r.RuleList)
		a.printNext(r, opts)
	}
}

func (a *app) headline(r *propose.Report, opts proposeOptions) string {
	read := "Read " + count(r.LogsExamined, "file")
	if since, until, _ := parseWindow(opts.since, opts.until, a.now()); !since.IsZero() || !until.IsZero() {
		const layout = "2006-01-02 15:04 MST"
		for word, t := range []time.Time{since, until} {
			if !t.IsZero() {
				read += []string{" from ", " until "}[word] + t.Format(layout)
			}
		}
	}
	switch s, _ := a.store(); {
	case !opts.Write:
		return read + ". This is a dry run: nothing was written."
	case len(r.Written) == 0:
		return read + ". There was no new candidate to write."
	default:
		return fmt.Sprintf("%s. Wrote %s to %s.", read, count(len(r.Written), "candidate"), a.safe(a.path(s.Dir)))
	}
}

func (a *app) places(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = a.safe(a.path(ingest.Label(path)))
	}
	return " in " + strings.Join(names, " or ")
}

// repositoryRow is a line of the table of repositories.
type repositoryRow struct {
	name                           string
	sessions, said, replies, fresh int
	agents                         []string
}

func (row *repositoryRow) add(other repositoryRow) {
	row.sessions, row.said = row.sessions+other.sessions, row.said+other.said
	row.replies, row.fresh = row.replies+other.replies, row.fresh+other.fresh
	row.agents = slices.Compact(slices.Sorted(slices.Values(append(row.agents, other.agents...))))
}

func (a *app) printRepositories(candidates []propose.Candidate) {
	byName := map[string]repositoryRow{}
	for _, c := range candidates {
		agent := c.Agent
		if !c.Verified {
			agent = "unverified captures"
		}
		row := byName[c.Repository]
		row.name = oneLine(c.Repository)
		row.add(repositoryRow{"", 1, c.HumanTurns, c.Turns - c.HumanTurns, c.NewTurns, []string{agent}})
		byName[c.Repository] = row
	}
	rows := slices.SortedFunc(maps.Values(byName), func(x, y repositoryRow) int {
		return cmp.Or(y.sessions-x.sessions, y.said-x.said, strings.Compare(x.name, y.name))
	})
	if len(rows) == 0 {
		return
	}
	if len(rows) > shownRepositories+1 {
		rest := repositoryRow{name: strconv.Itoa(len(rows)-shownRepositories) + " more"}
		for _, row := range rows[shownRepositories:] {
			rest.add(row)
		}
		rows = append(rows[:shownRepositories], rest)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nrepository\tsessions\tyours\treplies\tnew\tagents\n")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%8d\t%5d\t%7d\t%3d\t%s\n", row.name, row.sessions, row.said, row.replies, row.fresh, strings.Join(row.agents, ", "))
	}
	_ = table.Flush() // as for any write to the terminal
	a.printf("\n")
}

// dropNames words the reasons for a drop, with those that are about user messages first.
var dropNames = [][2]string{
	{"user_subagent_prompt", "subagent prompt"},
	{"user_generated_context", "generated message"},
	{"user_picked_choice", "picked choice"},
	{"user_command", "bare command"},
	{"user_unsent", "unsent message"},
	{"user_empty", "empty prompt"},
	{"user_unknown_shape", "unknown-shaped message"},
	{"assistant_subagent", "subagent reply"},
	{"assistant_tool_nested", "nested reply"},
	{"assistant_generated", "stock reply"},
	{"assistant_empty", "empty reply"},
	{"headless_run", "headless message"},
	{"repeated_event", "copy"},
	{"no_anchors", "unanchored turn"},
	{"excluded_repository", "excluded turn"},
	{"other_project", "other-project turn"},
	{"forgotten", "forgotten turn"},
	{"over_limit", "oversized turn"},
	{"unparsable_line", "damaged line"},
	{"non_conversational_event", "tool or system event"},
}

func (a *app) printDropped(r *propose.Report) {
	said, others := 0, 0
	for _, c := range r.Candidates {
		said += c.HumanTurns
	}
	var dropped []string
	for _, names := range dropNames {
		if n := r.Dropped[names[0]]; n > 0 {
			dropped = append(dropped, count(n, names[1]))
			if strings.HasPrefix(names[0], "user_") {
				others += n
			}
		}
	}
	if said > 0 {
		a.printItem("Kept", fmt.Sprintf("%d of %s as a person's own words", said, count(said+others, "user message")))
	}
	a.printItem("Dropped", dropped...)
}

// skipNames words the reasons to skip a session.
var skipNames = map[propose.SkipReason]string{
	propose.Unreadable:      "unreadable",
	propose.NotALog:         "empty or not a log",
	propose.UnsafeSessionID: "with an unsafe session id",
	propose.NoTurns:         "with no conversation",
	propose.NoAnchors:       "with no anchors",
	propose.Excluded:        "excluded in sluice.yaml",
	propose.OtherProject:    "from another project",
	propose.OutsideWindow:   "outside the dates",
	propose.Forgotten:       "forgotten",
	propose.HasLog:          "captured but also logged",
	propose.SubagentLog:     "from a subagent",
	propose.HeadlessRun:     "run headless",
	propose.CopiedSession:   "forked with nothing new",
}

func (a *app) printSkipped(skipped []propose.Skipped) {
	counts := map[propose.SkipReason]int{}
	for _, s := range skipped {
		counts[s.Reason]++
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		noun := "session"
		if reason == propose.Unreadable || reason == propose.NotALog || reason == propose.SubagentLog {
			noun = "file"
		}
		parts = append(parts, count(counts[reason], noun)+" "+skipNames[reason])
	}
	a.printItem("Skipped", parts...)
	if counts[propose.NoAnchors] > 0 {
		a.printItem("", "To file turns with no anchors under a checkout, pass --repo DIR.")
	}
}

func (a *app) printBlocked(blocked []propose.Blocked) {
	sessions := map[string]bool{}
	for _, b := range blocked {
		sessions[b.SessionID] = true
	}
	if len(sessions) == 0 {
		return
	}
	a.printf("%s  %s with a possible credential; --redact masks it\n", a.paint(a.stdout, red, "Blocked"), count(len(sessions), "session"))
	for _, b := range blocked[:min(len(blocked), shownBlocked)] {
		var found []string
		for _, f := range b.Findings[:min(len(b.Findings), shownBlocked)] {
			found = append(found, fmt.Sprintf("%s on line %d", oneLine(f.Pattern), f.Lines[0]))
		}
		a.printf("  %s: %s\n", a.path(b.Source), strings.Join(found, ", "))
	}
	if more := len(blocked) - shownBlocked; more > 0 {
		a.printf("  and %d more, which --json lists\n", more)
	}
}

// printItem prints a label and a list, folded between its parts.
func (a *app) printItem(label string, parts ...string) {
	const labelWidth, width = 8, 80
	line := fmt.Sprintf("%-*s", labelWidth, label)
	for i, part := range parts {
		if i < len(parts)-1 {
			part += ","
		}
		if i > 0 && len(line)+1+len(part) > width {
			a.printf("%s\n", line)
			line = strings.Repeat(" ", labelWidth)
		}
		line += " " + part
	}
	if len(parts) > 0 {
		a.printf("%s\n", line)
	}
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
}

func isWaiting(r propose.Rule) bool { return r.Status == "pending" || r.Status == "disputed" }

// printNext names the command that follows this one.
func (a *app) printNext(r *propose.Report, opts proposeOptions) {
	hasNew := slices.ContainsFunc(r.Candidates, func(c propose.Candidate) bool { return c.Status == propose.New })
	next := ""
	switch {
	case hasNew || len(r.Blocked) > 0:
		next = a.command(opts.again(len(r.Blocked) > 0)...)
	case slices.ContainsFunc(r.Rules, isWaiting):
		next = a.command("review")
	default:
		return
	}
	a.printf("\nNext: %s\n", a.safe(next))
}

// again returns the arguments that write what this run looked at.
func (opts proposeOptions) again(blocked bool) []string {
	args := []string{"propose"}
	for _, path := range opts.Paths {
		if label := ingest.Label(path); label != path {
			path = filepath.Dir(path)
		}
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		args = append(args, path)
	}
	if args = slices.Compact(args); len(args) > 9 {
		args = []string{"propose", "PATH..."}
	}
	for _, flag := range [][2]string{
		{"--agent", strings.Join(opts.agents, ",")}, {"--since", opts.since}, {"--until", opts.until},
		{"--project", opts.Project}, {"--repo", opts.Repo}, {"--branch", opts.Branch},
	} {
		if flag[1] != "" {
			args = append(args, flag[:]...)
		}
	}
	if args = append(args, "--write"); opts.Redact || blocked {
		args = append(args, "--redact")
	}
	return args
}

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
