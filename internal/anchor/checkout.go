package anchor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

	// names are Repository and the other names that a store may know it by.
	names []string
}

// Is reports whether name is one that the checkout's repository goes or went by.
func (c Checkout) Is(name string) bool {
	return SameRepository(c.Repository, name) || slices.ContainsFunc(c.names, func(own string) bool { return strings.EqualFold(own, name) })
}

// Open describes the checkout that holds dir.
func Open(ctx context.Context, dir string) (Checkout, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Checkout{}, fmt.Errorf("%s does not exist or is not a folder", dir)
	}
	c, err := open(ctx, dir)
	if err != nil {
		return c, fmt.Errorf("%s is not a git checkout: %w", dir, err)
	}
	return c, nil
}

func open(ctx context.Context, dir string) (Checkout, error) {
	root, err := Git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return Checkout{}, err
	}
	configured, rewritten := remoteURLs(ctx, root)
	c := Checkout{Root: root, names: slices.Concat(remoteNames(rewritten), remoteNames(configured))}
	if c.HasRemote = len(c.names) > 0; len(remoteNames(configured)) == 0 {
		c.names = append(c.names, localName(mainWorkTree(ctx, root)), localName(root))
	}
	c.Repository = c.names[0]
	// Each of these fails just when there is no such thing.
	c.Head, _ = Git(ctx, root, "rev-parse", "--quiet", "--verify", "HEAD")
	ref, _ := Git(ctx, root, "symbolic-ref", "--quiet", "HEAD")
	c.Branch = strings.TrimPrefix(ref, "refs/heads/")
	return c, ctx.Err()
}

// mainWorkTree returns the checkout that root is a worktree of, or root itself.
func mainWorkTree(ctx context.Context, root string) string {
	common, _ := Git(ctx, root, "rev-parse", "--git-common-dir")
	if filepath.IsAbs(common) && filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return root
}

// remoteURLs returns the URL of origin, else of the first remote, as it is
// configured and as the longest matching insteadOf rewrites it.
func remoteURLs(ctx context.Context, root string) (configured, rewritten string) {
	out, _ := Git(ctx, root, "config", "--null", "--get-regexp", `^(remote\..*\.url|url\..*\.insteadof)$`) // fails if there is none
	var origin, first string
	bases := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		switch base, isRewrite := strings.CutPrefix(key, "url."); {
		case isRewrite:
			bases[value] = strings.TrimSuffix(base, ".insteadof")
		case key == "remote.origin.url":
			origin = cmp.Or(origin, value)
		default:
			first = cmp.Or(first, value)
		}
	}
	configured = cmp.Or(origin, first)
	for n := len(configured); n > 0; n-- {
		if base, ok := bases[configured[:n]]; ok {
			return configured, base + configured[n:]
		}
	}
	return configured, configured
}

// ErrDetached reports a checkout that is on no branch.
var ErrDetached = errors.New("has a detached HEAD, so there is no named branch to anchor to")

// Anchor files a turn under the checkout as it stands, on branch if one is given.
func (c Checkout) Anchor(branch string) (Anchor, error) {
	a := Anchor{c.Repository, cmp.Or(branch, c.Branch), c.Head, FromCheckout}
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
