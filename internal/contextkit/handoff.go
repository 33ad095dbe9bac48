package contextkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

const (
	maxHandoffLines = 300
	maxHandoffItems = 25
	handoffTitle    = "# Context Handoff"
	gitTimeout      = 20 * time.Second
)

var (
	handoffFields = []string{
		"schema", "generated_at", "repository", "worktree", "branch", "head", "base_ref", "base_commit", "worktree_state",
	}
	handoffHeadings = []string{
		"## Scope", "## Verified Facts", "## Decisions", "## Changed Files", "## Completed Work",
		"## Unresolved Items", "## Next Steps", "## Validation State", "## Provenance and Freshness",
	}

	placeholder = pattern(`\{\{[^{}\n]+\}\}`)
	listItem    = pattern(`(?m)^(?:[-*+]|\d+[.)]) `)
)

// ArchiveHandoff stores the handoff-v1 file at path, if it describes the
// checkout in repo as that is now. A handoff is history, and is never searched.
func (p Project) ArchiveHandoff(ctx context.Context, path, repo string, localOnly bool) (Stored, error) {
	data, err := readSmall(path)
	var d document
	if err == nil {
		d, err = parseHandoff(data)
	}
	if err == nil {
		err = p.owns(d.fields["repository"])
	}
	if err == nil {
		err = checkCheckout(ctx, d, repo)
	}
	if err != nil {
		return Stored{}, fmt.Errorf("%s: %w", path, err)
	}
	generated, _ := parseTime(d.fields["generated_at"]) // checked above
	hash := hashOf(data)
	stored, err := p.store(p.path(handoffsFolder, fmt.Sprintf("handoff-%s-%.12s.md", generated.Format(time.DateOnly), hash)), p.Name, data)
	if err != nil {
		return Stored{}, err
	}
	stored.SavedHead, stored.Reconciliation = d.fields["head"], "not-required: handoffs are not active memory"
	stored.Archive, err = p.archive("archive-handoff", hash, Archive{Outcome: "skipped", Reason: "skipped: a handoff is never indexed"}, localOnly)
	stored.Archive.Outcome = "skipped" // even with no provider
	return stored, err
}

func parseHandoff(data []byte) (document, error) {
	d, err := parseDocument(data, maxHandoffLines)
	if err != nil {
		return d, err
	}
	if placeholder().Match(data) {
		return d, errors.New("it still has {{...}} placeholders of the template")
	}
	if err := cmp.Or(
		d.require(handoffFields), d.checkChoice("schema", "context-kit/handoff-v1"), d.checkTime("generated_at"),
		d.checkCommit("head"), d.checkCommit("base_commit"), d.checkChoice("worktree_state", "clean", "dirty"),
	); err != nil {
		return d, err
	}
	// Unlike a record's, a handoff's headings count inside code fences, and may have extra spaces.
	var titles []string
	headings := make([]string, len(d.body))
	for i, line := range d.body {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			headings[i] = "## " + strings.TrimSpace(heading)
		} else if strings.HasPrefix(line, "# ") {
			titles = append(titles, strings.TrimSpace(line))
		}
	}
	if !slices.Equal(titles, []string{handoffTitle}) {
		return d, fmt.Errorf("it must have exactly one title, %q", handoffTitle)
	}
	sections, err := d.sections(headings, handoffHeadings)
	for i, text := range sections {
		if n := len(listItem().FindAllStringIndex(text, -1)); n > maxHandoffItems {
			return d, fmt.Errorf("the section %s has %d list items; the maximum is %d", handoffHeadings[i], n, maxHandoffItems)
		}
	}
	return d, err
}

// checkCheckout reports each way in which the checkout is not as the handoff saved it.
func checkCheckout(ctx context.Context, d document, repo string) error {
	checkout, err := anchor.Open(ctx, repo)
	if err != nil {
		return err
	}
	base, err := git(ctx, checkout.Root, "merge-base", "--end-of-options", "HEAD", d.fields["base_ref"])
	if err != nil {
		return err
	}
	changes, err := git(ctx, checkout.Root, "status", "--porcelain")
	if err != nil {
		return err
	}
	worktree := "clean"
	if changes != "" {
		worktree = "dirty"
	}
	// Context-kit names a repository by the last two parts of its remote.
	parts := strings.Split(checkout.Repository, "/")
	repository := strings.Join(parts[max(0, len(parts)-2):], "/")
	var differences []string
	for _, field := range []struct{ name, now string }{
		{"repository", repository}, {"branch", checkout.Branch}, {"head", checkout.Head}, {"base_commit", base}, {"worktree_state", worktree},
	} {
		if saved := d.fields[field.name]; saved != field.now {
			differences = append(differences, fmt.Sprintf("%s: saved=%q current=%q", field.name, saved, field.now))
		}
	}
	if len(differences) > 0 {
		return fmt.Errorf("the handoff is mismatched or stale: %s", strings.Join(differences, "; "))
	}
	return nil
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := run(ctx, gitTimeout, append(anchor.GitEnviron(), "GIT_OPTIONAL_LOCKS=0"), "git", append([]string{"-C", dir}, args...)...)
	if err != nil {
		return "", fmt.Errorf("git %s %w", args[0], err)
	}
	return strings.TrimSpace(out.stdout), nil
}
