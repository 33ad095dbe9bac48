package contextkit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/disk"
)

// Few sessions say when they end, so bindings are dropped by age and by number.
// A session that is resumed binds itself again.
const (
	bindingLifetime = 30 * 24 * time.Hour
	maxBindings     = 500
)

// binding says which project an agent's session was started in.
type binding struct {
	SessionID string `json:"session_id"`
	Project   string `json:"project"`
}

func bindingPath(dir, sessionID string) string {
	return filepath.Join(dir, bindingsFolder, hashOf([]byte(sessionID))+".json")
}

// Bind notes in dir, a store or a memory home, which project a session belongs
// to. A session keeps its first project: another is an error. Without a session
// or a project, nothing is bound.
func Bind(dir, sessionID, project string) error {
	if sessionID == "" || project == "" {
		return nil
	}
	if bound := BoundProject(sessionID, dir); bound != "" && bound != project {
		return fmt.Errorf("the session is already bound to %s", bound)
	}
	folder := filepath.Join(dir, bindingsFolder)
	if err := makeLocal(folder); err != nil {
		return err
	}
	data, err := json.Marshal(binding{sessionID, project})
	if err != nil {
		return err
	}
	// Not flushed to disk, which a hook has no time for: no session outlives the machine.
	if err := disk.Replace(bindingPath(dir, sessionID), data, 0o600); err != nil {
		return fmt.Errorf("cannot write in %s: %w", folder, err)
	}
	pruneBindings(folder)
	return nil
}

// unbind ends a session's binding, if it has one.
func unbind(dir, sessionID string) error {
	if err := os.Remove(bindingPath(dir, sessionID)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// BoundProject returns the project that the folders bind a session to, or "" if
// none does or they disagree.
func BoundProject(sessionID string, dirs ...string) string {
	project := ""
	for _, dir := range dirs {
		b, err := readJSON[binding](bindingPath(dir, sessionID))
		switch {
		case err != nil || b.SessionID != sessionID:
		case project != "" && project != b.Project:
			return ""
		default:
			project = b.Project
		}
	}
	return project
}

// pruneBindings ignores errors, since the next session tries again.
func pruneBindings(folder string) {
	type file struct {
		path string
		age  time.Duration
	}
	var files []file
	now := time.Now()
	paths, _ := list(folder, "", ".json")
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			files = append(files, file{path, now.Sub(info.ModTime())})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(a.age, b.age) })
	for i, f := range files {
		if i >= maxBindings || f.age > bindingLifetime {
			_ = os.Remove(f.path)
		}
	}
}
