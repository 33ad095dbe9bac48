package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// fields gathers all that a session could write or print, so that one scan can
// mask a value wherever it occurs. Equal texts are scanned once.
type fields struct {
	texts []string
	index map[string]int
}

func (f *fields) add(text string) int {
	i, ok := f.index[text]
	if !ok {
		i = len(f.texts)
		f.index[text] = i
		f.texts = append(f.texts, text)
	}
	return i
}

// hit is a credential in an item or in its anchor.
type hit struct {
	rule string
	item *item
}

type hits []hit

// scan masks every text of the session in place, and returns what it found in
// the items that are mined. Dropped items are scanned too, since one of them
// may hold the label of a value that another repeats.
func (b *batch) scan(s *session, readings []*reading, items []*item) (hits, error) {
	f := fields{index: make(map[string]int, len(items))}
	names := []*string{&s.ID, &s.Producer, &s.Project}
	for _, r := range readings {
		names = append(names, &r.label)
	}
	for i := range s.Folders {
		names = append(names, &s.Folders[i].Path)
	}
	for i := range s.Unanchored {
		names = append(names, &s.Unanchored[i].Folder, &s.Unanchored[i].Cause)
	}
	for _, name := range names {
		*name = redact.Clean(*name)
		f.add(*name)
	}
	type slots struct{ text, repository, branch int }
	at := make([]slots, len(items))
	for i, it := range items {
		at[i].text = f.add(store.Tilde(it.text, b.UserHome))
		if i > 0 && it.anchor == items[i-1].anchor {
			at[i].repository, at[i].branch = at[i-1].repository, at[i-1].branch
		} else {
			at[i].repository, at[i].branch = f.add(redact.Clean(it.anchor.Repository)), f.add(redact.Clean(it.anchor.Branch))
		}
	}

	scanner := b.scanner
	if b.masksCollected {
		scanner = scanner.WithCollected()
	}
	masked, findings, err := scanner.Redact(f.texts...)
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	foundIn := map[int][]redact.Finding{}
	for _, finding := range findings {
		foundIn[finding.Field] = append(foundIn[finding.Field], finding)
		s.HasSecrets = s.HasSecrets || !finding.Personal
	}

	// The id names files, so it cannot be stored with a mask in it.
	if slices.ContainsFunc(foundIn[f.index[s.ID]], func(f redact.Finding) bool { return !f.Personal }) {
		s.Skip, s.Grouped = UnsafeSessionID, false
	} else {
		names = names[1:]
	}
	// The cache could not check a folder whose name is masked.
	s.volatile = s.volatile || slices.ContainsFunc(s.Folders, func(dir folder) bool { return masked[f.index[dir.Path]] != dir.Path })
	for _, name := range names {
		*name = masked[f.index[*name]]
	}
	s.describe(readings)

	var found hits
	var last anchor.Anchor
	for i, it := range items {
		findings := foundIn[at[i].text]
		if it.isTurn() && it.anchor != last {
			last = it.anchor
			findings = slices.Concat(findings, foundIn[at[i].repository], foundIn[at[i].branch])
		}
		it.text, it.anchor.Repository, it.anchor.Branch = masked[at[i].text], masked[at[i].repository], masked[at[i].branch]
		it.masks = len(findings)
		for _, finding := range findings {
			if it.dropped == "" && !finding.Personal {
				found = append(found, hit{finding.Rule, it})
			}
		}
	}
	return found, nil
}

// describe names the session's source and its warnings by the scanned labels.
func (s *session) describe(readings []*reading) {
	s.Source = readings[0].label
	s.ID, s.Producer = clip(s.ID), clip(s.Producer)
	for _, r := range readings {
		for _, w := range r.warnings {
			w.Source = r.label
			s.Warnings = append(s.Warnings, w)
		}
	}
}

// clip bounds a name that came from a log.
func clip(name string) string { return strings.ToValidUTF8(name[:min(len(name), 80)], "") }

// blocking returns the findings in what would be written, file by file. A
// command is written only if a habit quotes it.
func (found hits) blocking(s *session) []Blocked {
	var blocked []Blocked
	var from *reading
	for _, h := range found {
		if !h.item.isTurn() && (h.item.kind != ingest.Command || !s.quotesMask(h.rule)) {
			continue
		}
		if h.item.from != from {
			from = h.item.from
			blocked = append(blocked, Blocked{SessionID: s.ID, Source: from.label, Reason: "possible-credentials"})
		}
		file := &blocked[len(blocked)-1]
		i := slices.IndexFunc(file.Findings, func(f Finding) bool { return f.Pattern == h.rule })
		if i < 0 {
			i, file.Findings = len(file.Findings), append(file.Findings, Finding{Pattern: h.rule})
		}
		finding := &file.Findings[i]
		finding.Matches++
		if n := len(finding.Lines); n == 0 || finding.Lines[n-1] != h.item.line {
			finding.Lines = append(finding.Lines, h.item.line)
		}
	}
	return blocked
}

func (s *session) quotesMask(rule string) bool {
	for _, pt := range s.Parts {
		for _, o := range pt.observations {
			if strings.Contains(o.Quote, "[redacted:"+rule+"]") {
				return true
			}
		}
	}
	return false
}
