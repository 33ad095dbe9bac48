package syncrepo

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// undoKilledRebase returns to the branch, which a rebase moves only when it ends.
// Files that were written since stay; one that a person edited since stops it.
func (r *repository) undoKilledRebase(ctx context.Context) (bool, error) {
	underWay := exists(filepath.Join(r.gitDir, "rebase-merge"))
	// A rebase that waits for a person has a detached HEAD, so one on a branch was killed.
	branch, attached := strings.CutPrefix(r.query(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
	ours := attached && underWay
	if !attached {
		// Git may have dropped the rebase's state and still failed to return.
		branch, ours = strings.CutPrefix(r.query(ctx, "reflog", "--max-count=1", "--format=%gs", "HEAD", "--"), reflogAction)
		branch, _, _ = strings.Cut(branch, " ")
	}
	if !ours {
		return false, nil
	}
	status, err := r.names(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	if err != nil || slices.ContainsFunc(status, func(entry string) bool { return entry[1] == 'M' }) {
		return false, err
	}
	// Unlike `rebase --abort`, this replaces the store files that a run since has written again.
	if err = r.do(ctx, "checkout", "--quiet", "--force", branch, "--"); err == nil && underWay {
		err = r.do(ctx, "rebase", "--quit")
	}
	return err == nil, err
}

// removePartialFiles deletes what git was checking out when it was killed: an untracked
// file that is only the start of the remote's file of that name.
func (r *repository) removePartialFiles(ctx context.Context, e editor) error {
	upstream := r.upstream(ctx)
	if upstream == "" || upstream == r.commit(ctx, "HEAD") {
		return nil
	}
	untracked, err := r.names(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	theirs, err := r.names(ctx, "ls-tree", "-r", "-z", "--name-only", upstream)
	if err != nil {
		return err
	}
	pulled := setOf(theirs)
	for _, name := range untracked {
		if !pulled[name] {
			continue
		}
		c, _ := readFile(e.ws.Store, name)
		whole := r.query(ctx, "cat-file", "blob", upstream+":"+name)
		if c.err == nil && len(c.data) < len(whole) && strings.HasPrefix(whole, string(c.data)) {
			err = errors.Join(err, e.tx.Remove(name))
		}
	}
	return err
}
