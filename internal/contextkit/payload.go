package contextkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/sluice/sluice/internal/workspace"
)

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
