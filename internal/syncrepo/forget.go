package syncrepo

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// Keeper changes a store whose lock is held, in one person's name.
type Keeper struct {
	Store  store.Store
	Writer *store.Writer
	By     string
	Now    time.Time
	// Build identifies the running program.
	Build string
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
}

// Forget records a tombstone for each session and then deletes its files, so a
// run that dies in between can be repeated. Forgetting twice changes nothing.
func (k Keeper) Forget(contents *store.Contents, sessions []string) ([]Forgotten, error) {
	return k.forget(contents, findSessionFiles(k.Store), sessions)
}

// removeForgotten deletes what this machine stored of sessions that another had forgotten.
func (k Keeper) removeForgotten(contents *store.Contents) ([]Forgotten, error) {
	if len(contents.Tombstones) == 0 {
		return nil, nil
	}
	files := findSessionFiles(k.Store)
	sessions := slices.Sorted(maps.Keys(contents.Forgotten().Sessions))
	return k.forget(contents, files, slices.DeleteFunc(sessions, func(id string) bool { return len(files[id]) == 0 }))
}

func (k Keeper) forget(contents *store.Contents, files sessionFiles, sessions []string) ([]Forgotten, error) {
	if len(sessions) == 0 {
		return nil, nil
	}
	candidates, _, err := k.Store.Candidates()
	if err != nil {
		return nil, err
	}
	others := otherTurns(candidates, contents, sessions)
	approved := slices.DeleteFunc(contents.Rules(k.Now), func(r rules.Rule) bool { return r.Status != rules.Approved })
	var done []Forgotten
	for _, id := range sessions {
		t := k.tombstone(id, files[id], others)
		f := Forgotten{SessionID: id, Copies: others.holding(t.Turns), Approved: citing(approved, id)}
		t, f.Already = unrecorded(t, contents.Tombstones)
		if !f.Already || len(t.Turns)+len(t.Observations) > 0 {
			if err := k.Writer.Bury(t); err != nil {
				return done, err
			}
		}
		err := k.remove(files[id], &f)
		if done = append(done, f); err != nil {
			return done, err
		}
	}
	return done, nil
}

// tombstone gathers the ids in a session's files. A fork's observations also
// cite the turns that it copied, and those stay with the session that said them.
func (k Keeper) tombstone(id string, names []string, others turnIndex) store.Tombstone {
	t := store.Tombstone{SessionID: id, By: k.By, At: k.Now}
	for _, name := range names {
		if _, own := store.SessionOf(name); !own {
			continue
		}
		c, _ := readFile(k.Store, name)
		in, _ := store.Inspect(name, c.data)
		if path.Ext(name) != ".md" {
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

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		if id != "" {
			set[id] = true
		}
	}
	return set
}

func (k Keeper) remove(names []string, f *Forgotten) error {
	for _, name := range names {
		_, own := store.SessionOf(name)
		err := k.Writer.Remove(name)
		switch {
		case err != nil && !own:
			return fmt.Errorf("cannot remove the capture %s", ingest.CaptureLabel(k.Store.Path(name)))
		case err != nil:
			return err
		case own:
			f.Files++
			// The folder is named after the repository. It stays unless it is empty.
			_ = os.Remove(k.Store.Path(path.Dir(name)))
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

func otherTurns(candidates []store.Candidate, contents *store.Contents, except []string) turnIndex {
	h, gone := turnIndex{map[string]bool{}, map[string][]string{}}, setOf(except)
	for _, c := range candidates {
		for _, t := range c.Turns {
			if !gone[c.SessionID] {
				h.said[t.ID], h.sessions[t.ID] = true, append(h.sessions[t.ID], c.SessionID)
			}
		}
	}
	for _, s := range contents.ObservationFiles {
		for _, o := range s.Observations {
			if !gone[s.SessionID] {
				h.sessions[o.TurnID] = append(h.sessions[o.TurnID], s.SessionID)
			}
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

func citing(set rules.Set, session string) []string {
	ids := []string{}
	for _, r := range set {
		for _, o := range r.Evidence {
			if o.SessionID == session {
				ids = append(ids, r.ID)
				break
			}
		}
	}
	return ids
}
