package attribution

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/ingest"
)

// claudeRules are for Claude Code. Older versions flag little, so much of what
// the program writes is known only by how it opens.
var claudeRules = []rule{
	{
		name: "claude-sdk", why: "The prompt came through the SDK, and not from an editor, an app or a phone.",
		formats: claude, kinds: users, drops: sourceStartsWith("sdk"), reason: HeadlessRun,
	},
	{
		name: "claude-generated-source", why: "Its origin is a notification, a schedule, a plugin, another agent or the system.",
		formats: claude, kinds: users, reason: UserGeneratedContext,
		drops: sourceStartsWith("task-notification", "task_notification", "system", "coordinator", "channel", "peer", "scheduled",
			"auto-continuation", "auto_continuation", "observer", "plugin", "projects-relay", "slack-ping"),
	},
	{
		name: "claude-unknown-source", why: "A person's prompt has no origin, or is marked human, typed or queued.",
		formats: claude, kinds: users, drops: sourceOtherThan("human", "typed", "queued"), reason: UserUnknownShape,
	},
	{
		name: "claude-context", why: "The whole message is editor context or a reminder.",
		formats: claude, kinds: users, drops: wrappedIn(claudeContext...), reason: UserGeneratedContext,
	},
	{
		name: "claude-added-context", why: "Editor context and reminders can share a string with what was typed.",
		formats: claude, kinds: users, keeps: withoutClaudeContext,
	},
	{
		name: "claude-notice", why: "It is a command's output, a notification or a teammate's message.",
		formats: claude, kinds: users, reason: UserGeneratedContext,
		drops: func(m message) bool {
			return wrappedIn(claudeNotices...)(m) || m.source == "" && opensElement(claudeNotices...)(m)
		},
	},
	{
		name: "claude-relay", why: "It is a scheduled task or another session's message, which an app marks as it marks typing.",
		formats: claude, kinds: users, reason: UserGeneratedContext,
		drops: opensElement("scheduled-task", "cross-session-message", "agent-message", "coordinator-task", "webhook-payload"),
	},
	{
		name: "claude-stock-text", why: "It is an interruption, a plan's hand-off, a summary or other stock text with no flag.",
		formats: claude, kinds: users, reason: UserGeneratedContext,
		drops: func(m message) bool {
			return strings.HasPrefix(m.text, "[Request interrupted by user") || m.source == "" && hasAnyPrefix(m.text, claudeStockText)
		},
	},
	{
		name: "claude-command", why: "It is a shell escape, a built-in command, or a command with no arguments.",
		formats: claude, kinds: users, drops: isClaudeCommand, reason: UserCommand,
	},
	{
		name: "claude-command-wrapper", why: "Of a skill, a prompt command, /goal, /plan or a # note, only the arguments were typed.",
		formats: claude, kinds: users, keeps: commandArguments,
	},
}

// The rules that go by a message's opening skip one with a source: earlier rules left only typed sources.
var (
	claudeContext = []string{
		"ide_opened_file", "ide_selection", "ide_diagnostics", "system-reminder", "system_instruction", "browser_instruction",
		"launch-selected-element", "mobile-simulator-selected-element",
	}
	claudeNotices = []string{
		"local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-stdout", "bash-stderr",
		"task-notification", "agent-notification", "bash-notification", "teammate-message", "user-prompt-submit-hook",
	}
	claudeStockText = []string{
		"Implement the following plan:", "This session is being continued from a previous conversation",
		"Caveat: The messages below were generated", "Base directory for this skill:", "Stop hook feedback:",
		"Operation stopped by hook:", "Unknown skill: ", "Unknown slash command: ", "[Image: ",
		"Another Claude session sent a message", "<<autonomous-loop",
	}
	// claudeProseCommands are the built-in commands that take prose, with the arguments that are not.
	claudeProseCommands = map[string][]string{
		"/goal": {"clear", "stop", "off", "reset", "none", "cancel"}, "/plan": {"open", "share"}, "/ultraplan": nil,
	}
	// claudeBuiltIns are the built-in commands that take arguments.
	claudeBuiltIns = []string{
		"/add-dir", "/branch", "/btw", "/clear", "/color", "/compact", "/config", "/copy", "/effort", "/export", "/fast", "/feedback",
		"/fork", "/ide", "/mcp", "/model", "/output-style", "/permissions", "/plugin", "/rename", "/resume", "/theme",
	}
)

func withoutClaudeContext(m message) string {
	text := withoutElements(m.text, claudeContext)
	if m.marks.Has(ingest.Answer) {
		text, _, _ = strings.Cut(text, "\n\nNote: The user's next message may contain")
	}
	return text
}

var slashCommand = regexp.MustCompile(`^/[a-z][\w:-]*(\s|$)`)

func isClaudeCommand(m message) bool {
	switch openingTag(m.text) {
	case "bash-input":
		return strings.HasSuffix(m.text, "</bash-input>")
	case "command-name", "command-message":
		return strings.TrimSpace(commandArguments(m)) == ""
	}
	// Outside the queue, a command with arguments has its wrapper.
	name := slashCommand.FindString(m.text)
	return name != "" && (name == m.text || m.marks.Has(ingest.Queued) && slices.Contains(claudeBuiltIns, strings.TrimSpace(name)))
}

func commandArguments(m message) string {
	switch tag := openingTag(m.text); {
	case tag == "" || !strings.Contains(m.text, "</"+tag+">"):
		return m.text
	case tag == "user-memory-input":
		return element(m.text, tag)
	case tag == "command-message":
		return element(m.text, "command-args")
	case tag == "command-name":
		arguments := strings.TrimSpace(element(m.text, "command-args"))
		if keywords, takesProse := claudeProseCommands[element(m.text, tag)]; takesProse && !slices.Contains(keywords, arguments) {
			return arguments
		}
		return ""
	}
	return m.text
}
