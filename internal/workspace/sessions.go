package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/store"
)

// Session is the turns of one session that count, oldest first. It has at least one.
type Session struct {
	ID    string
	Turns []Turn
}

type sessionIndex struct {
	// sessions are oldest first.
	sessions []Session
	byID     map[string]int
}

func (c *content) indexSessions() *sessionIndex {
	x := &sessionIndex{make([]Session, 0, len(c.Candidates)), make(map[string]int, len(c.Candidates))}
	for t := range c.turns().counting {
		at, known := x.byID[t.Candidate.SessionID]
		if !known {
			at = len(x.sessions)
			x.byID[t.Candidate.SessionID] = at
			x.sessions = append(x.sessions, Session{t.Candidate.SessionID, make([]Turn, 0, len(t.Candidate.Turns))})
		}
		x.sessions[at].Turns = append(x.sessions[at].Turns, t)
	}
	for _, s := range x.sessions {
		if s.Turns[0].Candidate != s.Turns[len(s.Turns)-1].Candidate {
			slices.SortStableFunc(s.Turns, func(a, b Turn) int { return a.Time.Compare(b.Time) })
		}
	}
	slices.SortFunc(x.sessions, func(a, b Session) int {
		return cmp.Or(a.Turns[0].Time.Compare(b.Turns[0].Time), strings.Compare(a.ID, b.ID))
	})
	for i, s := range x.sessions {
		x.byID[s.ID] = i
	}
	return x
}

// Sessions returns the sessions, oldest first. Each turn is there once, and none
// that is forgotten, withdrawn, or from a capture of a session that has a log.
func (s *Snapshot) Sessions() []Session { return s.content().sessions().sessions }

// Session returns the one of [Snapshot.Sessions] that has this id.
func (s *Snapshot) Session(id string) (Session, bool) {
	x := s.content().sessions()
	if at, ok := x.byID[id]; ok {
		return x.sessions[at], true
	}
	return Session{}, false
}

// Transcript returns a session with the text of its replies. It reads only that
// session's files, so it is quick on any store. An unknown session has no turns.
func (s *Snapshot) Transcript(id string) Session {
	c := Catalog{Tombstones: s.Tombstones, Files: s.filesBySession(), ws: s.ws}
	session, _, _ := c.Transcript(id) // a bad file is among the snapshot's problems already
	return session
}

// SessionFiles names a session's files of every kind, damaged ones too.
func (s *Snapshot) SessionFiles(id string) []string { return s.filesBySession()[id] }

func (s *Snapshot) groupFiles() map[string][]string {
	files := map[string][]string{}
	for _, folder := range store.Folders() {
		for _, f := range s.listings[folder.Dir].Files {
			if id, ok := store.SessionOf(f.Name); ok {
				files[id] = append(files[id], f.Name)
			}
		}
	}
	return files
}

// SessionIDs lists, sorted, the sessions that have a file in the store.
func (s *Snapshot) SessionIDs() []string { return slices.Sorted(maps.Keys(s.filesBySession())) }

// The errors that FindSession wraps.
var (
	ErrUnknownSession   = errors.New("no stored session has an id that starts with")
	ErrAmbiguousSession = errors.New("more than one session has an id that starts with")
)

// FindSession returns the id of the session that is, or starts with, what a person
// typed, in any letter case. It knows the sessions that have a file, the forgotten
// ones, and any others that the caller names.
func (s *Snapshot) FindSession(typed string, others ...string) (string, error) {
	typed = strings.TrimSpace(typed)
	known := slices.AppendSeq(slices.Concat(s.SessionIDs(), others), maps.Keys(s.Forgotten().Sessions))
	slices.Sort(known)
	found := slices.DeleteFunc(slices.Compact(known), func(id string) bool { return !HasIDPrefix(id, typed) })
	switch {
	case slices.Contains(found, typed):
		return typed, nil
	case len(found) == 1:
		return found[0], nil
	case len(found) == 0:
		return "", fmt.Errorf("%w %q", ErrUnknownSession, typed)
	}
	return "", fmt.Errorf("%w %q: %s", ErrAmbiguousSession, typed, plain.List(found))
}

// HasIDPrefix reports whether prefix is a start of id, in any letter case.
func HasIDPrefix(id, prefix string) bool {
	return prefix != "" && len(prefix) <= len(id) && strings.EqualFold(id[:len(prefix)], prefix)
}
