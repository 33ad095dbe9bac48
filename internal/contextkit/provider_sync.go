package contextkit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// The prefixes of the folders that exist only while an index is being built.
const (
	copiesPrefix = ".projection-"
	stagePrefix  = ".store-rebuild-"
)

// Synced reports the rebuilding of a provider's index, or a plan for it.
type Synced struct {
	Status   string `json:"status"`
	Project  string `json:"project"`
	Provider string `json:"provider"`
	IndexPaths
	Active         []string   `json:"active_record_ids"`
	Excluded       []Excluded `json:"excluded_records"`
	ProjectionHash string     `json:"projection_hash"`
	Apply          bool       `json:"apply"`
	Safety         string     `json:"safety,omitempty"`
	*Rebuilt
}

// Excluded is a record that is not indexed, for one of two reasons.
type Excluded struct {
	*Inactive
	*Invalid
}

// Rebuilt is the part of [Synced] that a plan lacks.
type Rebuilt struct {
	Backup         *string  `json:"backup_path"`
	RemovedBackups []string `json:"removed_backups"`
	Receipt        string   `json:"receipt"`
}

// Sync plans a new index of the active records and, with apply, builds it. The
// old index stays in use unless that succeeds, and then becomes the one backup.
func (p Project) Sync(ctx context.Context, apply bool) (Synced, error) {
	if p.Provider == nil {
		return Synced{}, errors.New("sync-provider requires an external provider: pass --provider mempalace or rag")
	}
	rs, err := p.Records()
	if err != nil {
		return Synced{}, err
	}
	from, err := p.projection(rs.Active())
	if err != nil {
		return Synced{}, err
	}
	s := Synced{
		Project: p.Key, Provider: p.Provider.name, IndexPaths: p.indexPaths(),
		Active: []string{}, Excluded: []Excluded{}, ProjectionHash: from.Active, Apply: apply,
	}
	for _, r := range rs.Valid {
		if r.Active() {
			s.Active = append(s.Active, r.ID)
		} else {
			s.Excluded = append(s.Excluded, Excluded{Inactive: &Inactive{r.ID, r.State}})
		}
	}
	for _, bad := range rs.Invalid {
		s.Excluded = append(s.Excluded, Excluded{Invalid: &bad})
	}
	if !apply {
		s.Status, s.Safety = "dry-run", "--apply builds a new index for this project alone, and keeps the old one as a backup"
		return s, nil
	}
	s.Status = "synchronized"
	s.Rebuilt, err = p.rebuild(ctx, rs.Active(), from)
	return s, err
}

func (p Project) rebuild(ctx context.Context, active []Record, from projection) (*Rebuilt, error) {
	if err := makeLocal(filepath.Join(p.Dir, ProvidersFolder)); err != nil {
		return nil, err
	}
	parent := filepath.Dir(p.indexDir())
	unlock, err := p.lock(ctx, filepath.Join(parent, lockName))
	if err != nil {
		return nil, err
	}
	defer unlock()
	// These are this run's folders, and any that a crash left.
	defer func() {
		_, _ = removeAll(parent, copiesPrefix, "")
		_, _ = removeAll(parent, stagePrefix, "")
	}()

	r := p.newReceipt("sync-provider")
	r.ProjectionHash, r.Outcome, r.Detail = &from.Active, "success", fmt.Sprintf("indexed %d active records", len(active))
	stage, backup := filepath.Join(parent, stagePrefix+randomID()), ""
	failure := p.buildIndex(ctx, stage, active, from, &r)
	if failure == nil {
		backup, failure = p.swapIn(stage, &r)
	}
	if backup != "" {
		r.BackupPath = &backup
	}
	if failure != nil {
		r.Outcome, r.Detail = "failed", failure.Error()
	}
	done := &Rebuilt{Backup: r.BackupPath}
	if done.Receipt, err = p.writeReceipt(r); err != nil {
		return nil, errors.Join(failure, err)
	}
	if failure != nil {
		return nil, fmt.Errorf("provider synchronization failed; receipt=%s: %w", done.Receipt, failure)
	}
	done.RemovedBackups, err = removeAll(parent, p.backupPrefix(), backup)
	return done, err
}

// buildIndex has the provider index the records' reviewed text, masked, and notes the call in r.
func (p Project) buildIndex(ctx context.Context, stage string, active []Record, from projection, r *receipt) error {
	copies := filepath.Join(filepath.Dir(stage), copiesPrefix+randomID())
	if err := errors.Join(os.Mkdir(copies, 0o700), os.Mkdir(stage, 0o700)); err != nil {
		return err
	}
	for _, record := range active {
		text := record.reviewed()
		if err := p.Scanner.Mask(&text); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(copies, record.ID+".md"), []byte(text), 0o600); err != nil {
			return err
		}
	}
	program, err := p.executable()
	if err != nil {
		return err
	}
	version, err := p.providerVersion(ctx)
	if err != nil {
		return err
	}
	args := p.Provider.indexArgs(copies, p.Key)
	r.ProviderVersion, r.Argv = version, append([]string{program}, args...)
	if _, err := p.runProvider(ctx, indexTimeout, stage, args...); err != nil {
		return err
	}
	if !isFolder(stage) {
		return fmt.Errorf("%s left no index", p.Provider)
	}
	if _, err := writeOnce(filepath.Join(stage, reviewedOnlyName), nil); err != nil {
		return err
	}
	return writeJSON(filepath.Join(stage, markerName), marker{from, version, p.timestamp()})
}

func (p Project) backupPrefix() string { return p.Provider.folder + "-backup-" }

// swapIn makes stage the index, and returns where the old one is now, if there was one.
func (p Project) swapIn(stage string, r *receipt) (backup string, err error) {
	live := p.indexDir()
	backup = filepath.Join(filepath.Dir(live), p.backupPrefix()+randomID())
	if err := os.Rename(live, backup); errors.Is(err, fs.ErrNotExist) {
		return "", os.Rename(stage, live)
	} else if err != nil {
		return "", err
	}
	if err = os.Rename(stage, live); err == nil {
		return backup, nil
	}
	if os.Rename(backup, live) != nil {
		r.Recovery = "backup-preserved"
		return backup, err
	}
	r.Recovery = "restored-to-live-store"
	return "", err
}

// removeAll removes what has the prefix in dir, but for keep, and returns the paths.
func removeAll(dir, prefix, keep string) ([]string, error) {
	paths, err := list(dir, prefix, "")
	paths = slices.DeleteFunc(append([]string{}, paths...), func(path string) bool { return path == keep })
	for _, path := range paths {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return paths, err
}
