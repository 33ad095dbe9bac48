package syncrepo

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// editor changes a store whose lock is held, in one person's name.
type editor struct {
	ws *workspace.Workspace
	tx *workspace.Tx
	by string
}

// Forgotten says what forgetting one session did.
type Forgotten struct {
	SessionID string `json:"session_id"`
	// Already says that the session had a tombstone before.
	Already bool `json:"already_forgotten"`
	// Files and Captures count the store files and the raw captures that were deleted.
	Files    int `json:"files"`
	Captures int `json:"captures"`
	// Copies are other sessions whose files hold some of the same turns, as a fork's do.
	Copies []string `json:"copies"`
	// Approved are the approved rules that cite the session. They keep their wording.
	Approved []string `json:"approved_rules"`
	// QuotedIn are the person's own files that repeat its words and that git would share.
	QuotedIn []string `json:"quoted_in"`
}

// Forget records a tombstone for each session and then deletes its files, so a
// run that dies in between can be repeated. Forgetting twice changes nothing.
func Forget(ctx context.Context, ws *workspace.Workspace, by string, sessions []string) (done []Forgotten, err error) {
	err = ws.Update(ctx, func(tx *workspace.Tx) error {
		snapshot, err := tx.Read()
		if err != nil {
			return err
		}
		e := editor{ws, tx, by}
		if done, err = e.forget(snapshot, findSessionFiles(ws.Store), sessions); err != nil {
			return err
		}
		after, err := tx.Read()
		if err != nil {
			return err
		}
		return cmp.Or(e.pruneQueueFiles(after), e.findQuotes(ctx, snapshot, done))
	})
	return done, err
}

// removeForgotten deletes what this machine stored of sessions that another had forgotten.
func (e editor) removeForgotten(snapshot *workspace.Snapshot) ([]Forgotten, error) {
	if len(snapshot.Tombstones) == 0 {
		return nil, nil
	}
	files := findSessionFiles(e.ws.Store)
	sessions := slices.Sorted(maps.Keys(snapshot.Forgotten().Sessions))
	return e.forget(snapshot, files, slices.DeleteFunc(sessions, func(id string) bool { return len(files[id]) == 0 }))
}

func (e editor) forget(snapshot *workspace.Snapshot, files sessionFiles, sessions []string) ([]Forgotten, error) {
	if len(sessions) == 0 {
		return nil, nil
	}
	others, set := otherTurns(snapshot, sessions), snapshot.Rules()
	if err := e.ws.DropCaches(); err != nil {
		return nil, err
	}
	var done []Forgotten
	for _, id := range sessions {
		t := e.tombstone(id, files[id], others)
		f := Forgotten{SessionID: id, Copies: others.holding(t.Turns), Approved: []string{}, QuotedIn: []string{}}
		for _, r := range set {
			for _, o := range r.Evidence {
				if o.SessionID != id {
					continue
				}
				// Evidence that is derived from a turn is in no file.
				t.Observations = append(t.Observations, o.ID)
				if r.Status == rules.Approved && !slices.Contains(f.Approved, r.ID) {
					f.Approved = append(f.Approved, r.ID)
				}
			}
		}
		t, f.Already = unrecorded(t, snapshot.Tombstones)
		if !f.Already || len(t.Turns)+len(t.Observations) > 0 {
			if err := e.tx.Bury(t); err != nil {
				return done, err
			}
		}
		err := e.remove(files[id], &f)
		if done = append(done, f); err != nil {
			return done, err
		}
	}
	return done, nil
}

// tombstone gathers the ids in a session's files. A fork's observations also
// cite the turns that it copied, and those stay with the session that said them.
func (e editor) tombstone(id string, names []string, others turnIndex) store.Tombstone {
	t := store.Tombstone{SessionID: id, By: e.by, At: e.ws.Now()}
	for _, name := range names {
		if _, own := store.SessionOf(name); !own {
			continue
		}
		c, _ := readFile(e.ws.Store, name)
		in, _ := store.Inspect(name, c.data)
		if !strings.HasPrefix(name, store.CandidatesDir+"/") {
			in.Turns = slices.DeleteFunc(in.Turns, func(turn string) bool { return others.said[turn] })
		}
		t.Turns, t.Observations = append(t.Turns, in.Turns...), append(t.Observations, in.Observations...)
	}
	return t
}

// unrecorded reduces a tombstone to the ids that the session's earlier ones
// lack, and reports whether there are earlier ones.
func unrecorded(t store.Tombstone, earlier []store.Tombstone) (_ store.Tombstone, buried bool) {
	turns, observations := setOf(t.Turns), setOf(t.Observations)
	for _, e := range earlier {
		if e.SessionID != t.SessionID {
			continue
		}
		buried = true
		for _, id := range e.Turns {
			delete(turns, id)
		}
		for _, id := range e.Observations {
			delete(observations, id)
		}
	}
	t.Turns, t.Observations = slices.Sorted(maps.Keys(turns)), slices.Sorted(maps.Keys(observations))
	return t, buried
}

// setOf leaves out the zero value.
func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	delete(set, *new(T))
	return set
}

func (e editor) remove(names []string, f *Forgotten) error {
	for _, name := range names {
		_, own := store.SessionOf(name)
		err := e.tx.Remove(name)
		switch {
		case err != nil && !own:
			return fmt.Errorf("cannot remove the capture %s", ingest.CaptureLabel(e.ws.Store.Path(name)))
		case err != nil:
			return err
		case own:
			f.Files++
			// The folder is named after the repository. It stays unless it is empty.
			_ = os.Remove(e.ws.Store.Path(path.Dir(name)))
		default:
			f.Captures++
		}
	}
	return nil
}

// turnIndex knows the turns in the files of the sessions that are kept.
type turnIndex struct {
	// said holds the turns of their candidates.
	said     map[string]bool
	sessions map[string][]string
}

func otherTurns(snapshot *workspace.Snapshot, except []string) turnIndex {
	h, gone := turnIndex{map[string]bool{}, map[string][]string{}}, setOf(except)
	for _, c := range snapshot.Files().Candidates {
		for _, t := range c.Turns {
			if !gone[c.SessionID] {
				h.said[t.ID], h.sessions[t.ID] = true, append(h.sessions[t.ID], c.SessionID)
			}
		}
	}
	for session, o := range storedObservations(snapshot) {
		if !gone[session] {
			h.sessions[o.TurnID] = append(h.sessions[o.TurnID], session)
		}
	}
	return h
}

func (h turnIndex) holding(turns []string) []string {
	sessions := []string{}
	for _, id := range turns {
		sessions = append(sessions, h.sessions[id]...)
	}
	slices.Sort(sessions)
	return slices.Compact(sessions)
}
