package syncrepo

import (
	"bytes"
	"cmp"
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

// holdsRemoved reports whether the commits hold text that has since been forgotten
// or masked, which only a squash keeps from the remote.
func (s *syncer) holdsRemoved(ctx context.Context, out outgoing) (bool, error) {
	versions := map[string]int{}
	for _, c := range out.changes {
		versions[c.name]++
	}
	var outdated, ledger []change
	for _, c := range out.changes {
		switch {
		case c.deleted:
		case versions[c.name] > 1 || !exists(s.ws.Store.Path(c.name)):
			if isStoreFile(c.name) {
				return true, nil // sluice's files are deleted for no other reason
			}
			outdated = append(outdated, c)
		case store.InLedger(c.name):
			ledger = append(ledger, c)
		}
	}
	if len(outdated) == 0 {
		return false, nil
	}
	holds, forgotten, changes := false, s.snapshot.Forgotten().Sessions, slices.Concat(outdated, ledger)
	err := s.repo.eachVersion(ctx, changes, func(i int, c content) {
		// A file that was edited along with a forget may have quoted the session.
		entry, _ := store.LedgerKind.Parse(store.File{Name: changes[i].name, Data: c.data})
		holds = holds || entry.Tombstone != nil || isQueueFile(c.data) || forgotten[sessionOf(changes[i].name, c.data)]
	})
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
	own, ownErr := r.untrackedOwn(ctx)
	changes := slices.Clone(out.changes)
	for _, entry := range status {
		changes = append(changes, change{name: entry[len("XY "):], deleted: strings.Contains(entry[:2], "D")})
	}
	n := localChanges{names: setOf(own)}
	for _, c := range changes {
		n.names[c.name] = true
		cited := store.InLedger(c.name) || strings.HasPrefix(c.name, store.ObservationsDir+"/") || strings.HasPrefix(c.name, store.AnswersDir+"/")
		n.lostEvidence = n.lostEvidence || cited && c.deleted
	}
	return n, cmp.Or(err, ownErr)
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
