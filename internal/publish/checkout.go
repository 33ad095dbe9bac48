package publish

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/rules"
)

// scopeOf returns the repository that holds a folder, else rules.Personal. A
// checkout that git cannot read is an error, since personal rules must not land
// in a shared file by accident.
func (p *publisher) scopeOf(ctx context.Context, dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	root, ok := anchor.EnclosingRoot(dir)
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
		if _, inCheckout := anchor.EnclosingRoot(filepath.Dir(c.File)); !inCheckout || c.Action != Update {
			continue
		}
		// What git cannot list, it cannot commit.
		out, _ := anchor.Git(ctx, filepath.Dir(c.File), "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "--stage", "--", filepath.Base(c.File))
		if strings.HasPrefix(out, linkMode) {
			target, _, _ := strings.Cut(c.before.text, "\n")
			return fmt.Errorf("%s %w to %.100s", c.File, ErrTextLink, target)
		}
	}
	return nil
}
