package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// findings is what a model found, grouped by the keys that it gave.
type findings struct {
	// keyed are in the order of their first members.
	keyed []*keyed
	// links are in a fixed order.
	links []Link
}

// keyed is the findings that have one key, or one finding that has none.
type keyed struct {
	key     string
	members []*member
}

func groupFindings(statements []*member, links []Link) findings {
	var f findings
	byKey := map[string]*keyed{}
	for _, o := range statements {
		if o.source != fromModel {
			continue
		}
		k := byKey[o.Key]
		if k == nil || o.Key == "" {
			k = &keyed{key: o.Key}
			f.keyed, byKey[o.Key] = append(f.keyed, k), k
		}
		k.members = append(k.members, o)
	}
	f.links = slices.SortedFunc(slices.Values(links), func(x, y Link) int {
		// Opposites come first, so that they are never joined.
		return cmp.Or(trueFirst(x.Opposite, y.Opposite), cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
	})
	return f
}

// commonest returns the value that most members have, the earliest of equals, ignoring "".
func commonest(members []*member, value func(*member) string) string {
	counts, best := map[string]int{}, ""
	for _, o := range members {
		if v := value(o); v != "" {
			if counts[v]++; counts[v] > counts[best] {
				best = v
			}
		}
	}
	return best
}

func draftOf(o *member) string { return o.Draft }

// placeFindings puts the findings of one key in one group. That is a decided
// rule if they quote its words, name it as their key, or mean the same.
func (r *replay) placeFindings(k *keyed) {
	wording := cmp.Or(commonest(k.members, draftOf), k.members[0].Quote)
	s := r.read(wording)
	agrees := func(g *group) bool {
		approval := g.approval()
		return approval == nil || relation(s, r.read(approval.Text)) != meaning.Opposite
	}
	home := r.quotedRule(k, agrees)
	match, opposites := r.search(s, agrees)
	if home = cmp.Or(home, match); home == nil {
		home = r.newGroup()
	}
	r.addWording(home, s, opposites)

	var renewed *group
	for _, o := range k.members {
		switch {
		case r.groupOf(o) != nil:
		case home.openAt(o.Time):
			r.assign(o, home)
		default:
			if renewed == nil {
				renewed = r.newGroup()
			}
			r.assign(o, renewed)
		}
	}
	if named := r.named(k); named != nil && r.groupOf(named) == nil {
		r.assign(named, home)
	}
}

// quotedRule returns the decided rule that the key names, or else the rule that
// is already held to be in the same words: one that was decided, or found by another model.
func (r *replay) quotedRule(k *keyed, agrees func(*group) bool) *group {
	if g := r.groupOf(r.named(k)); g != nil && agrees(g) {
		return g
	}
	var quoting []*member
	for _, o := range k.members {
		quoting = append(quoting, o)
		for _, other := range o.overlaps {
			// One answer may find two rules in one sentence.
			if g := r.groupOf(other); g != nil && (len(g.history) > 0 || other.Observer != o.Observer) {
				quoting = append(quoting, other)
			}
		}
	}
	g := r.mostOf(quoting, func(g *group, held int) bool {
		return g.isStated() && 3*held >= min(len(k.members), len(g.members)) && agrees(g)
	})
	return g
}

// named returns the statement whose id a model gave as the key, or nil.
func (r *replay) named(k *keyed) *member {
	if len(k.key) != len(observe.NewID()) || strings.Trim(k.key, "0123456789abcdef") != "" {
		return nil
	}
	if m := r.member(k.key); m != nil && m.Kind != observe.Habit && m.Kind != observe.Procedure {
		return m
	}
	return nil
}

// applyLink joins or opposes two rules on a model's word. It never joins two
// decided rules, since only a person may.
func (r *replay) applyLink(l Link) {
	a, b := r.groupOf(r.member(l.A)), r.groupOf(r.member(l.B))
	if a == nil || b == nil || a == b || !a.isStated() || !b.isStated() {
		return
	}
	if len(b.history) > 0 {
		a, b = b, a
	}
	switch {
	case l.Opposite:
		a.oppose(b)
	case len(b.history) == 0 && !a.opposes(b) && a.openAt(b.members[0].Time) && !r.contradicts(a, b.members[0]):
		r.absorb(a, b)
	}
}
