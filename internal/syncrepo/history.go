package syncrepo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/sluice/sluice/internal/disk"
)

// sharedFile, in git's folder, names the last commit that the remote is known to
// have had. Git forgets that when a remote is removed or loses its branch. It is
// not a ref, which would keep removed history from being collected.
const sharedFile = "sluice-shared"

func (r *repository) lastShared(ctx context.Context) string {
	data, _ := os.ReadFile(filepath.Join(r.gitDir, sharedFile))
	if len(data) == 0 {
		return ""
	}
	return r.commit(ctx, string(data))
}

func (r *repository) recordShared(commit string) error {
	return disk.Replace(filepath.Join(r.gitDir, sharedFile), []byte(commit), 0o600)
}

// recordFetched notes what git alone has learned of the remote, through a clone,
// a pull or a push by hand. It must run before a fetch, which may erase that.
func (r *repository) recordFetched(ctx context.Context) error {
	last, tip := r.lastShared(ctx), r.upstream(ctx)
	if last == "" && tip == "" {
		tip = r.query(ctx, "log", "--walk-reflogs", "--grep-reflog=^clone: ", "--max-count=1", "--format=%H", "HEAD", "--")
	}
	if tip == "" || tip == last || last != "" && !r.isAncestor(ctx, last, tip) {
		return nil
	}
	return r.recordShared(tip)
}

// dropped returns the newest commit of HEAD's history that the remote once had
// and no longer has, or "". Someone may have removed it to delete what it holds.
func (r *repository) dropped(ctx context.Context) string {
	ref := r.trackingPrefix() + r.target
	if r.isAncestor(ctx, "HEAD", ref) {
		return ""
	}
	fork := r.query(ctx, "merge-base", "--fork-point", ref, "HEAD")
	if fork != "" && r.isAncestor(ctx, fork, ref) {
		fork = ""
	}
	shared := r.query(ctx, "merge-base", "HEAD", r.lastShared(ctx))
	if shared != "" && r.query(ctx, "for-each-ref", "--count=1", "--contains", shared, r.trackingPrefix()) != "" {
		shared = ""
	}
	return cmp.Or(fork, shared)
}
