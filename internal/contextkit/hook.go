package contextkit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/sluice/sluice/internal/anchor"
)

// The settings that switch hooks on.
const (
	AutoCapture   = "AUTO_CAPTURE"
	RecallOnStart = "RECALL_ON_START"
)

// The events that have a hook.
const (
	SessionStart = "session-start"
	SessionEnd   = "session-end"
)

// HookEvents names every event that has a hook.
var HookEvents = []string{SessionStart, "stop", "precompact", SessionEnd}

const maxPayloadSize = 16 << 20

// ReadPayload reads what an agent gives a hook.
func ReadPayload(r io.Reader) ([]byte, error) {
	payload, err := io.ReadAll(io.LimitReader(r, maxPayloadSize+1))
	if len(payload) > maxPayloadSize {
		return nil, fmt.Errorf("the hook payload exceeds the limit of %d MiB", maxPayloadSize>>20)
	}
	return payload, err
}

// hookSession is what a payload says of its session.
type hookSession struct {
	ID string `json:"session_id"`
	// CopilotID is the id under Copilot CLI's own names for events.
	CopilotID string `json:"sessionId"`
	Folder    string `json:"cwd"`
}

func sessionOf(payload []byte) (s hookSession) {
	_ = json.Unmarshal(payload, &s) // a payload that is not understood names no session
	return s
}

func (s hookSession) id() string { return cmp.Or(s.ID, s.CopilotID) }

// TrackSession binds the session in a hook's payload to its checkout's project
// when it starts, if bind is set, and unbinds it when it ends. It returns the
// session's project, or "".
func (h Home) TrackSession(ctx context.Context, event string, payload []byte, bind bool) (project string, err error) {
	session := sessionOf(payload)
	id := session.id()
	if own := h.Env("COPILOT_AGENT_SESSION_ID"); id == "" || own != "" && session.CopilotID != "" && session.CopilotID != own {
		return "", nil
	}
	if event == SessionStart && bind && filepath.IsAbs(session.Folder) {
		if checkout, _ := anchor.Open(ctx, session.Folder); checkout.HasRemote && anchor.PlainRepository(checkout.Repository) {
			if err := Bind(h.Dir, id, checkout.Repository); err != nil {
				return "", err
			}
		}
	}
	if project = BoundProject(id, h.Dir); event == SessionEnd {
		err = unbind(h.Dir, id)
	}
	return project, err
}
