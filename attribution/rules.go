package attribution

import "github.com/sluice/sluice/ingest"

// markRules hold in every format.
var markRules = []rule{
	{
		name: "subagent-prompt", why: "A model wrote it, to start or steer a subagent or another session.",
		kinds: users, drops: marked(ingest.Subagent | ingest.Nested), reason: UserSubagentPrompt,
	},
	{
		name: "tool-nested", why: "It happened inside a tool call, which is how subagents first ran.",
		kinds: actions, drops: marked(ingest.Nested), reason: AssistantToolNested,
	},
	{
		name: "subagent-reply", why: "A subagent said it to the model, not to the person.",
		kinds: actions, drops: marked(ingest.Subagent), reason: AssistantSubagent,
	},
	{
		name: "headless", why: "A script ran the session, or sluice itself did.",
		kinds: all, drops: marked(ingest.Headless), reason: HeadlessRun,
	},
	{
		name: "malformed", why: "The text is not where the format keeps it.",
		kinds: users, drops: marked(ingest.Malformed), reason: UserUnknownShape,
	},
	{
		name: "flagged-context", why: "The log flags it as the program's: a skill body, hook feedback, a summary, a plan or a review.",
		kinds: users, drops: marked(ingest.Meta | ingest.Summary | ingest.Plan | ingest.Review), reason: UserGeneratedContext,
	},
	{
		name: "flagged-reply", why: "The program wrote it in the model's place, or a reviewer did.",
		kinds: actions, drops: marked(ingest.Meta | ingest.Review), reason: AssistantGenerated,
	},
	{
		name: "unsent", why: "It was queued, then taken back or never delivered.",
		kinds: users, drops: marked(ingest.Unsent), reason: UserUnsent,
	},
	{
		name: "canned-answer", why: "With nobody there, the program answers the agent's question itself.",
		kinds: users, reason: UserGeneratedContext,
		drops: func(m message) bool {
			return m.marks.Has(ingest.Answer) && (m.marks&(ingest.Unattributed|ingest.Autopilot) != 0 ||
				hasAnyPrefix(m.text, []string{"The user is not available to respond", "The user wants to clarify these questions."}))
		},
	},
	{
		name: "picked-choice", why: "The agent wrote the choices, or the suggested prompt.",
		kinds: users, drops: marked(ingest.Offered), reason: UserPickedChoice,
	},
}

// lastRules apply to what the formats' own rules have left.
var lastRules = []rule{
	{
		name: "copy", why: "Another record holds the same message.",
		kinds: all, drops: marked(ingest.Copy), reason: RepeatedEvent,
	},
	{
		name: "unknown-wrapper", why: "It is nothing but elements of a kind that programs write, whatever its other marks.",
		kinds: users, drops: inUnknownWrapper, reason: UserUnknownShape,
	},
	{
		name: "empty-prompt", why: "Nothing was typed.",
		kinds: users, drops: isEmpty, reason: UserEmpty,
	},
	{
		name: "empty-reply", why: "The message holds only tool calls or reasoning.",
		kinds: assistants, drops: isEmpty, reason: AssistantEmpty,
	},
}

func isEmpty(m message) bool { return m.text == "" }
