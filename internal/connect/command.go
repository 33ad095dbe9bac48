package connect

import (
	"fmt"
	"slices"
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

// Current returns the connection that an agent's settings hold.
func (m Machine) Current(a *agent.Agent) (Connection, error) {
	var c Connection
	_, err := planFile(m.hooksFile(a), func(text []byte) ([]byte, error) {
		commands, err := hookCommands(text)
		for _, command := range commands {
			words := command.words
			c.Program, c.Store, c.Mine = words[0], words[6], c.Mine || words[2] == "mine"
			for pair := range slices.Chunk(words[7:], 2) {
				switch value := pair[len(pair)-1]; pair[0] {
				case "--context":
					c.Context = value
				case "--tier":
					c.Tier = value
				}
			}
		}
		return text, err
	})
	return c, err
}

// server is an MCP server's entry in an agent's settings.
type server struct {
	Type    string   `json:"type" toml:"-"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
	// EnvVars names the variables to pass on, where the agent passes few.
	EnvVars []string `json:"-" toml:"env_vars,omitempty"`
}

func (c Connection) server(a *agent.Agent) *server {
	if c.Program == "" {
		return nil
	}
	s := &server{Type: "stdio", Command: c.Program, Args: []string{"mcp", "--home", c.Store}}
	if c.Tier != "" {
		s.Args = append(s.Args, "--tier", c.Tier)
	}
	if !a.MCP.InheritsEnvironment {
		// The server must use the caches that `forget` deletes.
		s.EnvVars = []string{"XDG_CACHE_HOME"}
	}
	return s
}

// satisfies reports whether an existing entry runs the wanted server. The
// person may have added flags and settings of their own.
func (s server) satisfies(wanted *server) bool {
	return wanted != nil && s.Command == wanted.Command && slices.Equal(s.Args[:min(len(s.Args), len(wanted.Args))], wanted.Args)
}

// isOurs tells sluice's server from another of the same name.
func (s server) isOurs() bool { return slices.Contains(s.Args, "mcp") }

var errOtherServer = fmt.Errorf("another MCP server is named %s; rename it", serverName)
