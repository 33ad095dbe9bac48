package propose

import (
	"slices"
	"strconv"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// stored is the store as the run found it, with its files arranged by session.
type stored struct {
	*workspace.Snapshot
	forgotten workspace.Forgotten
	bySession map[string]storedSession
}

// storedSession is a session's current files. Planning adds those that the run will write.
type storedSession struct {
	candidates   []*store.Candidate
	observations []*store.ObservationFile
	withdrawals  []*store.Withdrawal
	// appended counts the files that nothing replaces: candidates and overflow.
	appended int
}

func newStored(snapshot *workspace.Snapshot) *stored {
	files := snapshot.Files()
	x := &stored{snapshot, snapshot.Forgotten(), make(map[string]storedSession, len(files.Candidates))}
	for i := range files.Candidates {
		f := &files.Candidates[i]
		x.update(f.SessionID, func(s *storedSession) { s.candidates, s.appended = append(s.candidates, f), s.appended+1 })
	}
	for i := range files.Overflow {
		x.update(files.Overflow[i].SessionID, func(s *storedSession) { s.appended++ })
	}
	for i := range files.Observations {
		if f := &files.Observations[i]; !snapshot.Replaced(f.Name) {
			x.update(f.SessionID, func(s *storedSession) { s.observations = append(s.observations, f) })
		}
	}
	for i := range files.Withdrawals {
		if f := &files.Withdrawals[i]; !snapshot.Replaced(f.Name) {
			x.update(f.SessionID, func(s *storedSession) { s.withdrawals = append(s.withdrawals, f) })
		}
	}
	return x
}

func (x *stored) update(sessionID string, change func(*storedSession)) {
	s := x.bySession[sessionID]
	change(&s)
	x.bySession[sessionID] = s
}

func (x *stored) hasAgent(name string) bool {
	return slices.ContainsFunc(x.Files().Candidates, func(c store.Candidate) bool { return c.Agent == name })
}

// add notes the files that a job will write.
func (x *stored) add(sessionID string, j *job) {
	x.update(sessionID, func(s *storedSession) {
		s.appended += len(j.candidates) + len(j.overflow)
		for _, file := range j.observations {
			s.observations = append(slices.DeleteFunc(s.observations, func(old *store.ObservationFile) bool {
				return slices.Contains(file.Replaces, old.Name)
			}), file)
		}
		if j.withdrawal != nil {
			s.withdrawals = []*store.Withdrawal{j.withdrawal}
		}
	})
}

// revision changes with a session's current files.
func (x *stored) revision(sessionID string) string {
	s := x.bySession[sessionID]
	names := []string{strconv.Itoa(s.appended)}
	for _, file := range s.observations {
		names = append(names, file.Name)
	}
	for _, file := range s.withdrawals {
		names = append(names, file.Name)
	}
	slices.Sort(names)
	return hashID(names...)
}
