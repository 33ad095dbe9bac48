package syncrepo

import (
	"context"
	"slices"
)

// reflogAction, with the branch after it, marks sluice's own rebases in the reflog.
// That tells one which a killed run left from one in which a person is resolving conflicts.
const reflogAction = "sluice sync of "

// rebased is the result of a rebase.
type rebased struct {
	// conflicts are the files over which it was abandoned.
	conflicts []string
	// replaced are the files of `sluice init` that were replaced by the remote's.
	replaced []string
}

// rebase puts this machine's commits on top of a commit, or leaves all as it was.
func (r *repository) rebase(ctx context.Context, onto string) (rebased, error) {
	// A rebase is local and brief, and an interrupted one needs recovery.
	ctx = context.WithoutCancel(ctx)
	if r.commit(ctx, "HEAD") == "" {
		return rebased{}, r.do(ctx, "merge", "--quiet", "--ff-only", onto)
	}
	// Store files are so alike that git would take one that was forgotten and one
	// that was added for a rename, and find a conflict where there is none.
	g := r.withEnv("GIT_REFLOG_ACTION="+reflogAction+r.branch).withConfig("merge.directoryRenames=false", "rerere.enabled=false", "rebase.updateRefs=false")
	err := g.do(ctx, "rebase", "--quiet", "--merge", "--no-autostash", "--no-autosquash", "--strategy-option=find-renames=100%", onto)
	var result rebased
	for err != nil {
		unmerged, _ := g.names(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
		result.conflicts = slices.DeleteFunc(slices.Clone(unmerged), func(name string) bool { return r.takeRemote(ctx, name) })
		if len(unmerged) == 0 || len(result.conflicts) > 0 {
			break
		}
		result.replaced = append(result.replaced, unmerged...)
		err = g.do(ctx, "rebase", "--continue")
	}
	if err == nil {
		return result, nil
	}
	aborted := g.do(ctx, "rebase", "--abort") // fails if the rebase never began
	if len(result.conflicts) > 0 {
		return rebased{conflicts: result.conflicts}, aborted
	}
	return rebased{}, err
}

// takeRemote resolves a conflict with the remote's version if this machine only added a file of
// `sluice init` and never edited it, as when two machines each ran init.
func (r *repository) takeRemote(ctx context.Context, name string) bool {
	const base, mine = ":1:", ":3:"
	return r.query(ctx, "rev-parse", "--quiet", "--verify", base+name) == "" &&
		isUnedited(name, r.query(ctx, "cat-file", "blob", mine+name)) &&
		r.do(ctx, "checkout", "--quiet", "--ours", "--", name) == nil && r.do(ctx, "add", "--", name) == nil
}

// squash replaces the unpushed commits with one that has the same files, so that
// a file which one added and another deleted is never pushed.
func (r *repository) squash(ctx context.Context, out outgoing) error {
	args := []string{"commit-tree", "-m", "Sync the store, less what was removed"}
	if r.query(ctx, "config", "--bool", "commit.gpgSign") == "true" {
		args = append(args, "-S")
	}
	for _, base := range out.bases {
		args = append(args, "-p", base)
	}
	squashed, err := r.run(ctx, append(args, out.commits[0]+"^{tree}")...)
	if err != nil {
		return err
	}
	return r.do(ctx, "update-ref", "-m", reflogAction+r.branch, "HEAD", squashed, out.commits[0])
}
