package syncrepo

import (
	"cmp"
	"context"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Outcome says how far a sync got.
type Outcome string

// The outcomes. With all but Stopped and Failed, this machine's changes are committed.
const (
	Synced Outcome = "synced"
	// Stopped means that the check found something that must not be pushed.
	Stopped  Outcome = "stopped"
	NoRemote Outcome = "no-remote"
	Offline  Outcome = "offline"
	Conflict Outcome = "conflict"
	// Rewritten means that the remote has dropped commits which this clone still has.
	Rewritten Outcome = "rewritten"
	Rejected  Outcome = "rejected"
	// Failed comes with an error. It is also the outcome while a sync is under way.
	Failed Outcome = "failed"
)

// Result says what a sync did.
type Result struct {
	Outcome Outcome `json:"outcome"`
	// Detail is git's reason for Offline and Rejected.
	Detail string `json:"detail,omitempty"`
	// Remote is the remote's name, never its URL. Branch is the branch there.
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	// Committed counts files; Pulled and Pushed count commits.
	Committed int `json:"committed"`
	Pulled    int `json:"pulled"`
	Pushed    int `json:"pushed"`
	// Problems stopped the sync. Warnings did not, but fail the check.
	Problems []Problem `json:"problems"`
	Warnings []Problem `json:"warnings"`
	// Conflicts are the files that both sides changed.
	Conflicts []string `json:"conflicts"`
	// Replaced are the unedited files of `sluice init` that were replaced by the remote's.
	Replaced []string `json:"replaced"`
	// Forgotten are the sessions whose files were deleted, since the ledger has their tombstone.
	Forgotten []string `json:"forgotten"`
	// Exposed are the sessions in which a value was masked after the remote had it.
	Exposed []string `json:"exposed"`
	// Ignored are the store's folders of which the repository's ignore rules keep a file out.
	Ignored []string `json:"ignored"`
	// LeftOut are the queue files that were not committed.
	LeftOut []string `json:"left_out"`

	// Recovered says that the rebase of a killed run was undone first.
	Recovered bool `json:"-"`
	// Base is the commit that the unpushed ones start from, or with Rewritten the
	// last that the remote dropped. It is empty if they are the first.
	Base string `json:"-"`
	// NoBranch says, with Rewritten, that the remote lacks the branch altogether.
	NoBranch bool `json:"-"`
}

// SyncOptions are the choices of one sync.
type SyncOptions struct {
	// By names the person, for a tombstone.
	By string
	// Attended lets git prompt for a password.
	Attended bool
	// NewRemote allows a push to a remote that has lost the branch. It sends the
	// present files as one commit.
	NewRemote bool
}

// syncer is one run of Sync.
type syncer struct {
	editor
	SyncOptions
	repo    *repository
	checker *checker
	result  Result
	// report is the latest check of the work tree.
	report Report
	// snapshot is the store as last read.
	snapshot *workspace.Snapshot
}

// Sync checks the store, commits it, rebases on the remote and pushes. It never
// forces. With an error, the result has an outcome only if the sync had begun to change things.
func Sync(ctx context.Context, ws *workspace.Workspace, opts SyncOptions) (Result, error) {
	if err := cmp.Or(RequireGit(), RequireRepository(ws.Store)); err != nil {
		return Result{}, err
	}
	s := syncer{SyncOptions: opts, checker: newChecker(ws.Scanner), result: Result{
		Problems: []Problem{}, Warnings: []Problem{}, Conflicts: []string{}, Replaced: []string{}, Forgotten: []string{},
		Exposed: []string{}, Ignored: []string{}, LeftOut: []string{},
	}}
	err := ws.Update(ctx, func(tx *workspace.Tx) (err error) {
		s.editor = editor{ws, tx, opts.By}
		if s.repo, s.result.Recovered, err = openRepository(ctx, ws.Store, opts.Attended); err != nil {
			return err
		}
		defer func() { s.result.Remote, s.result.Branch = s.repo.remote, s.repo.target }()
		// Another sync may have pulled secret rules while this one waited for the lock.
		if err := s.reloadSecretRules(); err != nil {
			return err
		}
		return s.run(ctx)
	})
	return s.result, err
}

func (s *syncer) run(ctx context.Context) error {
	// Fetching comes first, since only the remote knows which commits are unpushed.
	var unreachable error
	if s.repo.remote != "" {
		if err := s.repo.recordFetched(ctx); err != nil {
			return err
		}
		unreachable = s.repo.fetch(ctx)
	}
	if err := s.repo.removePartialFiles(ctx, s.editor); err != nil {
		return err
	}
	if err := s.checkLocal(ctx); err != nil || s.result.Outcome == Stopped {
		return err
	}
	s.result.Outcome = Failed
	if err := s.commit(ctx, true); err != nil {
		return err
	}
	s.recordPassed(ctx)
	var err error
	if s.result.Ignored, err = s.repo.ignoredDirs(ctx); err != nil {
		return err
	}
	switch {
	case s.repo.remote == "":
		return s.end(NoRemote, nil)
	case unreachable != nil:
		return s.end(Offline, unreachable)
	}
	return s.exchange(ctx)
}

func (s *syncer) end(outcome Outcome, cause error) error {
	if s.result.Outcome = outcome; cause != nil {
		s.result.Detail = s.checker.mask(cause.Error())
	}
	return nil
}

func (s *syncer) check(ctx context.Context) (err error) {
	s.report, err = s.checker.check(ctx, s.ws, s.lastPassed(ctx))
	s.snapshot = s.report.snapshot
	return err
}

// checkLocal runs the check on the work tree and on the unpushed commits.
func (s *syncer) checkLocal(ctx context.Context) error {
	if err := s.check(ctx); err != nil {
		return err
	}
	out, err := s.repo.outgoing(ctx)
	if err != nil {
		return err
	}
	var local localChanges
	if len(s.report.Problems) > 0 {
		if local, err = s.repo.localChanges(ctx, out); err != nil {
			return err
		}
	}
	for _, p := range s.report.Problems {
		if local.stops(p) {
			s.result.Outcome, s.result.Problems = Stopped, append(s.result.Problems, p)
		} else {
			s.result.Warnings = append(s.result.Warnings, p)
		}
	}
	if s.repo.remote != "" && s.repo.dropped(ctx) != "" {
		return nil // nothing will be pushed, and those commits are not this machine's to mend
	}
	if holds, err := s.holdsRemoved(ctx, out); err != nil || holds {
		return err // they are checked once they are squashed
	}
	return s.checkCommits(ctx, out)
}

func (s *syncer) checkCommits(ctx context.Context, out outgoing) error {
	problems, err := s.checker.checkOutgoing(ctx, s.repo.git, out)
	if len(problems) > 0 {
		s.result.Outcome, s.result.Problems = Stopped, append(s.result.Problems, problems...)
		if len(out.bases) > 0 {
			s.result.Base = out.bases[0]
		}
	}
	return err
}

// commit removes what was forgotten or masked on any machine, and commits. The
// person's new files are committed only if they have just been checked: after a
// rebase, new ignore rules may have brought files into view.
func (s *syncer) commit(ctx context.Context, checked bool) error {
	if err := s.applyRemovals(ctx); err != nil {
		return err
	}
	if checked && len(s.report.names)+len(s.result.Forgotten) == 0 && !s.report.staged {
		return nil
	}
	if err := s.stage(ctx, checked); err != nil {
		return err
	}
	files, err := s.repo.commitStaged(ctx)
	s.result.Committed += files
	return err
}

// applyRemovals takes forgotten sessions and masked values out of this machine's files and caches.
func (s *syncer) applyRemovals(ctx context.Context) error {
	passed, changed := s.lastPassed(ctx), s.report.names
	if s.result.Pulled > 0 {
		var err error
		if changed, _, err = committable(ctx, s.ws.Store, passed); err != nil {
			return err
		}
		if s.snapshot, err = s.tx.Read(); err != nil {
			return err
		}
	}
	forgotten, err := s.removeForgotten(s.snapshot)
	for _, f := range forgotten {
		s.result.Forgotten = append(s.result.Forgotten, s.checker.mask(f.SessionID))
	}
	if err = cmp.Or(err, s.pruneQueueFiles(s.snapshot)); err != nil {
		return err
	}
	// Git may have deleted the files, in this run or before it.
	removed := len(forgotten) > 0 || passed == "" && len(s.snapshot.Tombstones) > 0
	sessions := map[string]bool{}
	for _, name := range changed {
		if id, own := store.SessionOf(name); own {
			sessions[id], removed = true, removed || !exists(s.ws.Store.Path(name))
		}
	}
	for id := range sessions {
		masked, err := s.remask(s.snapshot, id)
		if removed = removed || masked; err != nil {
			return err
		}
	}
	if !removed {
		return nil
	}
	if err := s.ws.DropCaches(); err != nil {
		return err
	}
	s.snapshot, err = s.tx.Read()
	return err
}
