package ingest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// codexAgentThreads are the thread sources of threads that Codex starts for itself.
var codexAgentThreads = []string{"subagent", "agent_created_thread", "agent_forked_thread", "guardian_review", "memory_consolidation"}

// The sources that need more than a rule of attribution.
const (
	// automationSource holds for a thread's first prompt only, since a person can follow it up.
	automationSource = "automation"
	// unreadableSource stands for the source of a thread whose header is too damaged to tell.
	unreadableSource = "unreadable"
)

// codexOrigin reads who started a session: marks, or else a source other than the user.
func codexOrigin(meta gjson.Result) (Marks, string) {
	source, thread := meta.Get("source"), meta.Get("thread_source")
	switch client := strings.ToLower(meta.Get("originator").Str); {
	case source.Get("subagent").Exists() || source.Get("internal").Exists() || slices.Contains(codexAgentThreads, thread.Str):
		return Subagent, ""
	case strings.HasPrefix(client, "claude"):
		// Claude Code's plugin hands its model's prompts to Codex as an editor would.
		return Subagent, ""
	case source.Str == "exec" || source.Str == "mcp" || client == "codex_exec" || strings.Contains(client, "_sdk"):
		return Headless, ""
	case thread.Str == "user":
		return 0, ""
	case source.IsObject():
		return 0, "custom"
	default:
		return 0, copyOf(thread)
	}
}

// tornCodexOrigin is codexOrigin for what is left of a damaged header.
func tornCodexOrigin(line string) (Marks, string) {
	meta := gjson.Get(line, "payload")
	if source := meta.Get("source"); !source.IsObject() && !slices.Contains([]string{"cli", "vscode", "exec", "mcp"}, source.Str) {
		return 0, unreadableSource
	}
	return codexOrigin(meta)
}
