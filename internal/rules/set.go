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
