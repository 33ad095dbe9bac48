package propose

import (
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
)

// session is what mining made of one session's files. All of it has been
// scanned. The cache keeps the exported fields, none of which holds conversation.
type session struct {
	ID, Agent, Producer string
	Verified            bool
	Start               time.Time
	Source, SourceHash  string
	// Grouped says that other files with the same ID belong with these.
	Grouped bool
	// Silent marks a file that is no log and is left out of the report.
	Silent   bool
	Skip     SkipReason
	Blocked  []Blocked
	Warnings []Warning
	Dropped  dropCounts
	// Times are those of all the turns, in Unix milliseconds.
	Times []int64
	// Folders are those whose checkout, or lack of one, kept a turn out.
	Folders []folder
	// Project is the folder in which the session began.
	Project    string
	Unanchored []Unanchored
	// HasSecrets says that the scanner found a credential in it.
	HasSecrets bool
	Parts      []*part

	files []ingest.File
	// cached says that the files were not opened, so there is no text.
	cached bool
	// volatile says that the result can change in a way that the cache would not notice.
	volatile bool
	// unmined holds a file's reading until the rest of its session is known.
	unmined *reading
	// end is the time of the last turn or command.
	end time.Time
	// kept and rejected hold the ids of the turns and commands that attribution kept
	// and dropped. They are nil for a session that is not in the store.
	kept, rejected map[string]bool
	// imported holds the ids of the turns that the agent copied from another's log.
	imported map[string]bool
}

// folder is a folder that a log names, and a hash of what git said of it.
type folder struct {
	Path, State string
}

// part is a session's turns in one repository.
type part struct {
	Repository string
	Turns      []turnFacts

	// turns matches Turns, unless the session is cached.
	turns        []store.Turn
	observations []observe.Observation
	// overflow holds, by turn, the person's prose that was cut, or the end of a cut reply.
	overflow map[string]string
	// cuts holds the text around each cut, where a value could lie half stored.
	cuts []string
}

// turnFacts is what the report needs of a turn beyond what the store's index has.
type turnFacts struct {
	ID        string
	Truncated bool `json:",omitempty"`
	Masks     int  `json:",omitempty"`
}

// inWindow reports whether the session has a turn between Since and Until.
func (b *batch) inWindow(s *session) bool {
	if b.Since.IsZero() && b.Until.IsZero() || len(s.Times) == 0 {
		return true
	}
	for _, ms := range s.Times {
		if t := time.UnixMilli(ms); !t.Before(b.Since) && (b.Until.IsZero() || t.Before(b.Until)) {
			return true
		}
	}
	return false
}
