package attribution

import (
	"strings"

	"github.com/sluice/sluice/ingest"
)

// codexRules are for Codex CLI.
var codexRules = []rule{
	{
		name: "codex-unknown-source", why: "The thread was started by something other than the user.",
		formats: codex, kinds: users, drops: sourceOtherThan(), reason: UserUnknownShape,
	},
	{
		name: "codex-context", why: "It is context, a skill's body, a notice or a shell escape, sent in the user's role.",
		formats: codex, kinds: users, reason: UserGeneratedContext,
		drops: wrappedIn("user_instructions", "environment_context", "turn_aborted", "user_shell_command", "skill",
			"subagent_notification", "hook_prompt", "user_action", "goal_context", "codex_internal_context", "recommended_plugins"),
	},
	{
		name: "codex-stock-text", why: "It is AGENTS.md, or a plan's hand-off that was picked from a menu.",
		formats: codex, kinds: users, reason: UserGeneratedContext,
		drops: func(m message) bool {
			return m.text == "Implement the plan." || strings.HasPrefix(m.text, "A previous agent produced the plan below") ||
				strings.HasPrefix(m.text, "# AGENTS.md instructions") && strings.Contains(m.text, "<INSTRUCTIONS>")
		},
	},
	{
		name: "codex-ide-context", why: "The editor puts its context first, and what was typed after a heading.",
		formats: codex, kinds: users, keeps: afterRequestHeading,
	},
	{
		name: "codex-unknown-wrapper", why: "The oldest layout has no events, so a new kind of context would pass for a prompt.",
		formats: codex, kinds: users, reason: UserUnknownShape,
		drops: func(m message) bool { return !m.hasID && !m.marks.Has(ingest.Copy) && inUnknownWrapper(m) },
	},
}

func afterRequestHeading(m message) string {
	if typed, ok := afterLast(m.text, "\n## My request for Codex:"); ok {
		return typed
	}
	// A person could well write this heading, but not under one of the editor's.
	first, _, _ := strings.Cut(m.text, "\n")
	if typed, ok := afterLast(m.text, "\n## My request:"); ok && strings.HasPrefix(first, "# ") && strings.HasSuffix(first, ":") {
		return typed
	}
	if first == "# Context from my IDE setup:" {
		return ""
	}
	return strings.TrimPrefix(m.text, "## My request for Codex:")
}
