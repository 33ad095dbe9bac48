package attribution

import (
	"strings"

	"github.com/sluice/sluice/ingest"
)

// copilotRules are for Copilot CLI's logs and captures. parentAgentTaskId says
// nothing about the author: since 1.0.40 nearly every typed prompt has one.
var copilotRules = []rule{
	{
		name: "copilot-task-prompt", why: "In context-kit's own logs, whose events have no id, a task id does stand for a subagent.",
		formats: []ingest.Format{ingest.Copilot}, kinds: users, drops: hasOnlyTaskID, reason: UserSubagentPrompt,
	},
	{
		name: "copilot-task-reply", why: "The same holds for their replies.",
		formats: []ingest.Format{ingest.Copilot}, kinds: assistants, drops: hasOnlyTaskID, reason: AssistantSubagent,
	},
	{
		name: "copilot-agent-source", why: "A source that names an agent is one agent writing to another.",
		formats: copilot, kinds: users, drops: sourceStartsWith("agent-"), reason: UserSubagentPrompt,
	},
	{
		name: "copilot-generated-source", why: "The source names a skill, autopilot, a schedule, a command or the system.",
		formats: copilot, kinds: users, reason: UserGeneratedContext,
		drops: sourceStartsWith("skill-", "autopilot", "schedule-", "command-", "instruction-", "system"),
	},
	{
		name: "copilot-unknown-source", why: "A typed prompt has no source, or in early versions the source user.",
		formats: copilot, kinds: users, drops: sourceOtherThan("user"), reason: UserUnknownShape,
	},
	{
		name: "copilot-injected", why: "It is an autopilot continuation, a stop hook's reason, or another session's message.",
		formats: copilot, kinds: users, drops: marked(ingest.Autopilot | ingest.HookReason | ingest.Relayed), reason: UserGeneratedContext,
	},
	{
		name: "copilot-wrapper", why: "The whole message is a skill's body or a notice.",
		formats: copilot, kinds: users, reason: UserGeneratedContext,
		drops: wrappedIn("skill-context", "system_notification", "cross_session_message", "system_reminder"),
	},
	{
		name: "capture-generated", why: "A capture has no source, so only its label gives a scheduled or autopilot prompt away.",
		formats: []ingest.Format{ingest.Capture}, kinds: users, reason: UserGeneratedContext,
		drops: startsWith("[Scheduled prompt #", "Autopilot objective: ", "You have not yet marked the task as complete"),
	},
	{
		name: "copilot-bare-command", why: "The text is only a slash command's label.",
		formats: copilot, kinds: users, reason: UserCommand,
		drops: func(m message) bool {
			return m.text == "Security Review: analyzing for vulnerabilities" ||
				m.marks.Has(ingest.Expanded) && (m.text == "Fleet deployed" || m.text == "Review" || m.text == "Review:")
		},
	},
	{
		name: "copilot-command-label", why: "A slash command puts a label, and at times a notice, before what was typed.",
		formats: copilot, kinds: users, keeps: withoutCommandLabel,
	},
}

func hasOnlyTaskID(m message) bool { return m.marks.Has(ingest.TaskID) && !m.hasID }

func withoutCommandLabel(m message) string {
	if !m.marks.Has(ingest.Expanded) {
		return m.text
	}
	for _, label := range [...]string{"Review: ", "Security Review: ", "Fleet deployed: ", "Researching: "} {
		if typed, ok := strings.CutPrefix(m.text, label); ok {
			return typed
		}
	}
	if _, typed, ok := strings.Cut(m.text, "\n\nResearching: "); ok {
		return typed
	}
	return m.text
}
