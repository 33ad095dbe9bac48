package syncrepo

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

func (r *repository) trackingPrefix() string { return "refs/remotes/" + r.remote + "/" }

// upstream returns the tip of the remote's branch as last fetched, or "".
func (r *repository) upstream(ctx context.Context) string {
	if r.remote == "" {
		return ""
	}
	return r.commit(ctx, r.trackingPrefix()+r.target)
}

// runRemote runs a command that talks to the remote. With nobody there to interrupt
// it, a dead connection would hold the store's lock for ever.
func (r *repository) runRemote(ctx context.Context, args ...string) (string, error) {
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.timeout, fmt.Errorf("no answer in %s", r.timeout))
		defer cancel()
	}
	return r.network.run(ctx, args...)
}

// fetch mirrors all the remote's branches, since a commit counts as pushed only
// if one of them holds it now.
func (r *repository) fetch(ctx context.Context) error {
	_, err := r.runRemote(ctx, "fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules",
		"--", r.remote, "+refs/heads/*:"+r.trackingPrefix()+"*")
	return err
}

// adoptBranch joins the remote's own branch when this one is only a different
// default name, as when one machine's git says master and the other's main. A
// branch that shares history with the remote was made on purpose, and is left.
func (r *repository) adoptBranch(ctx context.Context) error {
	if r.upstream(ctx) != "" {
		return nil
	}
	var branches []string
	for ref := range strings.FieldsSeq(r.query(ctx, "for-each-ref", "--format=%(refname)", r.trackingPrefix())) {
		if r.query(ctx, "merge-base", "HEAD", ref) != "" {
			return nil
		}
		if name := strings.TrimPrefix(ref, r.trackingPrefix()); name != "HEAD" {
			branches = append(branches, name)
		}
	}
	switch len(branches) {
	case 0:
		return nil
	case 1:
		r.target = branches[0]
	default:
		out, err := r.runRemote(ctx, "ls-remote", "--symref", "--", r.remote, "HEAD")
		name, _, _ := strings.Cut(out, "\t")
		name, ok := strings.CutPrefix(name, "ref: refs/heads/")
		if err != nil || !ok {
			return errors.Join(fmt.Errorf("the remote has no branch %s and no default branch to join", r.branch), err)
		}
		r.target = name
	}
	// If the name is taken here, the branch keeps its own and tracks the other.
	if r.do(ctx, "branch", "--move", "--", r.target) == nil {
		r.branch = r.target
	}
	return nil
}

// track records the upstream, so that plain git commands work in the store.
func (r *repository) track(ctx context.Context) error {
	key := "branch." + r.branch
	if r.query(ctx, "config", key+".remote") == r.remote && r.query(ctx, "config", key+".merge") == "refs/heads/"+r.target {
		return nil
	}
	return errors.Join(r.do(ctx, "config", key+".remote", r.remote), r.do(ctx, "config", key+".merge", "refs/heads/"+r.target))
}

// ahead counts the commits that tip has and base lacks. Either may be "".
func (r *repository) ahead(ctx context.Context, tip, base string) (int, error) {
	if tip == "" {
		return 0, nil
	}
	if base != "" {
		tip = base + ".." + tip
	}
	out, err := r.run(ctx, "rev-list", "--count", tip, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// push sends one commit, not whatever HEAD has become since it was scanned. The
// refspec has no plus sign: nothing is ever forced.
func (r *repository) push(ctx context.Context, commit string) error {
	_, err := r.runRemote(ctx, "push", "--quiet", "--no-follow-tags", "--no-recurse-submodules",
		"--", r.remote, commit+":refs/heads/"+r.target)
	return err
}
