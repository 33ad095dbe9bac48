// Package status sums up a store and its delivery to agents, and names the next step.
package status

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/connect"
	"github.com/sluice/sluice/internal/hook"
	"github.com/sluice/sluice/internal/observer"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Status is the state of one store on this machine. Its text is masked.
type Status struct {
	Store    string `json:"store"`
	Sessions int    `json:"sessions"`
	// LastSession is the day on which the latest stored session started.
	LastSession string `json:"last_session"`
	BadFiles    int    `json:"bad_files"`
	// HookError is why the last session that a hook mined was not stored.
	HookError string `json:"hook_error"`
	// Waiting counts the default queue, and SaidAgain the approved rules that were said since.
	Waiting   int `json:"waiting"`
	Approved  int `json:"approved"`
	SaidAgain int `json:"said_again"`
	// Unobserved counts the turns that no model has read, in a store that uses one.
	Unobserved int `json:"unobserved_turns"`
	// Published says that rules were ever published, and Outdated lists the files that publish would change.
	Published bool     `json:"published"`
	Outdated  []string `json:"outdated"`
	Agents    []Agent  `json:"agents"`
}

// Agent says how one agent is connected.
type Agent struct {
	Name  string `json:"agent"`
	Title string `json:"-"`
	// Connected says that the agent's hook is set up for this store. Problem says why it may not work.
	Connected bool   `json:"connected"`
	Mine      bool   `json:"mine"`
	Context   string `json:"context"`
	Tier      string `json:"tier"`
	Problem   string `json:"problem"`
	// broken says that connecting again mends the problem.
	broken bool
}

// Read gathers the status. It writes nothing.
func Read(ctx context.Context, ws *workspace.Workspace, machine connect.Machine) (Status, error) {
	snapshot, err := ws.Read()
	if err != nil {
		return Status{}, err
	}
	sessions := snapshot.Sessions()
	s := Status{
		Store: ws.Dir, Sessions: len(sessions), BadFiles: len(snapshot.Problems), HookError: hookError(ws),
		Published: len(snapshot.Publications) > 0, Outdated: []string{},
	}
	if len(snapshot.Names(store.AnswersDir)) > 0 {
		s.Unobserved = observer.Waiting(ws, snapshot)
	}
	if len(sessions) > 0 {
		s.LastSession = sessions[len(sessions)-1].Turns[0].Time.Local().Format(time.DateOnly)
	}
	listed, _ := snapshot.Rules().Listed(0)
	for i := range listed {
		switch r := &listed[i]; {
		case review.Waits(r.Status):
			s.Waiting++
		case r.Status == rules.Approved:
			s.Approved++
			s.SaidAgain += min(1, len(r.SaidAgain()))
		}
	}
	if snapshot.CheckLedger() == nil {
		files, err := publish.OutdatedFiles(ctx, ws, snapshot, machine.Getenv)
		if err != nil {
			return Status{}, err
		}
		for _, f := range files {
			s.Outdated = append(s.Outdated, f.Path)
		}
	}
	for _, a := range agent.All() {
		s.Agents = append(s.Agents, connection(a, machine, ws))
	}
	return workspace.Masked(ws.Scanner, s)
}

func connection(a *agent.Agent, machine connect.Machine, ws *workspace.Workspace) Agent {
	c, err := machine.Current(a)
	state := Agent{Name: a.Name, Title: a.Title, Mine: c.Mine, Context: c.Context, Tier: c.Tier}
	switch _, missing := os.Stat(c.Program); {
	case err != nil:
		state.Problem = err.Error()
	case c.Program == "":
	case c.Store != ws.Dir:
		state.Problem = "connected to another store, " + c.Store
	case missing != nil:
		state.Problem, state.broken = "its hook runs "+c.Program+", which is gone", true
	case machine.WhyIdle(a) != "":
		state.Connected, state.Problem = true, "connected, but "+machine.WhyIdle(a)
	case !ws.Exists():
		state.Connected, state.Problem = true, "connected to a store that does not exist; if you moved it, connect again with --home"
	default:
		state.Connected = true
		if problem := hook.ContextProblem(c.Context, c.Tier, ws.Scanner, ws.Now()); problem != "" {
			state.Problem = "connected, but gets no context: " + problem
		}
	}
	return state
}

func hookError(ws *workspace.Workspace) string {
	if ws.CacheDir() == "" {
		return ""
	}
	log, _ := os.ReadFile(filepath.Join(ws.CacheDir(), hook.ErrorLog)) // there is none until a hook has mined
	_, rest, _ := strings.Cut(string(log), "sluice: error: ")
	message, _, _ := strings.Cut(rest, "\n")
	return message
}

// staleAfter is the age of the latest session at which mining is due again.
const staleAfter = 7 * 24 * time.Hour

// Next returns the arguments of the command that is most due, or nil if none is.
func (s Status) Next(now time.Time) []string {
	delivered := s.Published
	for _, a := range s.Agents {
		if delivered = delivered || a.Connected; a.broken {
			return []string{"connect", a.Name, "--write"}
		}
	}
	switch {
	case s.BadFiles > 0:
		return []string{"check"}
	case len(s.Outdated) > 0:
		return []string{"publish"}
	case s.Approved > 0 && !delivered:
		return []string{"connect", "all"}
	case s.Waiting > 0:
		return []string{"review"}
	case s.LastSession < now.Add(-staleAfter).Format(time.DateOnly):
		return []string{"propose", "--write", "--redact"}
	}
	return nil
}
