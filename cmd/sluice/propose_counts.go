package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/propose"
)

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
	// No count is wider than its heading or than the total of all turns.
	turns := 0
	for _, c := range candidates {
		turns += c.Turns
	}
	n := len(strconv.Itoa(turns))
	format := fmt.Sprintf("%%s\t%%8v\t%%%dv\t%%%dv\t%%%dv\t%%s\n", max(5, n), max(7, n), max(3, n))
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n"+format, "repository", "sessions", "yours", "replies", "new", "agents")
	for _, row := range rows {
		fmt.Fprintf(table, format, row.name, row.sessions, row.said, row.replies, row.fresh, strings.Join(row.agents, ", "))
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
}

func (a *app) printUnanchored(folders []propose.Unanchored) {
	if len(folders) == 0 {
		return
	}
	a.printf("Turns with no anchors were left out, by the folder that their log names:\n")
	for _, u := range folders[:min(len(folders), shownFolders)] {
		a.printf("  %s (%s): %s\n", cmp.Or(a.path(u.Folder), "none"), count(u.Sessions, "session"), oneLine(u.Cause))
	}
	if more := len(folders) - shownFolders; more > 0 {
		a.printf("  and %d more, which --json lists\n", more)
	}
	a.printf("  To file those of one repository under its checkout, pass --repo DIR.\n" +
		"  To name the checkout of one folder, pass --map FOLDER=DIR.\n")
}

// printAgents names the agents whose logs were left unread, or do not last.
func (a *app) printAgents(r *propose.Report) {
	for _, row := range agent.All() {
		unread := slices.Contains(r.UnreadAgents, row.Name)
		if unread {
			a.printItem("Unread", fmt.Sprintf("%s's logs; pass --agent all, or list `agents` in sluice.yaml", row.Title))
		}
		mined := slices.ContainsFunc(r.Candidates, func(c propose.Candidate) bool { return c.Agent == row.Name && c.NewTurns > 0 })
		if days := row.Logs.KeptDays; days > 0 && (unread || mined) {
			a.printItem("Note", fmt.Sprintf("%s deletes its logs after %d days, so mine them before then", row.Title, days))
		}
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

func (a *app) printRemasked(r *propose.Report) {
	if len(r.Remasked) == 0 {
		return
	}
	done := "It is now masked there"
	if r.Status == propose.DryRun {
		done = "--write masks it there"
	}
	a.printf("%s  %s held in clear a value that a log has since shown to be a credential.\n  %s. If the store was synced or shared, change the credential.\n",
		a.paint(a.stdout, red, "Exposed"), count(len(r.Remasked), "stored session"), done)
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
