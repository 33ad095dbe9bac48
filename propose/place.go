package propose

import (
	"context"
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
		case !b.inProject(it.anchor.Repository):
			it.left = dropOtherProject
		}
		if it.left == dropNoAnchors || it.left != "" && facts.Repository+facts.Remote == "" {
			b.noteFolder(ctx, s, facts.Folder())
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

func (b *batch) noteFolder(ctx context.Context, s *session, dir string) {
	if dir != "" && !slices.ContainsFunc(s.Folders, func(f folder) bool { return f.Path == dir }) {
		s.Folders = append(s.Folders, folder{dir, b.folderState(ctx, dir)})
	}
}

// folderState changes when a folder becomes a checkout, gets its first commit or changes its remote.
func (b *batch) folderState(ctx context.Context, dir string) string {
	if c, ok := b.resolver.Checkout(ctx, dir); ok && c.Head != "" {
		return hashID(c.Repository)
	}
	return ""
}

// settle follows the scan. It leaves out an item whose anchor did not survive
// cleaning, and dates one that has no time, now that no reflog will be asked about it.
func (b *batch) settle(s *session, items []*item) {
	for _, it := range items {
		if it.left == "" && it.anchor.Validate() != nil {
			if it.left = dropNoAnchors; it.isTurn() {
				s.Dropped[it.left]++
			}
		}
		if it.time.IsZero() {
			it.time = b.Now.UTC()
			if stored, ok := b.stored.turns[it.id]; ok {
				it.time = stored.turn.Time
			}
		}
	}
}
