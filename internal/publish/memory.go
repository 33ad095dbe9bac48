package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// memory plans a context-kit record for each repository rule, in the folder at
// an absolute path. A record is never rewritten: a new wording is a new record,
// and the old one is deleted and reported to context-kit.
func (p *publisher) memory(dir string) (*Plan, error) {
	dir, err := resolveFolder(dir)
	if err != nil {
		return nil, err
	}
	plan := newPlan(Memory, dir)
	place, err := p.place(plan)
	if err != nil {
		return nil, err
	}
	old, err := p.records(plan, place)
	if err != nil {
		return nil, err
	}
	chosen, err := p.choose(plan, func(*rules.Rule) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, r := range chosen {
		if err := p.planRecord(plan, place, r, old); err != nil {
			return nil, err
		}
	}
	for _, r := range old {
		if !slices.ContainsFunc(plan.held, func(kept store.PublishedRule) bool { return kept.File == r.File }) {
			plan.remove(r.stored)
			plan.Commands = append(plan.Commands, p.recordState(plan, r))
		}
	}
	return plan, nil
}

// records returns this store's records in the plan's folder. It adds those that
// were last published there and are gone, since context-kit keeps its own copies.
func (p *publisher) records(plan *Plan, place store.Publication) ([]record, error) {
	entries, err := os.ReadDir(plan.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var records []record
	for _, entry := range entries {
		if !recordName().MatchString(entry.Name()) {
			continue
		}
		f, err := readFile(filepath.Join(plan.Path, entry.Name()))
		if err != nil {
			return nil, err
		}
		if !entry.Type().IsRegular() {
			f = file{path: filepath.Join(plan.Path, entry.Name())} // sluice writes no links
		}
		switch r, err := parseRecord(entry.Name(), f); {
		case !p.decided(r.ID):
			plan.warnf("%s is left alone: this store never decided on its rule", f.path)
		case err != nil:
			return nil, err
		default:
			records = append(records, r)
		}
	}
	for _, last := range p.standing(place) {
		for _, gone := range last.Rules {
			if recordName().MatchString(gone.File) && !slices.ContainsFunc(records, func(r record) bool { return r.File == gone.File }) {
				records = append(records, record{PublishedRule: gone})
			}
		}
	}
	return records, nil
}

// planRecord keeps the record that already says what a rule says, or plans a new one.
func (p *publisher) planRecord(plan *Plan, place store.Publication, r approved, old []record) error {
	for _, kept := range old {
		if slices.Contains(r.Members, kept.ID) && kept.Scope == r.Scope && kept.primary() == sentence(r.Rule) {
			plan.hold(store.PublishedRule{ID: r.ID, File: kept.File, Scope: r.Scope})
			// The run that wrote the record recorded nothing if it could not print the command.
			if !holds(p.standing(place), kept.File) {
				plan.Commands = append(plan.Commands, captureCommand(kept.stored, r))
			}
			return nil
		}
	}
	body, err := p.recordBody(plan, r)
	if body == "" || err != nil {
		return err
	}
	name, text := nameRecord(r.ID, body)
	// A rule can come back with no new decision, as when a secret rule is dropped.
	for n := 2; holds(p.history(place), name) && !holds(p.standing(place), name); n++ {
		name, text = nameRecord(r.ID, fmt.Sprintf("%s- Edition %d: an earlier one was revoked.\n", body, n))
	}
	f, err := readFile(filepath.Join(plan.Path, name))
	if err != nil {
		return err
	}
	plan.write(f, text)
	plan.hold(store.PublishedRule{ID: r.ID, File: name, Scope: r.Scope})
	plan.Commands = append(plan.Commands, captureCommand(f, r))
	return nil
}

func captureCommand(f file, r approved) []string {
	return []string{"capture", f.path, "--project", r.Scope}
}

func holds(publications []store.Publication, file string) bool {
	return slices.ContainsFunc(publications, func(p store.Publication) bool {
		return slices.ContainsFunc(p.Rules, func(r store.PublishedRule) bool { return r.File == file })
	})
}

// recordState is the command that takes a record out of context-kit's recall.
func (p *publisher) recordState(plan *Plan, old record) []string {
	r, _ := p.rule(old.ID)
	freshness, reason := "revoked", "no longer published by sluice"
	switch i := slices.IndexFunc(plan.held, func(kept store.PublishedRule) bool { return slices.Contains(r.Members, kept.ID) }); {
	case i >= 0:
		freshness, reason = "superseded", "replaced by "+record{PublishedRule: plan.held[i]}.id()
	case r.Status == rules.Superseded:
		freshness, reason = "superseded", "superseded in sluice"
	case r.Status != rules.Approved && r.Status != "":
		reason = string(r.Status) + " in sluice"
	}
	return []string{"record-state", old.id(), "--freshness", freshness, "--reason", reason, "--project", old.Scope}
}
