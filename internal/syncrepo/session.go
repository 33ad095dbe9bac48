package syncrepo

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// sessionOf returns the session that a store file or a raw capture belongs to, or "".
func sessionOf(name string, data []byte) string {
	if id, ok := store.SessionOf(name); ok {
		return id
	}
	id, _ := captureSession(data)
	return id
}

// captureSession reports whether a file is a raw capture, and of which session.
// It matches lines rather than parse them, so that a damaged capture is found too.
func captureSession(data []byte) (id string, isCapture bool) {
	r := ingest.NewReader(bytes.NewReader(head(data)))
	for range r.Events() {
		break // the first shows the format
	}
	if r.Format() != ingest.Capture {
		return "", false
	}
	fields := map[string]string{}
	for _, m := range captureField().FindAllStringSubmatch(decodeBOM(head(data)), 2) {
		fields[m[1]] = m[2]
	}
	day, _, _ := strings.Cut(fields["timestamp"], "T")
	if id = store.CaptureSession(fields["sessionId"], day); !store.SafeSessionID(id) {
		return "", true
	}
	return id, true
}

var captureField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\r\n])(sessionId|timestamp)[ \t]*:[ \t]*["']?([^\s"']*)`)
})

// sessionFiles maps each session to its files of every kind and the raw
// captures of it that lie in the store, whether git sees them or not.
type sessionFiles map[string][]string

func findSessionFiles(s store.Store) sessionFiles {
	files := sessionFiles{}
	for _, name := range walk(s) {
		id, own := store.SessionOf(name)
		if !own {
			id = sessionOf(name, readHead(s.Path(name)))
		}
		if id != "" {
			files[id] = append(files[id], name)
		}
	}
	return files
}

func readHead(path string) []byte {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	return readContent(file, min(info.Size(), headSize)).data
}

// StoredSessions lists the sessions that have a file in the store.
func StoredSessions(s store.Store) []string { return slices.Sorted(maps.Keys(findSessionFiles(s))) }

// minPrefix is the shortest start of an id that selects a session, as in git.
const minPrefix = 4

// FindSession turns what a person typed into a session's id: a stored session's
// id or the start of one, or the whole id of a session that is not stored.
func FindSession(snapshot *workspace.Snapshot, stored []string, typed string) (string, error) {
	if typed = strings.TrimSpace(typed); !store.SafeSessionID(typed) {
		return "", fmt.Errorf("%q is not a session id", typed)
	}
	id, err := snapshot.FindSession(typed, stored...)
	switch uuid := regexp.MustCompile(`(?i)^[0-9a-f]{4,8}(-[0-9a-f-]*)?$`).MatchString(typed); {
	case err == nil && id != typed && len(typed) < minPrefix:
		return "", fmt.Errorf("%q is too short to stand for %s; give at least %d characters", typed, id, minPrefix)
	case !errors.Is(err, workspace.ErrUnknownSession):
		return id, err
	case !uuid:
		return typed, nil
	case len(typed) < len("00000000-0000-0000-0000-000000000000"):
		return "", err // a tombstone for a part of an id would stop nothing
	}
	return strings.ToLower(typed), nil
}
