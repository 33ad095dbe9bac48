package syncrepo

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/store"
)

// outgoing is what a push would send.
type outgoing struct {
	// commits are newest first. bases are the pushed commits that they build on:
	// none before the first push, and several after a merge.
	commits, bases []string
	changes        []change
}

func (r *repository) outgoing(ctx context.Context) (outgoing, error) {
	var out outgoing
	if r.commit(ctx, "HEAD") == "" {
		return out, ctx.Err()
	}
	args := []string{"rev-list", "--topo-order", "--boundary", "HEAD"}
	if r.remote != "" {
		args = append(args, "--not", "--remotes="+r.remote)
	}
	listed, err := r.run(ctx, append(args, "--")...)
	if err != nil {
		return out, err
	}
	for commit := range strings.FieldsSeq(listed) {
		if base, pushed := strings.CutPrefix(commit, "-"); pushed {
			out.bases = append(out.bases, base)
		} else {
			out.commits = append(out.commits, commit)
		}
	}
	out.changes, err = r.changes(ctx, out.commits)
	return out, err
}

// checkOutgoing finds what is private in the commits' files, names and messages.
// That a file was once damaged does not matter.
func (ch *checker) checkOutgoing(ctx context.Context, repo git, out outgoing) ([]Problem, error) {
	problems, err := ch.checkChanges(ctx, repo, out.changes)
	if err != nil {
		return nil, err
	}
	problems = slices.DeleteFunc(problems, func(p Problem) bool { return !p.Kind.Private() })
	err = repo.eachObject(ctx, out.commits, func(i int, c content) {
		_, message, _ := bytes.Cut(c.data, []byte("\n\n"))
		found, err := ch.scanWhole(message)
		if err != nil || c.err != nil {
			found = []Problem{{Kind: Unscannable, Message: "cannot be scanned"}}
		}
		for _, p := range found {
			p.Commit = out.commits[i]
			problems = append(problems, p)
		}
	})
	return sortProblems(problems), err
}

// holdsForgotten reports whether a commit has a file of a forgotten session.
func (r *repository) holdsForgotten(ctx context.Context, out outgoing, forgotten map[string]bool) (bool, error) {
	if len(forgotten) == 0 {
		return false, nil
	}
	// The work tree has been swept, so only a file that is gone can be one.
	s := store.Store{Dir: r.dir}
	gone := slices.DeleteFunc(slices.Clone(out.changes), func(c change) bool { return exists(s.Path(c.name)) })
	holds := false
	err := r.eachVersion(ctx, gone, func(i int, c content) { holds = holds || forgotten[sessionOf(gone[i].name, c.data)] })
	return holds, err
}

// localChanges is the set of files that a sync would change on the remote. A
// problem that came from there must not stop it, or the repair could never be fetched.
type localChanges struct {
	names        map[string]bool
	lostEvidence bool
}

func (r *repository) localChanges(ctx context.Context, out outgoing) (localChanges, error) {
	status, err := r.names(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	changes := slices.Clone(out.changes)
	for _, entry := range status {
		changes = append(changes, change{name: entry[len("XY "):], deleted: strings.Contains(entry[:2], "D")})
	}
	n := localChanges{names: map[string]bool{}}
	for _, c := range changes {
		n.names[c.name] = true
		cited := store.InLedger(c.name) || strings.HasPrefix(c.name, store.ObservationsDir+"/") || strings.HasPrefix(c.name, store.AnswersDir+"/")
		n.lostEvidence = n.lostEvidence || cited && c.deleted
	}
	return n, err
}

// stops reports whether a problem keeps a sync from committing.
func (n localChanges) stops(p Problem) bool {
	switch p.Kind {
	case Disputed:
		return false
	case MissingEvidence:
		return n.names[p.name] || n.lostEvidence
	default:
		return p.Kind.Private() || n.names[p.name]
	}
}
