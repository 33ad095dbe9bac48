package observe

import (
	"path"
	"slices"
	"strings"
)

const (
	// maxSteps is how many different steps of one session are ordered.
	maxSteps = 12
	// maxHabits bounds what one session stores. The nearest steps are kept.
	maxHabits = 20
)

// StepSeparator stands between the two commands of a habit's quote.
const StepSeparator = " → "

// firstRun is the first time that a session took a step in a repository.
type firstRun struct {
	stepCall
	command *Command
	// first and last are places among all the session's calls.
	first, last int
}

// habits returns the order in which the session first took each pair of steps.
// Whether an order is a habit shows only across sessions, so the reverse of a
// telling order is kept too, as a counterexample.
func habits(s Session) []Observation {
	runs := firstRuns(s.Commands)
	if len(runs) < 2 {
		return nil
	}
	docsOnly := len(s.Edited) > 0 && !slices.ContainsFunc(s.Edited, func(file string) bool { return !isDocumentation(file) })
	var found []Observation
	for gap := 1; gap < len(runs); gap++ {
		for i := 0; i+gap < len(runs) && len(found) < maxHabits; i++ {
			a, b := runs[i], runs[i+gap]
			if !worthKeeping(a, b, runs[i+1:i+gap]) {
				continue
			}
			found = append(found, Observation{
				ID:   NewID(string(Habit), a.command.ID, string(a.step), string(b.step)),
				Kind: Habit, SessionID: s.ID, Agent: s.Agent, Verified: s.Verified,
				TurnID: a.command.ID, Time: a.command.Time, Anchor: a.command.Anchor,
				Quote: a.quote + StepSeparator + b.quote, Observer: Version,
				First: a.step, Then: b.step, DocsOnly: docsOnly,
			})
		}
	}
	return found
}

func firstRuns(commands []Command) []firstRun {
	var (
		reader commandReader
		runs   []firstRun
		place  int
	)
	// Agents repeat a few commands many times.
	parsed := map[string][]stepCall{}
	for i := range commands {
		command := &commands[i]
		calls, ok := parsed[command.Text]
		if !ok {
			if calls = reader.calls(command.Text, 0); calls != nil {
				parsed[command.Text] = calls
			}
		}
		for _, call := range calls {
			place++
			seen := slices.IndexFunc(runs, func(r firstRun) bool {
				return r.step == call.step && r.command.Anchor.Repository == command.Anchor.Repository
			})
			if seen >= 0 {
				runs[seen].last = place
			} else if len(runs) < maxSteps {
				runs = append(runs, firstRun{call, command, place, place})
			}
		}
	}
	return runs
}

// worthKeeping says whether a before b could support a habit or count against one.
func worthKeeping(a, b firstRun, between []firstRun) bool {
	if a.command.Anchor.Repository != b.command.Anchor.Repository || !a.step.Leads(b.step) && !b.step.Leads(a.step) {
		return false
	}
	// In "commit, lint, commit" the linter ran both after a commit and before one.
	if a.step.IsGate() && a.last > b.first {
		return false
	}
	// What precedes a preview also precedes the deployment that it previews.
	if b.step.stage() == shipping && slices.ContainsFunc(between, func(r firstRun) bool { return r.step == stepPreview }) {
		return false
	}
	// What guards a commit also precedes the push, and that need not be said again.
	sharedBetween := slices.ContainsFunc(between, func(r firstRun) bool { return r.step.stage() == sharing })
	return !sharedBetween || a.step.stage() != working || b.step.stage() != sharing
}

func isDocumentation(file string) bool {
	file = "/" + strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	switch name := path.Base(file); path.Ext(name) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc":
		return true
	case "":
		return name == "readme" || name == "license" || name == "changelog" || name == "authors"
	case ".txt", ".png", ".svg", ".jpg", ".gif":
		return strings.Contains(file, "/docs/") || strings.Contains(file, "/doc/") || strings.HasPrefix(name, "readme")
	}
	return false
}
