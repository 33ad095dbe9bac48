package propose

import "time"

// Report is what a run found and did. Its JSON form is that of `propose --json`.
type Report struct {
	// Status is DryRun or Extracted.
	Status string `json:"status"`
	// Project, Repository, Branch and Head describe Options.Repo. Project is its key in the store.
	Project    string `json:"project,omitempty"`
	Repository string `json:"repository,omitempty"`
	Branch     string `json:"branch,omitempty"`
	Head       string `json:"head,omitempty"`

	Search
	LogsExamined int         `json:"logs_examined"`
	Candidates   []Candidate `json:"candidates"`
	// Written lists the paths of the candidates that this run created.
	Written  []string  `json:"written"`
	Blocked  []Blocked `json:"blocked"`
	Skipped  []Skipped `json:"skipped"`
	Warnings []Warning `json:"warnings"`
	// Unanchored lists the folders whose turns were left out for want of an anchor, largest first.
	Unanchored []Unanchored `json:"unanchored"`
	// Remasked names the stored sessions that held in clear a value that a log has
	// since labelled as a credential. A real run masks it in their files.
	Remasked []string `json:"remasked"`
	// Dropped counts what was left out of all the sessions, by reason.
	Dropped map[string]int `json:"dropped"`
	RuleList
	Note string `json:"note"`
}

// Search says where a run that was given no paths looked for logs.
type Search struct {
	Folders []string `json:"folders_searched,omitempty"`
	// UnreadAgents names the agents whose logs are on this machine, but were not asked for.
	UnreadAgents []string `json:"unread_agents,omitempty"`
}

// Unanchored counts the turns of one logged folder that have no anchor.
type Unanchored struct {
	// Folder is empty if the logs name none.
	Folder   string `json:"folder"`
	Cause    string `json:"cause"`
	Sessions int    `json:"sessions"`
	Turns    int    `json:"turns"`
}

// The statuses of a report.
const (
	DryRun    = "dry-run"
	Extracted = "extracted"
)

// NeedsAttention reports whether a session was blocked or a file was unreadable.
func (r *Report) NeedsAttention() bool {
	for _, s := range r.Skipped {
		if s.Reason == Unreadable {
			return true
		}
	}
	return len(r.Blocked) > 0
}

// Candidate is one session's turns in one repository. Its counts cover the
// session's own turns, whether this run or an earlier one stores them.
type Candidate struct {
	SessionID  string `json:"session_id"`
	Agent      string `json:"agent"`
	Verified   bool   `json:"verified"`
	Source     string `json:"source"`
	SourceHash string `json:"source_hash"`
	Anchor
	// Status is New, Created or Unchanged.
	Status string `json:"status"`
	// Artifact is the path of the session's latest candidate file, after Options.Write.
	Artifact string `json:"artifact,omitempty"`

	Turns          int `json:"turns"`
	HumanTurns     int `json:"human_turns"`
	NewTurns       int `json:"new_turns"`
	TurnsWritten   int `json:"turns_written"`
	OmittedTurns   int `json:"omitted_turns"`
	TruncatedTurns int `json:"truncated_turns"`
	Redactions     int `json:"redactions"`
	// Dropped is the whole session's, on the first of its candidates.
	Dropped    map[string]int `json:"dropped"`
	Transcript []Turn         `json:"transcript,omitzero"`
}

// The statuses of a candidate.
const (
	New       = "new"
	Created   = "created"
	Unchanged = "unchanged"
)

// Anchor ties a turn to a place in a repository's history.
type Anchor struct {
	Repository string `json:"repository"`
	Branch     string `json:"branch"`
	Head       string `json:"head"`
	// AnchorSource is "log", "reflog", "history" or "checkout".
	AnchorSource string `json:"anchor_source"`
}

// Turn is a turn as a candidate holds it: masked and cut, but not escaped.
type Turn struct {
	ID string `json:"id"`
	// Role is "user" or "assistant".
	Role string    `json:"role"`
	Text string    `json:"text"`
	Time time.Time `json:"time"`
	Anchor
	Truncated bool `json:"truncated"`
	// New says that the store did not hold the turn before this run.
	New bool `json:"new"`
}

// Blocked is a file of a session that was held back for a credential.
type Blocked struct {
	SessionID string    `json:"session_id"`
	Source    string    `json:"source"`
	Reason    string    `json:"reason"`
	Findings  []Finding `json:"findings"`
}

// Finding says which rule matched, and on which lines of the file. It never holds the value.
type Finding struct {
	Pattern string `json:"pattern"`
	Matches int    `json:"matches"`
	Lines   []int  `json:"lines"`
}

// Skipped is a session or a file that gave no candidate.
type Skipped struct {
	SessionID string     `json:"session_id,omitempty"`
	Source    string     `json:"source"`
	Reason    SkipReason `json:"reason"`
}

// SkipReason says why a session gave no candidate.
type SkipReason string

// The reasons to skip.
const (
	Unreadable SkipReason = "unreadable"
	// NotALog has context-kit's spelling, and covers every format.
	NotALog         SkipReason = "not-a-copilot-session"
	UnsafeSessionID SkipReason = "unsafe-session-id"
	NoTurns         SkipReason = "no-conversational-turns"
	NoAnchors       SkipReason = "no-anchors"
	Excluded        SkipReason = "excluded"
	OtherProject    SkipReason = "other-project"
	OutsideWindow   SkipReason = "outside-window"
	Forgotten       SkipReason = "forgotten"
	// HasLog is for the captures of a session whose log decides instead.
	HasLog      SkipReason = "has-log"
	SubagentLog SkipReason = "subagent-log"
	HeadlessRun SkipReason = "headless-run"
	// CopiedSession is for a fork that has no turn of its own.
	CopiedSession SkipReason = "copied-session"
)

// Warning is a fault that cost only itself. Line is 0 for a whole file.
type Warning struct {
	Source  string `json:"source"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}
