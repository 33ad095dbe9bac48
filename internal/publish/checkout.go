package publish

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/rules"
)

// checkoutRoot returns the top of the git checkout that holds dir, which need not exist.
func checkoutRoot(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// scopeOf returns the repository that holds a folder, else rules.Personal. A
// checkout that git cannot read is an error, since personal rules must not land
// in a shared file by accident.
func (p *publisher) scopeOf(ctx context.Context, dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	root, ok := checkoutRoot(dir)
	if !ok {
		return rules.Personal, nil
	}
	checkout, err := anchor.Open(ctx, root)
	switch {
	case err != nil:
		return "", fmt.Errorf("%w: %w", ErrNoScope, err)
	case checkout.Repository == "":
		return "", fmt.Errorf("%w: the checkout %s has no usable name", ErrNoScope, root)
	}
	// The rules may know the checkout by the name that its remote had before an insteadOf.
	scope := checkout.Repository
	for _, r := range p.Rules() {
		if r.Status == rules.Approved && checkout.Is(r.Scope) {
			if scope = r.Scope; sameScope(scope, checkout.Repository) {
				return checkout.Repository, nil
			}
		}
	}
	return scope, nil
}

// protectLinks refuses to change a symbolic link that git checked out as a text
// file, as it does with core.symlinks off. The text would become the link's target.
func (p *Plan) protectLinks(ctx context.Context) error {
	const linkMode = "120000 "
	for _, c := range p.Changes {
		if _, inCheckout := checkoutRoot(filepath.Dir(c.File)); !inCheckout || c.Action != Update {
			continue
		}
		cmd := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "--stage", "--", filepath.Base(c.File))
		cmd.Dir, cmd.Env = filepath.Dir(c.File), anchor.GitEnviron()
		out, _ := cmd.Output() // what git cannot list, it cannot commit
		if strings.HasPrefix(string(out), linkMode) {
			target, _, _ := strings.Cut(c.before.text, "\n")
			return fmt.Errorf("%s %w to %.100s", c.File, ErrTextLink, target)
		}
	}
	return nil
}
