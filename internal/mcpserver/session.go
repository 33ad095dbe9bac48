package mcpserver

import (
	"cmp"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sluice/sluice/internal/contextkit"
)

var errNoProject = errors.New("this session has no project, so there is no memory to use. " +
	"The person can run `sluice connect` and start the agent in a git checkout, or set CONTEXT_KIT_MEMORY_PROJECT to owner/name")

// project returns the project that a call is served. The binding is read for
// each call, since an agent starts its servers and its hooks in any order.
func (s *Server) project(meta mcp.Meta) (string, error) {
	if s.Project != "" {
		return s.Project, nil
	}
	if id := sessionID(meta, s.Memory.Env); id != "" {
		if project := contextkit.BoundProject(id, s.Workspace.Dir, s.Memory.Dir); project != "" {
			return project, nil
		}
	}
	return "", errNoProject
}

// sessionID returns the id that the calling session's hooks were given. The
// agent's program sets both the metadata and the variables; its model sets neither.
//
// An agent that another one started inherits the other's variable, so the
// metadata says which to read. Copilot CLI sends none of its own.
func sessionID(meta mcp.Meta, env contextkit.Environment) string {
	const claude, copilot = "CLAUDE_CODE_SESSION_ID", "COPILOT_AGENT_SESSION_ID"
	if codex, ok := meta["x-codex-turn-metadata"].(map[string]any); ok {
		id, _ := codex["session_id"].(string)
		return id
	}
	if meta["claudecode/toolUseId"] != nil {
		return env(claude)
	}
	return cmp.Or(env(copilot), env(claude))
}
