package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/workspace"
	"github.com/sluice/sluice/redact"
)

func (a *app) env() contextkit.Environment { return a.getenv }

// memoryHome returns the memory in a folder as the user spelled it.
func (a *app) memoryHome(dir string, scanner *redact.Scanner) (contextkit.Home, error) {
	dir, err := a.absolute(dir)
	return contextkit.Home{Dir: resolved(dir), UserHome: a.userHome(), Env: a.env(), Now: a.now, Scanner: scanner}, err
}

// memoryFolder chooses where records are written, for a verb whose --home names
// the store. Unless a variable says, that is whichever of the store and
// context-kit's folder has records, so that all verbs meet in one of them.
func (a *app) memoryFolder(storeDir string) string {
	if dir := a.env().Home(); dir != "" {
		return dir
	}
	usual, err := a.absolute(contextkit.DefaultHome)
	if err != nil || a.userHome() == "" {
		return storeDir
	}
	first, second := usual, storeDir
	if a.home != "" {
		first, second = second, first
	}
	if !contextkit.HasRecords(first) && contextkit.HasRecords(second) {
		return second
	}
	return first
}

// homeRecord is a record, and the memory home that holds it.
type homeRecord struct {
	contextkit.Record
	home contextkit.Home
}

// memoryHomes returns the store and context-kit's folder, since memory may be in either.
func (a *app) memoryHomes(ws *workspace.Workspace) []contextkit.Home {
	var homes []contextkit.Home
	for _, dir := range []string{ws.Dir, cmp.Or(a.env().Home(), contextkit.DefaultHome)} {
		if home, err := a.memoryHome(dir, ws.Scanner); err == nil {
			homes = append(homes, home)
		}
	}
	return slices.CompactFunc(homes, func(a, b contextkit.Home) bool { return a.Dir == b.Dir })
}

// forgetPayloads deletes what `sluice memory hook` saved of the sessions.
func (a *app) forgetPayloads(ws *workspace.Workspace, sessionIDs []string) (err error) {
	for _, home := range a.memoryHomes(ws) {
		err = errors.Join(err, home.ForgetPayloads(sessionIDs))
	}
	return err
}

// memoryRecords returns what choose keeps of every project's records, unmasked.
// It warns of those left out.
func (a *app) memoryRecords(ws *workspace.Workspace, choose func(contextkit.Records) []contextkit.Record) []homeRecord {
	var records []homeRecord
	for _, home := range a.memoryHomes(ws) {
		all, err := home.Records()
		if err != nil {
			a.warnf("the memory records in %s are left out: %v", home.Dir, err)
		}
		for _, bad := range all.Invalid {
			a.warnf("%s is left out: %s", bad.Path, bad.Error)
		}
		for _, r := range choose(all) {
			records = append(records, homeRecord{r, home})
		}
	}
	return records
}

// activeRecords returns a project's active records, or every project's for "".
func (a *app) activeRecords(ws *workspace.Workspace, project string) []homeRecord {
	return slices.DeleteFunc(a.memoryRecords(ws, contextkit.Records.Active), func(r homeRecord) bool {
		return project != "" && !anchor.SameRepository(r.Anchor.Repository, project)
	})
}

func (r homeRecord) searchable() recall.Record {
	return recall.Record{ID: r.ID, Project: r.Anchor.Repository, Text: r.Text(), Time: r.Observed, Anchor: r.Anchor}
}
