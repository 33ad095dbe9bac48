package contextkit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/workspace"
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
		err = Unbind(h.Dir, id)
	}
	return project, err
}

// Queued reports a hook's payload that was saved.
type Queued struct {
	Status          string `json:"status"`
	Event           string `json:"event"`
	Pending         string `json:"pending"`
	ProviderInvoked bool   `json:"provider_invoked"`
}

// Queue saves a hook's payload for a person to read. It is never searched.
func (p Project) Queue(event string, payload []byte) (Queued, error) {
	payload, err := p.maskPayload(payload)
	if err != nil {
		return Queued{}, err
	}
	path, err := p.stampedPath(pendingFolder, "-"+event+".json")
	if err == nil {
		_, err = writeOnce(path, payload)
	}
	return Queued{Status: "queued-for-review", Event: event, Pending: path}, err
}

// ForgetPayloads deletes the saved payloads of sessions, which may quote them.
func (h Home) ForgetPayloads(sessionIDs []string) error {
	dir := filepath.Join(h.Dir, pendingFolder)
	paths, err := fs.Glob(os.DirFS(dir), "*/*.json")
	for _, path := range paths {
		path = filepath.Join(dir, path)
		payload, failed := os.ReadFile(path)
		if slices.Contains(sessionIDs, sessionOf(payload).id()) {
			failed = os.Remove(path)
		}
		err = errors.Join(err, failed)
	}
	return err
}

// maskPayload returns a JSON object byte for byte, unless it must mask something.
// Strings are scanned decoded, since escapes hide a credential, and then the text
// whole, since a key may be all that marks its value as one.
func (h Home) maskPayload(payload []byte) ([]byte, error) {
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber()
	if decoder.Decode(&object) != nil || object == nil || !json.Valid(payload) {
		return nil, errors.New("the hook payload must be valid JSON, and a JSON object")
	}
	masked, err := workspace.Masked(h.Scanner, object)
	if err == nil && !reflect.DeepEqual(masked, object) {
		payload, err = json.Marshal(masked)
	}
	if err != nil {
		return nil, err
	}
	texts, _, err := h.Scanner.Redact(string(payload))
	if err != nil {
		return nil, err
	}
	return []byte(texts[0]), nil
}
