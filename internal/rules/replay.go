package rules

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
)

// replay sorts members into groups under one ledger. Decided groups come first,
// and other evidence only joins them, so nothing new can fuse two decided rules.
type replay struct {
	*Mined
	ledger ledger
	today  string
	groups []*group
	homes  map[*member]*group
	// added are the stand-ins of the rules that a person added, by id.
	added map[string]*member

	// index numbers the wordings.
	index    meaning.Index
	wordings []*wording
	byKey    map[uint64]*group
	// approved tells apart the rules that were approved in the same words for different scopes.
	approved map[scoped]*group
}

// Rules applies decisions to what was mined, and ranks the result. Today is the local date, as YYYY-MM-DD.
func (m *Mined) Rules(decisions []Decision, today string) Set {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := &replay{
		Mined: m, ledger: readLedger(decisions), today: today,
		homes: make(map[*member]*group, len(m.statements)+len(m.corpus.derived)), added: map[string]*member{},
		byKey: make(map[uint64]*group, len(m.sentences)), approved: map[scoped]*group{},
	}
	r.groupDecided()
	r.placeStatements()
	r.placeHabits()
	r.placeWorkflows()
	r.applyDetachments()

	r.groups = slices.DeleteFunc(r.groups, func(g *group) bool { return g.into != nil })
	trustModel := trustsModel(r.groups)
	for _, g := range r.groups {
		r.describe(g, trustModel)
	}
	r.groups = slices.DeleteFunc(r.groups, func(g *group) bool { return g.rule == nil })
	thinHabits(r.groups)
	r.noteConflicts()
	return rank(r.groups)
}

// placeStatements groups all that was said, using the most reliable kinds of match first.
func (r *replay) placeStatements() {
	for _, g := range r.groups {
		if g.isStated() {
			r.indexDecided(g)
		}
	}
	for _, k := range r.findings.keyed {
		r.placeFindings(k)
	}
	for _, o := range r.statements {
		if r.groupOf(o) == nil {
			r.place(o)
		}
	}
	for _, g := range r.groups {
		if g.into == nil && g.isStated() {
			r.addRestatements(g)
		}
	}
	for _, c := range r.clusters {
		r.placeCluster(c)
	}
	for _, l := range r.findings.links {
		r.applyLink(l)
	}
}

// member returns the member with the id, or nil.
func (r *replay) member(id string) *member {
	if m := cmp.Or(r.byID[id], r.habits.byID[id], r.added[id]); m != nil {
		return m
	}
	return r.corpus.find(id)
}

func (r *replay) newGroup() *group {
	g := &group{}
	r.groups = append(r.groups, g)
	return g
}

func (r *replay) groupOf(m *member) *group {
	if g := r.homes[m]; g != nil {
		return g.root()
	}
	return nil
}

func (r *replay) assign(m *member, g *group) { r.homes[m], g.members = g, append(g.members, m) }

// absorb makes other a part of g.
func (r *replay) absorb(g, other *group) {
	if other == g {
		return
	}
	other.into = g
	g.members, g.clusters = append(g.members, other.members...), append(g.clusters, other.clusters...)
	g.cited, g.opposites = append(g.cited, other.cited...), append(g.opposites, other.opposites...)
	r.record(g, other.decisions...)
}

// record adds the decisions at these places of the ledger to g.
func (r *replay) record(g *group, places ...int) {
	if len(places) == 0 {
		return
	}
	g.decisions = slices.Compact(slices.Sorted(slices.Values(append(g.decisions, places...))))
	g.history, g.standing = nil, nil
	for _, i := range g.decisions {
		g.history = append(g.history, r.ledger.decisions[i])
		if r.ledger.standing[i] {
			g.standing = append(g.standing, r.ledger.decisions[i])
		}
	}
}

// mostOf returns the eligible group that holds the most of the members.
func (r *replay) mostOf(members []*member, eligible func(g *group, held int) bool) (best *group) {
	held, most := map[*group]int{}, 0
	var holders []*group
	for _, m := range members {
		if g := r.groupOf(m); g != nil {
			if held[g]++; held[g] == 1 {
				holders = append(holders, g)
			}
		}
	}
	for _, g := range holders {
		if held[g] > most && eligible(g, held[g]) {
			best, most = g, held[g]
		}
	}
	return best
}
