package attribution

import (
	"regexp"
	"strings"

	"github.com/sluice/sluice/ingest"
)

// codexRules are for Codex: its CLI, its editor extension and its app.
var codexRules = []rule{
	{
		name: "codex-automation-thread", why: "It is the first prompt of a thread that an automation started.",
		formats: codex, kinds: users, drops: sourceStartsWith("automation"), reason: UserGeneratedContext,
	},
	{
		name: "codex-unknown-source", why: "Something other than the user started the thread, or its header is too damaged to tell.",
		formats: codex, kinds: users, drops: sourceOtherThan(), reason: UserUnknownShape,
	},
	{
		name: "codex-context", why: "It is context, a skill's body, a notice or a shell escape, sent in the user's role.",
		formats: codex, kinds: users, drops: wrappedIn(codexContext...), reason: UserGeneratedContext,
	},
	{
		name: "codex-ide-context", why: "The editor or app puts its context first. Comments in it were typed, as was the text after its last heading.",
		formats: codex, kinds: users, keeps: typedInComposer,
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
		name: "codex-delegation", why: "Another thread sent it, or the model of a voice session did.",
		formats: codex, kinds: users, reason: UserSubagentPrompt,
		drops: opensElement("codex_delegation", "realtime_delegation"),
	},
	{
		name: "codex-template", why: "It is an automation's run, the app's plan hand-off, the /init template, a summary or a warning.",
		formats: codex, kinds: users, reason: UserGeneratedContext, numbered: true,
		drops: func(m message) bool {
			return !m.marks.Has(ingest.Copy) &&
				(hasAnyPrefix(m.text, codexTemplates) || codexAutomation.MatchString(m.text) || opensElement("heartbeat")(m))
		},
	},
}

// importRules are for the messages that Codex copied from another agent's log.
// Those then go through Claude Code's rules.
var importRules = []rule{
	{
		name: "import-marker", why: "Codex ends an imported session with a reply of its own.",
		kinds: assistants, reason: AssistantGenerated,
		drops: func(m message) bool { return m.text == "<EXTERNAL SESSION IMPORTED>" },
	},
	{
		name: "import-tool-notes", why: "An import writes tool calls and their output into the messages.",
		kinds: messages,
		keeps: func(m message) string {
			if !m.marks.Has(ingest.Imported) {
				return m.text
			}
			return importedToolNote.ReplaceAllString(m.text, "")
		},
	},
}

var (
	// codexContext are the tags of the fragments that Codex sends in the user's role.
	codexContext = []string{
		"user_instructions", "environment_context", "turn_aborted", "user_shell_command", "skill", "subagent_notification",
		"hook_prompt", "user_action", "goal_context", "codex_internal_context", "recommended_plugins",
		"agent_message_board_notification", "user_verification_notice", "side_conversation", "startup_context", "in-app-browser-context",
	}
	codexTemplates = []string{
		"PLEASE IMPLEMENT THIS PLAN:", "Generate a file named AGENTS.md that serves as a contributor guide",
		"Read the Codex goal objective file at ", "Side conversation boundary.",
		"Another language model started to solve this problem", "Warning: apply_patch was requested via ",
		"Warning: The maximum number of unified exec processes", "Warning: Your account was flagged for potentially high-risk",
	}
	codexAutomation = regexp.MustCompile(`^Automation: .*\nAutomation ID: `)
	// A note's closing tag stands on a line of its own, before a blank one or the end.
	importedToolNote = regexp.MustCompile(
		`(?ms)^\[external_agent_tool_(?:call|result)\b.*?(?:^\[/external_agent_tool_(?:call|result)\](?:\n\n|\z)|\z)|^\[external unsupported block: \w+\]\n*`)
)
