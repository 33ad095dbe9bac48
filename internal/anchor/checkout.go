package anchor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Checkout is a git work tree on this machine, as it stands now.
type Checkout struct {
	Root       string
	Repository string
	// HasRemote says that Repository comes from a remote, not from the folder's name.
	HasRemote bool
	// Branch is empty when HEAD is detached, and Head when there is no commit yet.
	Branch, Head string
}

// Open describes the checkout that holds dir.
func Open(ctx context.Context, dir string) (Checkout, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Checkout{}, fmt.Errorf("%s does not exist or is not a folder", dir)
	}
	root, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return Checkout{}, fmt.Errorf("%s is not a git checkout: %w", dir, err)
	}
	c := Checkout{Root: root, Repository: remoteName(remoteURL(ctx, root))}
	if c.HasRemote = c.Repository != ""; !c.HasRemote {
		c.Repository = localName(root)
	}
	// Each of these fails just when there is no such thing.
	c.Head, _ = git(ctx, root, "rev-parse", "--quiet", "--verify", "HEAD")
	ref, _ := git(ctx, root, "symbolic-ref", "--quiet", "HEAD")
	c.Branch = strings.TrimPrefix(ref, "refs/heads/")
	return c, ctx.Err()
}

// remoteURL returns the URL of origin, else of the first remote.
func remoteURL(ctx context.Context, root string) string {
	out, _ := git(ctx, root, "config", "--get-regexp", `^remote\..*\.url$`)
	first := ""
	for line := range strings.Lines(out) {
		key, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		if key == "remote.origin.url" {
			return url
		}
		if first == "" {
			first = url
		}
	}
	return first
}

// ErrDetached reports a checkout that is on no branch.
var ErrDetached = errors.New("has a detached HEAD, so there is no named branch to anchor to")

// Anchor files a turn under the checkout as it stands, on branch if one is given.
func (c Checkout) Anchor(branch string) (Anchor, error) {
	a := Anchor{c.Repository, c.Branch, c.Head, FromCheckout}
	if branch != "" {
		a.Branch = branch
	}
	switch {
	case strings.HasPrefix(branch, "-") || strings.Contains(branch, "..") || strings.ContainsAny(branch, " ~^:?*[\\"):
		return a, fmt.Errorf("%q is not a branch's name", branch)
	case c.Head == "":
		return a, fmt.Errorf("%s has no commit to anchor to", c.Root)
	case a.Branch == "":
		return a, fmt.Errorf("%s %w", c.Root, ErrDetached)
	}
	return a, a.Validate()
}
