package ingest

import (
	"cmp"
	"path/filepath"
)

// Folders returns the folders in which a format's files are kept by default,
// whether or not they exist, for a user with that home and environment.
func Folders(format Format, home string, getenv func(string) string) []string {
	root := func(variable, name string) string { return cmp.Or(getenv(variable), filepath.Join(home, name)) }
	switch format {
	case Copilot:
		return []string{filepath.Join(root("COPILOT_HOME", ".copilot"), "session-state")}
	case Capture:
		return []string{captureFolder}
	case Claude:
		return []string{filepath.Join(root("CLAUDE_CONFIG_DIR", ".claude"), "projects")}
	case Codex:
		codex := root("CODEX_HOME", ".codex")
		return []string{filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions")}
	}
	return nil
}
