package connect

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sluice/sluice/internal/agent"
)

// The events that sluice hooks.
const (
	sessionStart = "SessionStart"
	preCompact   = "PreCompact"
	sessionEnd   = "SessionEnd"
)

var events = []string{sessionStart, preCompact, sessionEnd}

// neverFail ends a hook's command, since exit code 2 can block an agent and the
// program may be gone.
const neverFail = " || exit 0"

// hooks returns the command for each event.
func (c Connection) hooks(a *agent.Agent) (map[string]string, error) {
	if c.Program == "" {
		return nil, nil
	}
	start := []string{c.Program, "hook", "start", "--agent", a.Name, "--home", c.Store}
	if c.Context != "" {
		start = append(start, "--context", c.Context)
	}
	if c.Tier != "" {
		start = append(start, "--tier", c.Tier)
	}
	commands := map[string][]string{sessionStart: start}
	if c.Mine {
		mine := []string{c.Program, "hook", "mine", "--agent", a.Name, "--home", c.Store}
		commands[preCompact], commands[sessionEnd] = mine, mine
	}
	hooks := map[string]string{}
	for event, words := range commands {
		quoted := make([]string, len(words))
		for i, word := range words {
			var err error
			if quoted[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
				return nil, fmt.Errorf("a hook's command cannot hold the path %q", word)
			}
		}
		hooks[event] = strings.Join(quoted, " ") + neverFail
	}
	return hooks, nil
}

// parseHook returns the words of a command that [Connection.hooks] made, or nil for any other.
func parseHook(command string) []string {
	command, ours := strings.CutSuffix(command, neverFail)
	words, err := shell.Fields(command, func(string) string { return "" })
	if !ours || err != nil || len(words) < 7 || words[1] != "hook" || words[3] != "--agent" || words[5] != "--home" {
		return nil
	}
	return words
}
