package syncrepo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// maxAttempts limits the retries when another machine pushes first.
const maxAttempts = 8

// exchange rebases and pushes until a push lands, or something needs a person.
func (s *syncer) exchange(ctx context.Context) error {
	for attempt := 1; ; attempt++ {
		if err := s.repo.adoptBranch(ctx); err != nil {
			return err
		}
		upstream := s.repo.upstream(ctx)
		if err := s.pull(ctx, upstream); err != nil || s.result.Outcome != Failed {
			return err
		}
		head, err := s.prepare(ctx)
		if err != nil || s.result.Outcome == Stopped {
			return err
		}
		pushed, err := s.repo.ahead(ctx, head, upstream)
		if err != nil {
			return err
		}
		var refused error
		if pushed > 0 {
			refused = s.repo.push(ctx, head)
		}
		if refused == nil {
			s.result.Pushed = pushed
			return s.finish(ctx, head)
		}

		// Jitter keeps machines that started together from colliding again.
		time.Sleep(rand.N(time.Duration(attempt) * 100 * time.Millisecond))
		if err := s.repo.fetch(ctx); err != nil {
			return s.end(Offline, err)
		}
		lostRace := s.repo.upstream(ctx) != upstream || strings.Contains(refused.Error(), "cannot lock ref")
		switch {
		case !lostRace:
			return s.end(Rejected, refused)
		case attempt == maxAttempts:
			return s.end(Rejected, fmt.Errorf("another push came first, %d times in a row", maxAttempts))
		}
	}
}

// pull rebases on the remote's tip. It sets an outcome if that cannot be done.
func (s *syncer) pull(ctx context.Context, upstream string) error {
	switch dropped := s.repo.dropped(ctx); {
	case dropped != "" && upstream == "" && s.NewRemote:
		out, err := s.repo.outgoing(ctx)
		if err != nil {
			return err
		}
		return s.repo.squash(ctx, out)
	case dropped != "":
		s.result.Base, s.result.NoBranch = dropped, upstream == ""
		return s.end(Rewritten, nil)
	case upstream == "":
		return nil
	}
	if err := s.repo.recordShared(upstream); err != nil {
		return err
	}
	behind, err := s.repo.ahead(ctx, upstream, s.repo.commit(ctx, "HEAD"))
	if err != nil || behind == 0 {
		return err
	}
	defer keepPrivate(s.ws.Store)
	done, err := s.repo.rebase(ctx, upstream)
	for _, name := range done.conflicts {
		s.result.Outcome, s.result.Conflicts = Conflict, append(s.result.Conflicts, s.checker.printable(name))
	}
	if err == nil && len(done.conflicts) == 0 {
		s.result.Pulled += behind
		s.result.Replaced = append(s.result.Replaced, done.replaced...)
		err = s.reloadSecretRules()
	}
	return err
}

// reloadSecretRules applies the secret rules that were pulled. The check reports a mistake in the settings.
func (s *syncer) reloadSecretRules() error {
	if err := s.ws.Reload(); err != nil && !errors.As(err, new(workspace.SettingsError)) {
		return err
	}
	if s.ws.Scanner.Fingerprint() != s.checker.scanner.Fingerprint() {
		s.checker = newChecker(s.ws.Scanner)
	}
	return nil
}

// prepare applies the tombstones that were pulled and returns the commit to push. It
// scans the commits as they now are, since a hook, a merge or a file that was
// written a moment ago may have changed them after the check.
func (s *syncer) prepare(ctx context.Context) (head string, err error) {
	if s.result.Pulled > 0 {
		if err := s.commit(ctx, false); err != nil {
			return "", err
		}
		if problems := s.checker.unmaskedDecisions(s.ws.Store, s.snapshot); len(problems) > 0 {
			s.result.Outcome, s.result.Problems = Stopped, problems
			return "", nil
		}
	}
	out, err := s.repo.outgoing(ctx)
	if err != nil {
		return "", err
	}
	holds, err := s.holdsRemoved(ctx, out)
	if err == nil && holds {
		if err = s.repo.squash(ctx, out); err == nil {
			out, err = s.repo.outgoing(ctx)
		}
	}
	if err != nil {
		return "", err
	}
	if len(out.commits) == 0 {
		return s.repo.commit(ctx, "HEAD"), nil
	}
	s.result.Exposed = s.result.Exposed[:0]
	for _, id := range exposedSessions(s.ws.Store, s.snapshot, out) {
		s.result.Exposed = append(s.result.Exposed, s.checker.mask(id))
	}
	return out.commits[0], s.checkCommits(ctx, out)
}

// finish reports what is wrong with the store as it now is, such as a dispute
// that the other machine's decisions brought.
func (s *syncer) finish(ctx context.Context, head string) error {
	s.result.Outcome = Synced
	var err error
	if head != "" {
		err = errors.Join(s.repo.recordShared(head), s.repo.track(ctx))
	}
	if s.result.Pulled == 0 {
		return err
	}
	checkErr := s.check(ctx)
	if checkErr == nil {
		s.result.Warnings = s.report.Problems
		s.recordPassed(ctx)
	}
	return errors.Join(err, checkErr)
}

// keepPrivate gives the files that git checked out the mode that sluice writes them with.
func keepPrivate(s store.Store) {
	for _, dir := range store.Dirs() {
		// A file that cannot be changed is no reason to stop a sync.
		_ = filepath.WalkDir(s.Path(dir), func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				if info, err := entry.Info(); err == nil && info.Mode()&0o077 != 0 {
					_ = os.Chmod(path, info.Mode()&^0o077)
				}
			}
			return nil
		})
	}
}
