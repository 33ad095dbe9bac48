package propose

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
)

// place anchors the items, and marks those that are not to be mined.
func (b *batch) place(ctx context.Context, s *session, items []*item) {
	var lastTurn *item
	var facts *anchor.Facts
	excluded, kept := false, false
	for _, it := range items {
		if !it.isTurn() && lastTurn != nil && lastTurn.facts == it.facts {
			// The agent acts where it was last spoken to.
			it.anchor, it.left = lastTurn.anchor, lastTurn.left
			continue
		}
		if it.facts != facts {
			facts = it.facts
			// The repository may go by a name that its anchor does not have.
			excluded = len(b.exclude) > 0 && slices.ContainsFunc(b.resolver.Names(ctx, *facts), b.exclude.Match)
		}
		var anchored bool
		switch it.anchor, anchored = b.anchorOf(ctx, s, it); {
		case excluded || anchored && b.exclude.Match(it.anchor.Repository):
			it.left = dropExcluded
		case b.stored.forgotten.Turns[it.id]:
			it.left = dropForgotten
		case !anchored:
			it.left = dropNoAnchors
			s.noteMissing(cmp.Or(facts.Root, facts.Dir))
		case !b.inProject(it.anchor.Repository):
			it.left = dropOtherProject
		}
		if it.isTurn() {
			if lastTurn, kept = it, kept || it.left == ""; it.left != "" {
				s.Dropped[it.left]++
			}
		}
	}
	if !kept {
		s.Skip = s.whyEmpty()
	}
}

// anchorOf keeps the anchor of a stored turn, which outlives the reflog that gave it.
func (b *batch) anchorOf(ctx context.Context, s *session, it *item) (anchor.Anchor, bool) {
	if stored, ok := b.stored.turns[it.id]; ok && stored.candidate.SessionID == s.ID {
		return stored.turn.Anchor, true
	}
	a, ok := b.resolver.Resolve(ctx, *it.facts, it.time)
	a.Repository = b.name(a.Repository)
	return a, ok
}

func (b *batch) inProject(repository string) bool {
	return b.Project == "" || strings.EqualFold(b.Project, repository)
}

func (s *session) noteMissing(dir string) {
	if !filepath.IsAbs(dir) || strings.HasPrefix(filepath.ToSlash(dir), "//") || slices.Contains(s.Missing, dir) {
		return
	}
	if _, err := os.Stat(dir); err != nil {
		s.Missing = append(s.Missing, dir)
	}
}
