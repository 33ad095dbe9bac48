package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Set is all the rules, best first, including those seen in one session only.
type Set []Rule

// The errors that Find wraps.
var (
	ErrNotFound  = errors.New("no rule has the id")
	ErrAmbiguous = errors.New("more than one rule has an id that starts with")
)

// Listed returns the rules that reach minSessions or were decided, and how many
// more stated rules were said in fewer sessions than that. A rule that conflicts
// with a listed one is listed too, since a change of mind is often said only once.
func (s Set) Listed(minSessions int) (listed Set, fewer int) {
	shown := map[string]bool{}
	for i := range s {
		if r := &s[i]; r.decided() || r.showable() && r.Sessions >= minSessions {
			shown[r.ID] = true
			for _, id := range r.Conflicts {
				shown[id] = true
			}
		}
	}
	for i := range s {
		switch r := &s[i]; {
		case shown[r.ID]:
			listed = append(listed, *r)
			if hidden := func(id string) bool { return !shown[id] }; slices.ContainsFunc(r.Conflicts, hidden) {
				listed[len(listed)-1].Conflicts = slices.DeleteFunc(slices.Clone(r.Conflicts), hidden)
			}
		case r.Kind == Stated && r.Needs == 0 && r.showable():
			fewer++
		}
	}
	return listed, fewer
}

func (r *Rule) decided() bool { return len(r.Standing) > 0 }

// showable says whether any call of Listed could return the rule.
func (r *Rule) showable() bool {
	return r.decided() || r.Status != Expired && r.Sessions >= r.Needs
}

// Find returns the rule that has a member whose id starts with prefix.
func (s Set) Find(prefix string) (Rule, error) {
	prefix = strings.TrimSpace(prefix)
	lower := strings.ToLower(prefix)
	var found []*Rule
	for i := range s {
		r := &s[i]
		if slices.Contains(r.Members, prefix) {
			return *r, nil
		}
		if prefix != "" && slices.ContainsFunc(r.Members, func(id string) bool { return strings.HasPrefix(id, lower) }) {
			found = append(found, r)
		}
	}
	switch len(found) {
	case 0:
		return Rule{}, fmt.Errorf("%w %q", ErrNotFound, prefix)
	case 1:
		return *found[0], nil
	}
	const most = 8
	var names []string
	for _, r := range found[:min(most, len(found))] {
		names = append(names, r.ID)
	}
	if len(found) > most {
		names = append(names, fmt.Sprintf("and %d more", len(found)-most))
	}
	return Rule{}, fmt.Errorf("%w %q: %s", ErrAmbiguous, prefix, strings.Join(names, ", "))
}
