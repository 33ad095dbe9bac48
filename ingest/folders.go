package ingest

import "github.com/sluice/sluice/internal/agent"

// Folders returns the folders in which a format's files are kept by default,
// whether or not they exist, for a user with that home and environment.
func Folders(format Format, home string, getenv func(string) string) []string {
	switch a, ok := agent.ForFormat(string(format)); {
	case !ok:
		return nil
	case a.Name == string(format):
		return a.LogFolders(home, getenv)
	default:
		return []string{a.Logs.CaptureFolder}
	}
}
