package observe

import (
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

// Session is one session's redacted material, each list in the order of the log.
type Session struct {
	ID    string
	Agent string
	// Verified is false for captures, which do not say who wrote a prompt.
	Verified bool
	// Turns are the person's whole turns. Replies are never passed in.
	Turns    []Turn
	Commands []Command
	// Edited lists the files that the top-level agent changed.
	Edited []string
}

// Turn is something that the person said.
type Turn struct {
	ID     string
	Text   string
	Time   time.Time
	Anchor anchor.Anchor
}

// Command is a shell command line that the top-level agent or the person ran.
type Command struct {
	// ID is the same in every copy of the command, as a turn's is.
	ID     string
	Text   string
	Time   time.Time
	Anchor anchor.Anchor
}
