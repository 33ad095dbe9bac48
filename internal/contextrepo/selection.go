package contextrepo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// selection is what a task and a subject load on one day, before the budget.
type selection struct {
	// sections are in order of priority.
	sections []section
	omitted  []Omission
	warnings []string
}

// section is a file's entries, of which it has at least one.
type section struct {
	file    *File
	entries []renderedEntry
}

// renderedEntry is an entry's text, after the headings that it is the first to need.
type renderedEntry struct {
	line int
	text string
}

// selectionKey holds only names from the repo, so callers cannot make keys without end.
type selectionKey struct {
	tier               Tier
	task, about, today string
}

// maxSelections bounds the memory of a broker that runs for years.
const maxSelections = 256

// selection is cached, since finding contradictions costs more than all the rest.
func (r *Repo) selection(v view, key selectionKey) *selection {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.selections[key] == nil {
		if len(r.selections) == maxSelections {
			clear(r.selections)
		}
		r.selections[key] = v.choose(key)
	}
	return r.selections[key]
}

func (v view) choose(key selectionKey) *selection {
	s := &selection{}
	for _, dead := range v.dead {
		s.omitted = append(s.omitted, Omission{Path: dead.Entry, Reason: fmt.Sprintf("the entry at %s:%d %s", ManifestFile, dead.Line, dead.Reason)})
	}
	wanted := slices.Concat(v.always, filesOf(v.subjects, key.about), filesOf(v.tasks, key.task))
	slices.SortStableFunc(wanted, func(a, b *File) int { return cmp.Compare(a.Layer.rank(), b.Layer.rank()) })
	place := map[*File]int{}
	for i, f := range slices.Backward(wanted) {
		place[f] = i
	}
	var loaded []*File
	for _, f := range v.files {
		_, isWanted := place[f]
		if reason := v.whyLeftOut(f, isWanted, key); reason != "" {
			s.omitted = append(s.omitted, Omission{Path: f.Name, Reason: reason})
		} else {
			loaded = append(loaded, f)
		}
		if f.Problem != nil {
			s.warnings = append(s.warnings, f.Name+": "+f.Problem.Error())
		}
	}
	slices.SortFunc(loaded, func(a, b *File) int { return cmp.Compare(place[a], place[b]) })

	var stack priorityStack
	targets := map[string]bool{}
	for _, f := range loaded {
		if !targets[f.target] {
			targets[f.target] = true
			s.add(f, &stack, key.today)
		}
	}
	return s
}

func (v view) whyLeftOut(f *File, wanted bool, key selectionKey) string {
	switch {
	case f.unusable:
		return f.Problem.Error()
	case f.About != "" && f.About != key.about,
		!wanted && slices.ContainsFunc(v.subjects, func(each route) bool { return slices.Contains(each.files, f) }):
		return "about another subject"
	case !wanted:
		return "for another task"
	case passed(f.Expires, key.today):
		return "expired after " + f.Expires
	}
	return ""
}

func passed(lastDay, today string) bool { return lastDay != "" && lastDay < today }

// add takes the entries of a file that are in force.
func (s *selection) add(f *File, stack *priorityStack, today string) {
	var kept []Entry
	for _, e := range f.Entries {
		if passed(e.Expires, today) {
			s.omitted = append(s.omitted, Omission{f.Name, e.Line, "expired after " + e.Expires})
		} else if winner, overruled := stack.add(f, e); overruled {
			s.omitted = append(s.omitted, Omission{f.Name, e.Line, fmt.Sprintf("contradicts %s:%d, which outranks it", winner.file.Name, winner.line)})
		} else {
			kept = append(kept, e)
		}
	}
	if len(kept) == 0 {
		return
	}
	if f.Masked {
		s.warnings = append(s.warnings, f.Name+": holds a credential, which was masked")
	}
	s.sections = append(s.sections, section{f, render(f, kept, len(s.sections) == 0)})
}

// render spells entries so that the text may end after any of them.
func render(f *File, entries []Entry, first bool) []renderedEntry {
	var rendered []renderedEntry
	var previous Entry
	for i, e := range entries {
		var text strings.Builder
		if i == 0 {
			if !first {
				text.WriteString("\n")
			}
			fmt.Fprintf(&text, "[%s]\n", f.Name)
		}
		continuesList := previous.isItem && e.isItem
		for _, heading := range e.headings {
			if heading.line > previous.Line {
				text.WriteString("\n" + heading.text + "\n")
				continuesList = false
			}
		}
		if !continuesList {
			text.WriteString("\n")
		}
		text.WriteString(e.Text + "\n")
		rendered, previous = append(rendered, renderedEntry{e.Line, text.String()}), e
	}
	return rendered
}
