// Package hook does what an agent's hooks ask of sluice: it gives a starting
// session the approved rules, and finds the log of one that is ending.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/store"
)

// Event is what an agent writes to a hook's stdin.
type Event struct {
	SessionID string `json:"session_id"`
	// Dir is the session's working directory.
	Dir string `json:"cwd"`
	// Log is the path of the session's log. Not every agent gives it.
	Log string `json:"transcript_path"`
}

// maxEvent is far above any event that has no prompt or tool output in it.
const maxEvent = 1 << 20

// ReadEvent reads one event. It does not wait for the input to end.
func ReadEvent(r io.Reader) (Event, error) {
	var e Event
	if err := json.NewDecoder(io.LimitReader(r, maxEvent)).Decode(&e); err != nil && !errors.Is(err, io.EOF) {
		return Event{}, errors.New("the hook's input is not a JSON object")
	}
	return e, nil
}

// FindLog returns the path of the session's log, or of the folder that is named after the session.
func (e Event) FindLog(logFolders []string) (string, error) {
	paths := []string{e.Log}
	if store.SafeSessionID(e.SessionID) {
		for _, folder := range logFolders {
			paths = append(paths, filepath.Join(folder, e.SessionID))
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("session %q has no log", e.SessionID)
}

// Output is what a start hook prints. Each agent takes its context from one of the two keys.
type Output struct {
	Context  string          `json:"additionalContext,omitempty"`
	Specific *specificOutput `json:"hookSpecificOutput,omitempty"`
}

type specificOutput struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// NewOutput puts text in the shape that the agent reads.
func NewOutput(a *agent.Agent, text string) Output {
	if text == "" || a.Hooks.Output == agent.TopLevelContext {
		return Output{Context: text}
	}
	return Output{Specific: &specificOutput{"SessionStart", text}}
}
