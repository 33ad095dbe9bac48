package propose

import (
	"slices"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// stored is the store as the run found it, with the files that the run revises
// arranged by session. Planning keeps those up to date.
type stored struct {
	*workspace.Snapshot
	forgotten workspace.Forgotten
	// observations holds each session's current observations files.
	observations map[string][]*store.ObservationFile
}

func newStored(snapshot *workspace.Snapshot) *stored {
	x := &stored{Snapshot: snapshot, forgotten: snapshot.Forgotten(), observations: map[string][]*store.ObservationFile{}}
	files := snapshot.Files()
	for i := range files.Observations {
		if f := &files.Observations[i]; !snapshot.Replaced(f.Name) {
			x.observations[f.SessionID] = append(x.observations[f.SessionID], f)
		}
	}
	return x
}

func (x *stored) hasAgent(name string) bool {
	return slices.ContainsFunc(x.Files().Candidates, func(c store.Candidate) bool { return c.Agent == name })
}

// addObservations notes a file that the run will write.
func (x *stored) addObservations(file *store.ObservationFile) {
	current := slices.DeleteFunc(slices.Clone(x.observations[file.SessionID]), func(old *store.ObservationFile) bool {
		return slices.Contains(file.Replaces, old.Name)
	})
	x.observations[file.SessionID] = append(current, file)
}

// revision changes with a session's current files.
func (x *stored) revision(sessionID string) string {
	var names []string
	for _, file := range x.observations[sessionID] {
		names = append(names, file.Name)
	}
	slices.Sort(names)
	return hashID(names...)
}
