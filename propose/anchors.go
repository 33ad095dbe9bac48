package propose

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/sluice/sluice/internal/anchor"
)

// place caches what is derived from one anchor.Facts, which consecutive items share.
type place struct {
	facts *anchor.Facts
	// project is the folder under which turns with no anchor are reported.
	project     string
	excluded    bool
	takenByRepo func() bool
}

func (b *batch) placeOf(ctx context.Context, s *session, facts *anchor.Facts) *place {
	f := *facts
	if f.Folder() == "" {
		// A turn that names no folder is still part of its session's project.
		f.Dir = s.Project
	}
	return &place{facts, cmp.Or(f.Project(), f.CaptureDir), b.excludes(ctx, f), sync.OnceValue(func() bool { return b.repoTakes(ctx, f) })}
}

// anchorItems anchors the items, and marks those that are not to be mined.
func (b *batch) anchorItems(ctx context.Context, s *session, items []*item) {
	var lastTurn *item
	var at *place
	kept := false
	for _, it := range items {
		if !it.isTurn() && lastTurn != nil && lastTurn.facts == it.facts {
			// A command has the anchor of the turn before it.
			it.anchor, it.dropped = lastTurn.anchor, lastTurn.dropped
			continue
		}
		if at == nil || it.facts != at.facts {
			at = b.placeOf(ctx, s, it.facts)
		}
		var cause error
		switch it.anchor, cause = b.anchorOf(ctx, s, it, at); {
		case at.excluded || cause == nil && b.ws.Settings.Exclude.Match(it.anchor.Repository):
			it.dropped = dropExcluded
		case b.stored.forgotten.Turns[it.id]:
			it.dropped = dropForgotten
		case cause != nil:
			it.dropped = dropNoAnchors
			s.noteUnanchored(it, at.project, cause)
		case !b.inProject(it.anchor.Repository):
			it.dropped = dropOtherProject
		}
		if it.dropped == dropNoAnchors || it.dropped != "" && at.facts.Repository+at.facts.Remote == "" {
			b.noteFolder(ctx, s, at.facts.Folder())
		}
		if it.isTurn() {
			if lastTurn, kept = it, kept || it.dropped == ""; it.dropped != "" {
				s.Dropped[it.dropped]++
			}
		}
	}
	if !kept {
		s.Skip = s.whyEmpty()
	}
}

// anchorOf keeps the anchor of a stored turn, which outlives the reflog that gave it.
func (b *batch) anchorOf(ctx context.Context, s *session, it *item, at *place) (anchor.Anchor, error) {
	if stored, ok := b.stored.StoredTurn(it.id); ok && stored.Candidate.SessionID == s.ID {
		return *stored.Anchor, nil
	}
	f := *it.facts
	a, err := b.resolver.Resolve(ctx, f, it.time)
	switch {
	case b.ContextKit && b.fallback != nil && (err != nil || a.Source == anchor.FromHistory):
		a, err = *b.fallback, nil
	case err == nil:
	case at.takenByRepo():
		if a, err = b.resolver.File(ctx, b.Repo, f, it.time); f.Branch == "" {
			a, err = *b.fallback, nil
		}
	case f.CaptureDir != "":
		a, err = b.resolver.File(ctx, f.CaptureDir, f, it.time)
	}
	a.Repository = b.name(a.Repository)
	return a, err
}

// repoTakes reports whether a turn that has no anchor is filed under Repo.
func (b *batch) repoTakes(ctx context.Context, f anchor.Facts) bool {
	if b.fallback == nil || f.Project() != "" && b.excludesNamesake(b.fallback.Repository) {
		return false
	}
	match := b.resolver.Match(ctx, b.Repo, f)
	return match == anchor.Possible || match == anchor.Unrelated && anchor.InFolder(f.Project(), b.onlyProject)
}

// onlyProjectOf returns the folder in which all the sessions began, or "". Repo
// takes that folder under any name, unless it might be an excluded project's.
func (b *batch) onlyProjectOf(sessions []*session) string {
	only := ""
	for _, s := range sessions {
		switch {
		case len(b.ws.Settings.Exclude) > 0, s.Skip == OutsideWindow && s.ID == "":
			return ""
		case s.Project == "":
		case only != "" && !anchor.SameFolder(only, s.Project):
			return ""
		default:
			only = s.Project
		}
	}
	return only
}

func (b *batch) inProject(repository string) bool {
	return b.Project == "" || anchor.SameRepository(b.Project, repository)
}

func (s *session) noteUnanchored(it *item, dir string, cause error) {
	if !it.isTurn() {
		return
	}
	// A fetch can bring older commits, and changes nothing that the cache checks.
	s.volatile = s.volatile || errors.Is(cause, anchor.ErrNoCommit)
	i := slices.IndexFunc(s.Unanchored, func(u Unanchored) bool { return u.Folder == dir })
	if i < 0 {
		i, s.Unanchored = len(s.Unanchored), append(s.Unanchored, Unanchored{Folder: dir, Cause: cause.Error(), Sessions: 1})
	}
	s.Unanchored[i].Turns++
}

func (b *batch) noteFolder(ctx context.Context, s *session, dir string) {
	if dir != "" && !slices.ContainsFunc(s.Folders, func(f folder) bool { return f.Path == dir }) {
		s.Folders = append(s.Folders, folder{dir, b.folderState(ctx, dir)})
	}
}

// folderState changes when a folder becomes a checkout, changes its remote or is no longer refused.
func (b *batch) folderState(ctx context.Context, dir string) string {
	c, err := b.resolver.Checkout(ctx, dir)
	if err != nil {
		return hashID(err.Error())
	}
	return hashID(c.Repository)
}

// validate runs after the scan. It drops an item whose anchor did not survive
// cleaning, reconciles the rest with their stored copies, and dates one that has
// no time, now that git will not be asked about it.
func (b *batch) validate(s *session, items []*item) {
	for _, it := range items {
		if it.dropped == "" && it.anchor.Validate() != nil {
			if it.dropped = dropNoAnchors; it.isTurn() {
				s.Dropped[it.dropped]++
			}
		}
		if it.dropped == "" {
			b.reidentify(s, it)
			b.keepMasks(it)
		}
		if it.time.IsZero() {
			it.time = b.Now.UTC()
			if stored, ok := b.stored.StoredTurn(it.id); ok {
				it.time = stored.Time
			}
		}
	}
}
