package contextkit

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/store"
)

// Invalid is a stored record that is left out, and why.
type Invalid struct {
	Path  string `json:"artifact"`
	Error string `json:"error"`
}

// Records are stored records in their present states, in the order of their paths.
type Records struct {
	Valid   []Record
	Invalid []Invalid
}

// Active returns the records that are accepted and current.
func (rs Records) Active() []Record {
	return slices.DeleteFunc(slices.Clone(rs.Valid), func(r Record) bool { return !r.Active() })
}

// Proposed returns the records that wait for a person's decision.
func (rs Records) Proposed() []Record {
	return slices.DeleteFunc(slices.Clone(rs.Valid), func(r Record) bool { return r.Review != Proposed || r.Freshness.final() })
}

// Records reads the records of every project.
func (h Home) Records() (Records, error) {
	folders, err := list(filepath.Join(h.Dir, recordsFolder), "", "")
	if err != nil {
		return Records{}, err
	}
	return h.load(slices.DeleteFunc(folders, func(path string) bool { return !isFolder(path) })...)
}

// Records reads the project's records.
func (p Project) Records() (Records, error) { return p.load(p.path(recordsFolder)) }

func (h Home) load(folders ...string) (Records, error) {
	rs := Records{Invalid: []Invalid{}}
	for _, folder := range folders {
		paths, err := list(folder, "", ".md")
		if err != nil {
			return Records{}, err
		}
		for _, path := range paths {
			if r, _, err := h.loadRecord(path); err != nil {
				rs.Invalid = append(rs.Invalid, Invalid{path, err.Error()})
			} else {
				rs.Valid = append(rs.Valid, r)
			}
		}
	}
	return rs, nil
}

// loadRecord reads a stored record and replays its events, whose paths it returns.
func (h Home) loadRecord(path string) (Record, []string, error) {
	r, err := readRecord(path)
	if err != nil {
		return Record{}, nil, err
	}
	p := Project{Home: h, Name: r.Anchor.Repository, Key: store.ProjectKey(r.Anchor.Repository)}
	if r.Path = p.recordPath(r.ID); r.Path != path {
		return Record{}, nil, fmt.Errorf("its repository or id does not match its place, which is %s", r.Path)
	}
	events, err := p.replay(&r)
	return r, events, err
}

func (p Project) recordPath(id string) string { return p.path(recordsFolder, id+".md") }
