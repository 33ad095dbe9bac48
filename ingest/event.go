// Package ingest finds coding agents' logs and streams them as events. It
// reports what a log says and judges nothing.
//
// Every format yields the same [Event] through one iterator. A damaged line is
// one more event, with its position, and reading goes on.
package ingest

import "time"

// Format is a kind of file that ingest reads.
type Format string

// The formats. A file's format is told from its content.
const (
	Copilot Format = "copilot"
	// Capture is one turn, as Copilot's log-to-file extension saves it.
	Capture Format = "capture"
	Claude  Format = "claude"
	Codex   Format = "codex"
)

// Kind says what an event is, and so which of its fields are set.
type Kind uint8

// The kinds of event.
const (
	// Other stands for a record that holds no message.
	Other Kind = iota
	// Damage is a line that could not be read whole. Text is the cause.
	Damage
	// Start opens a session. ID is the session's and Source names the program.
	Start
	// Moved says that the session is now at Place.
	Moved
	// User is a message in the user's role, whoever wrote it.
	User
	// Assistant is a message in the assistant's role.
	Assistant
	// Command is a shell command line, in Text.
	Command
	// Edit is a change to the file that Text names.
	Edit
	// Refused says that the Command or Edit with the same Call never ran.
	Refused
)

// Event is one thing that a log says. It shares no memory with the reader.
type Event struct {
	Kind   Kind
	Format Format
	// Line counts from 1.
	Line int
	// ID is the same in every copy of the event. It is empty if the log has none.
	// It starts with "+" for a message that lies outside the log's sequence of turns.
	ID string
	// Time is the event's own time or, where it has none, the last one before it.
	Time  time.Time
	Text  string
	Marks Marks
	// Source is the log's own word for where a message came from, if it has one.
	Source string
	// Call ties a tool call to its outcome.
	Call  string
	Place *Place
}

// Place is where a session stood. It replaces the one before it whole, and any
// part may be empty.
type Place struct {
	// Dir is the working directory, and Root the top of its checkout.
	Dir, Root string
	// Repository is a name, and Remote a URL.
	Repository, Remote string
	Branch, Head       string
	// MainDir is a folder of the checkout from which Dir's worktree was made. It
	// names the repository when the worktree is gone.
	MainDir string
}

// Marks is a set of the things that a log notes about an event.
type Marks uint32

// The marks.
const (
	// Subagent: the event belongs to a subagent.
	Subagent Marks = 1 << iota
	// Nested: the event lies inside a tool call.
	Nested
	// TaskID: the event has Copilot's parentAgentTaskId.
	TaskID
	// Headless: a program ran the session, and nothing shows that a person was there.
	Headless
	// Autopilot: the event was made while the agent drove itself.
	Autopilot
	// HookReason: the text is what a stop hook just gave as its reason.
	HookReason
	// Expanded: the model was sent something other than the text, as for a slash command.
	Expanded
	// Relayed: the text came from another session.
	Relayed
	// Meta: the log flags the message as the program's own.
	Meta
	// Summary: the message sums up the conversation so far.
	Summary
	// Plan: the message carries a plan that the agent wrote.
	Plan
	// Review: the message belongs to a review that the program runs.
	Review
	// Copy: the log holds the same message in another record.
	Copy
	// Queued: the message was entered while the agent was busy.
	Queued
	// Unsent: the message never reached the agent.
	Unsent
	// Answer: the text answers a question, or refuses a tool call or a plan.
	Answer
	// Offered: the answer is one of the choices that the agent gave.
	Offered
	// Unattributed: the log does not say that the user gave the answer.
	Unattributed
	// Malformed: a message's text is not where the format keeps it. On Damage, it
	// says that one field was unreadable and the rest of the record was read.
	Malformed
	// Imported: the agent copied the message from another agent's log, under a new id.
	Imported
)

// Has reports whether m holds all of want.
func (m Marks) Has(want Marks) bool { return m&want == want }

// when returns m if the condition holds.
func (m Marks) when(condition bool) Marks {
	if condition {
		return m
	}
	return 0
}
