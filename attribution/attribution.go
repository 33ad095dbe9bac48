// Package attribution decides who wrote each message of a log.
//
// The decision is a table of named rules, tried in order on one event at a
// time. A rule either drops the message, for a reason under which it is
// counted, or takes off a part that the program added.
package attribution

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/ingest"
)

// Reason is the name under which a dropped event is counted.
type Reason string

// The reasons. The first eight are context-kit's.
const (
	UserSubagentPrompt     Reason = "user_subagent_prompt"
	UserGeneratedContext   Reason = "user_generated_context"
	UserEmpty              Reason = "user_empty"
	AssistantToolNested    Reason = "assistant_tool_nested"
	AssistantSubagent      Reason = "assistant_subagent"
	AssistantEmpty         Reason = "assistant_empty"
	NonConversationalEvent Reason = "non_conversational_event"
	UnparsableLine         Reason = "unparsable_line"

	// UserUnknownShape is how a change of format shows itself.
	UserUnknownShape   Reason = "user_unknown_shape"
	UserPickedChoice   Reason = "user_picked_choice"
	UserCommand        Reason = "user_command"
	UserUnsent         Reason = "user_unsent"
	AssistantGenerated Reason = "assistant_generated"
	HeadlessRun        Reason = "headless_run"
	RepeatedEvent      Reason = "repeated_event"
)

// Verdict says what becomes of an event.
type Verdict struct {
	// Dropped is empty for a person's words, a top-level reply, or a command or
	// an edit of the top-level agent's or the person's.
	Dropped Reason
	// Rule names the rule that dropped the event.
	Rule string
	// Text is what is kept, without anything that the program added.
	Text string
	// Numbered says that a dropped message still takes a place among the turns. A
	// turn with no id in its log is identified by that place, so stored ids depend on it.
	Numbered bool
}

// rule is a row of the table. It has either drops and reason, or keeps.
type rule struct {
	name string
	// why says what the rule knows about the format.
	why string
	// formats and kinds say which events the rule is for. No formats means all.
	formats []ingest.Format
	kinds   []ingest.Kind

	drops  func(message) bool
	reason Reason
	// numbered is the verdict's Numbered.
	numbered bool
	// keeps returns the part of the text that the program did not add.
	keeps func(message) string
}

// message is an event as the rules so far have left it.
type message struct {
	text, source string
	marks        ingest.Marks
	hasID        bool
}

// table is every rule, in order. What a log marks comes before what text suggests.
var table = slices.Concat(markRules, importRules, copilotRules, claudeRules, codexRules, lastRules)

// Judge decides on a User, Assistant, Command or Edit event.
func Judge(e ingest.Event) Verdict {
	m := message{strings.TrimSpace(e.Text), e.Source, e.Marks, e.ID != ""}
	if e.Marks.Has(ingest.Imported) {
		// Codex copies Claude Code's messages with their wrappers.
		e.Format = ingest.Claude
	}
	for i := range table {
		switch r := &table[i]; {
		case !slices.Contains(r.kinds, e.Kind), r.formats != nil && !slices.Contains(r.formats, e.Format):
		case r.keeps != nil:
			m.text = strings.TrimSpace(r.keeps(m))
		case r.drops(m):
			return Verdict{Dropped: r.reason, Rule: r.name, Numbered: r.numbered}
		}
	}
	return Verdict{Text: m.text}
}
