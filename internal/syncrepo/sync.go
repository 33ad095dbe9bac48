package syncrepo

import (
	"cmp"
	"context"
	"errors"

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
	// forgotten holds the sessions that have a tombstone.
	forgotten map[string]bool
}

// Sync checks the store, commits it, rebases on the remote and pushes. It never
// forces. With an error, the result has an outcome only if the sync had begun to change things.
func Sync(ctx context.Context, ws *workspace.Workspace, opts SyncOptions) (Result, error) {
	if err := cmp.Or(RequireGit(), RequireRepository(ws.Store)); err != nil {
		return Result{}, err
	}
	s := syncer{SyncOptions: opts, checker: newChecker(ws.Scanner), result: Result{
		Problems: []Problem{}, Warnings: []Problem{}, Conflicts: []string{}, Replaced: []string{}, Forgotten: []string{},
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
	local, err := s.repo.localChanges(ctx, out)
	if err != nil {
		return err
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

// commit deletes the files of forgotten sessions, and commits that. Other changes
// are committed only if they have just been checked: after a rebase, new ignore
// rules may have brought files into view.
func (s *syncer) commit(ctx context.Context, checked bool) error {
	snapshot, err := s.tx.Read()
	if err != nil {
		return err
	}
	s.forgotten = snapshot.Forgotten().Sessions
	swept, err := s.removeForgotten(snapshot)
	if err != nil || !checked && len(swept) == 0 {
		return err
	}
	for _, f := range swept {
		s.result.Forgotten = append(s.result.Forgotten, s.checker.mask(f.SessionID))
	}
	if checked {
		err = s.repo.do(ctx, "add", "--all")
	} else {
		err = errors.Join(s.repo.do(ctx, "add", "--update"), s.repo.do(ctx, "add", "--", store.LedgerDir))
	}
	if err != nil {
		return err
	}
	files, err := s.repo.commitStaged(ctx)
	s.result.Committed += files
	return err
}
