package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/connect"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/hook"
	"github.com/sluice/sluice/internal/plain"
)

type connectOptions struct {
	connect.Connection
	remove, write, json bool
	// given reports whether a flag was on the command line.
	given func(string) bool
}

func (a *app) connectCommand() *cobra.Command {
	var opts connectOptions
	names := append(agent.Names(), "all")
	cmd := &cobra.Command{
		Use:     "connect " + strings.Join(names, "|"),
		GroupID: groupDeliver,
		Short:   "Give the approved rules to every session of an agent",
		Long: `Connect adds a hook to the agent's settings that gives each new session your
personal rules and its repository's, and registers sluice's MCP server. It prints
a diff, and changes files only with --write. Your other settings stay as they are,
and so does whatever an earlier connect set and this one does not name.`,
		Example: `  sluice connect all --mine --write
  sluice connect codex --context ~/ai-context --tier work --write
  sluice connect claude --remove --write`,
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.given = cmd.Flags().Changed
			return a.connect(args, opts)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&opts.write, "write", false, "change the files")
	flags.BoolVar(&opts.Mine, "mine", false, "also mine each session, with credentials masked, when it ends or compacts")
	flags.StringVar(&opts.Context, "context", "", "also load the context repo in this `folder` at the start")
	tierFlag(cmd, (*contextrepo.Tier)(&opts.Tier), "that the agent may read, by default private")
	flags.BoolVar(&opts.remove, "remove", false, "take out all that connect added")
	flags.BoolVar(&opts.json, "json", false, "print the result as JSON")
	for _, flag := range []string{"mine", "context", "tier"} {
		cmd.MarkFlagsMutuallyExclusive("remove", flag)
	}
	return cmd
}

func (a *app) machine() connect.Machine {
	return connect.Machine{UserHome: a.userHome(), Getenv: a.getenv}
}

// connectJSON is one element of `agents` in the JSON of connect.
type connectJSON struct {
	Agent   string              `json:"agent"`
	Changes []connectChangeJSON `json:"changes"`
	Error   string              `json:"error,omitempty"`
}

type connectChangeJSON struct {
	File string `json:"file"`
	Diff string `json:"diff"`
}

func (a *app) connect(names []string, opts connectOptions) error {
	if len(names) == 0 {
		return errors.New("name an agent: " + strings.Join(agent.Names(), ", ") + " or all")
	}
	agents, _, err := agentsNamed(names)
	if err != nil {
		return err
	}
	if !opts.remove {
		if err := a.completeConnection(&opts.Connection); err != nil {
			return err
		}
	}
	results, failed := make([]connectJSON, len(agents)), 0
	for i, ag := range agents {
		results[i].Agent = ag.Name
		if results[i].Changes, err = a.connectAgent(ag, opts); err != nil {
			results[i].Error, failed = a.safe(err.Error()), failed+1
			a.errorf("%s: %v", ag.Title, err)
		} else if !opts.json {
			a.printConnection(ag, results[i].Changes, opts)
		}
	}
	if opts.json {
		err = plain.WriteJSON(a.stdout, struct {
			Written bool          `json:"written"`
			Agents  []connectJSON `json:"agents"`
		}{opts.write, results})
	} else if !opts.write && slices.ContainsFunc(results, func(r connectJSON) bool { return len(r.Changes) > 0 }) {
		a.printf("This is a dry run: nothing was written. Add --write to apply it.\n")
	}
	switch {
	case failed == len(agents):
		return exitError{code: exitRefused}
	case failed > 0:
		return errAttention
	}
	return err
}

// agentsNamed returns each named agent once, or every agent if a name is "all".
func agentsNamed(names []string) (agents []*agent.Agent, all bool, err error) {
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		ag, ok := agent.Lookup(name)
		switch {
		case strings.EqualFold(strings.TrimSpace(name), "all"):
			all = true
		case !ok:
			return nil, false, withHint(fmt.Errorf("%q is not an agent", name), "use "+strings.Join(agent.Names(), ", ")+" or all")
		case !slices.Contains(agents, ag):
			agents = append(agents, ag)
		}
	}
	if all {
		agents = agent.All()
	}
	return agents, all, nil
}

// completeConnection checks the flags' values, and adds the paths that a hook must carry.
func (a *app) completeConnection(c *connect.Connection) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	c.Store = ws.Dir
	if c.Context != "" {
		if c.Context, err = a.absolute(c.Context); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(c.Context, contextrepo.ManifestFile)); err != nil {
			return withHint(fmt.Errorf("%s has no %s", c.Context, contextrepo.ManifestFile), "`sluice context init` starts a context repo")
		}
	}
	c.Program, err = connect.Program()
	return err
}

func (a *app) connectAgent(ag *agent.Agent, opts connectOptions) ([]connectChangeJSON, error) {
	shown, next := []connectChangeJSON{}, opts.Connection
	current, err := a.machine().Current(ag)
	if err != nil {
		return shown, err
	}
	if !opts.remove {
		next.Mine = next.Mine || current.Mine && !opts.given("mine")
		if !opts.given("context") {
			next.Context = current.Context
		}
		next.Tier = cmp.Or(next.Tier, current.Tier)
		if problem := hook.ContextProblem(next.Context, next.Tier, a.secrets, a.now()); problem != "" {
			a.warnf("%s: %s", ag.Title, problem)
		}
	}
	changes, err := a.machine().Plan(ag, next)
	for i := 0; err == nil && i < len(changes); i++ {
		c := changes[i]
		if opts.write {
			if err := c.Apply(); err != nil {
				return shown, err
			}
		}
		// An agent's settings hold its keys, so the diff has no lines of context.
		edits := udiff.Lines(string(c.Before), string(c.After))
		diff, _ := udiff.ToUnified(c.Path, c.Path, string(c.Before), edits, 0) // the edits come from these texts
		shown = append(shown, connectChangeJSON{a.safe(c.Path), a.safeLines(diff)})
	}
	return shown, err
}

func (a *app) printConnection(ag *agent.Agent, changes []connectChangeJSON, opts connectOptions) {
	for _, c := range changes {
		if opts.write {
			a.printf("Changed %s\n", c.File)
		} else {
			a.publishDiff(c.Diff)
		}
	}
	state := "connected"
	if opts.remove {
		state = "disconnected"
	}
	switch {
	case len(changes) == 0:
		a.printf("%s is already %s.\n", ag.Title, state)
	case opts.write:
		a.printf("%s is %s.\n", ag.Title, state)
		if ag.Hooks.NeedsReview && !opts.remove {
			a.hintf("%s runs a new or changed hook only once you trust it: start it, and accept sluice's under /hooks", ag.Title)
		}
	}
}
