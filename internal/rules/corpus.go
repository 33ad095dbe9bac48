package rules

import (
	"cmp"
	"encoding/hex"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/observe"
)

// corpus is the clauses of all the person's turns. A text that was typed many
// times is analysed and indexed once.
type corpus struct {
	// texts and clauses are in the order in which they were first said.
	texts   []*text
	clauses []clause
	// terms numbers the keywords' words, and postings lists by term the clauses that hold it.
	terms    map[uint64]int32
	postings [][]*clause
	// remarks counts by term the postings that are only remarks.
	remarks []int32
	// quoted holds by turn id the current members that quote the turn.
	quoted map[string][]*member
	stored map[string]*member
	// sessions is how many there are.
	sessions int

	// The rest are caches.
	derived     map[occurrence]*member
	derivedByID map[string]*member
	byDigest    map[[6]byte]clausePlace
	restated    map[string][]*member
}

// text is one distinct text, and the turns that have it.
type text struct {
	observe.Analysis
	// turns are oldest first, and firsts the first of each session.
	turns, firsts []*Turn
	// sessions are the numbers of the sessions of firsts.
	sessions []int32
	// boilerplate says that an earlier text has the same prose around a different
	// paste, as the prompts that an editor writes do.
	boilerplate bool
}

type clause struct {
	*observe.Clause
	text *text
	// terms are the numbers of the Keywords.
	terms []int32
	// order is what it asks for: its own words, or those that a complaint stands for, if any.
	order string
	// copies and the first byte are kept here since loops over many clauses read them.
	copies  int
	initial byte
}

func (c *clause) quote() string { return c.text.turns[0].Text[c.Start:c.End] }

// occurrence is a clause in one of its text's turns.
type occurrence struct {
	*clause
	turn *Turn
}

func (o occurrence) id() string { return observe.NewID(o.turn.ID, o.quote()) }

func newCorpus(in *Input, statements []*member, stored map[string]*member) *corpus {
	c := &corpus{
		terms: map[uint64]int32{}, quoted: map[string][]*member{}, stored: stored,
		derived: map[occurrence]*member{}, derivedByID: map[string]*member{}, restated: map[string][]*member{},
	}
	for _, m := range statements {
		if len(m.copies) > 0 {
			c.quoted[m.TurnID] = append(c.quoted[m.TurnID], m)
		}
	}
	c.addTurns(in)
	for _, members := range c.quoted {
		for _, a := range members {
			a.overlaps = slices.DeleteFunc(slices.Clone(members), func(b *member) bool { return a == b || !a.sharesWords(b) })
		}
	}
	c.indexClauses()
	for _, m := range statements {
		m.reported = c.reported(m.keywords)
	}
	return c
}

// inOrder returns the turns oldest first, each once.
func inOrder(turns []Turn) []*Turn {
	type entry struct {
		nanos int64
		*Turn
	}
	entries := make([]entry, len(turns))
	for i := range turns {
		entries[i] = entry{turns[i].Time.UnixNano(), &turns[i]}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.nanos != b.nanos {
			return cmp.Compare(a.nanos, b.nanos)
		}
		return cmp.Or(cmp.Compare(a.ID, b.ID), trueFirst(a.Verified, b.Verified), cmp.Compare(a.SessionID, b.SessionID), cmp.Compare(a.Text, b.Text))
	})
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.nanos == b.nanos && a.ID == b.ID && a.Text == b.Text })
	ordered := make([]*Turn, len(entries))
	for i, e := range entries {
		ordered[i] = e.Turn
	}
	return ordered
}

func (c *corpus) addTurns(in *Input) {
	type quotedTurn struct {
		*Turn
		text *text
	}
	var quoted []quotedTurn
	byText := map[string]*text{}
	sessions, sessionID, session := map[string]int32{}, "", int32(0)
	for _, turn := range inOrder(in.Turns) {
		t := byText[turn.Text]
		if t == nil {
			t = &text{}
			c.texts, byText[turn.Text] = append(c.texts, t), t
		}
		if turn.SessionID != sessionID || len(sessions) == 0 {
			known := false
			if session, known = sessions[turn.SessionID]; !known {
				session = int32(len(sessions))
				sessions[turn.SessionID] = session
			}
			sessionID, c.sessions = turn.SessionID, len(sessions)
		}
		// Sessions seldom interleave further, and one that does is only weighed twice.
		if t.turns = append(t.turns, turn); !slices.Contains(t.sessions[max(0, len(t.sessions)-maxCopies):], session) {
			t.firsts, t.sessions = append(t.firsts, turn), append(t.sessions, session)
		}
		if c.quoted[turn.ID] != nil {
			quoted = append(quoted, quotedTurn{turn, t})
		}
	}
	c.analyze(in.Analyze)
	for _, turn := range quoted {
		for _, m := range c.quoted[turn.ID] {
			if m.turn == nil || strings.Contains(turn.Text, m.Quote) {
				m.locate(turn.Turn, turn.text.Clauses)
			}
		}
	}
}

func (c *corpus) analyze(analyzeAll func([]string) []observe.Analysis) {
	if analyzeAll == nil {
		analyzeAll = AnalyzeAll
	}
	texts, prose := make([]string, len(c.texts)), map[uint64]bool{}
	for i, t := range c.texts {
		texts[i] = t.turns[0].Text
	}
	for i, analysis := range analyzeAll(texts) {
		t := c.texts[i]
		t.Analysis, t.boilerplate = analysis, len(analysis.Clauses) > 1 && prose[analysis.Prose]
		prose[t.Prose] = true
	}
}

// AnalyzeAll applies [observe.Analyze] to each text, on every core.
func AnalyzeAll(texts []string) []observe.Analysis {
	analyses := make([]observe.Analysis, len(texts))
	var group sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(texts))
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(texts); i += workers {
				analyses[i] = observe.Analyze(texts[i])
			}
		})
	}
	group.Wait()
	return analyses
}

func (c *corpus) indexClauses() {
	clauses, keywords := 0, 0
	for _, t := range c.texts {
		for i := range t.Clauses {
			clauses, keywords = clauses+1, keywords+len(t.Clauses[i].Keywords)
		}
	}
	c.clauses = make([]clause, 0, clauses)
	terms := make([]int32, 0, keywords)
	for _, t := range c.texts {
		for i := 0; i < len(t.Clauses) && !t.boilerplate; i++ {
			c.clauses = append(c.clauses, clause{Clause: &t.Clauses[i], text: t, copies: t.copies(), initial: t.turns[0].Text[t.Clauses[i].Start]})
			added, start := &c.clauses[len(c.clauses)-1], len(terms)
			if added.order = added.quote(); added.Role == observe.Reminds {
				added.order = observe.AsOrder(added.order)
			}
			for _, k := range added.Keywords {
				term, known := c.terms[k.Word()]
				if !known {
					term = int32(len(c.terms))
					c.terms[k.Word()], c.postings, c.remarks = term, append(c.postings, nil), append(c.remarks, 0)
				}
				if added.Role == observe.Remarks {
					c.remarks[term]++
				}
				if terms = append(terms, term); added.Role != observe.Asks {
					c.postings[term] = append(c.postings[term], added)
				}
			}
			added.terms = terms[start:]
		}
	}
}

// said returns the turns in which a clause counts. A long text that was reused counts once.
func (c *clause) said() []*Turn {
	if c.text.Template != "" {
		return c.text.turns[:1]
	}
	return c.text.turns
}

// members returns a member for each turn in which the clause counts. Where a
// stored observation quotes the clause, that is the member.
func (c *corpus) members(of *clause) []*member {
	var members []*member
	for _, turn := range of.said() {
		quoted := c.quoted[turn.ID]
		if i := slices.IndexFunc(quoted, func(m *member) bool { return m.turn == turn && m.quotes(of.Start, of.End) }); i >= 0 {
			members = append(members, quoted[i])
		} else if m := c.derive(occurrence{of, turn}); c.stored[m.ID] == nil {
			members = append(members, m)
		}
	}
	return members
}

// The cues of the observations that are derived from turns.
const (
	repeatedCue   = "repeated"
	reminderCue   = "omission"
	suggestionCue = "suggestion"
)

// derive returns the observation of a clause. Its id is the one that the same
// quote of the same turn would have in an observations file.
func (c *corpus) derive(o occurrence) *member {
	m := c.derived[o]
	if m != nil {
		return m
	}
	// A turn may have the same clause twice.
	id := o.id()
	if m = c.derivedByID[id]; m == nil {
		m = o.turn.member(id, observe.Preference, o.quote())
		m.Weak, m.Cue, m.Template, m.points = true, repeatedCue, o.text.Template, o.Points
		switch o.Role {
		case observe.Reminds:
			m.Cue = reminderCue
		case observe.Suggests:
			m.Cue = suggestionCue
		default:
		}
	}
	c.derived[o], c.derivedByID[id] = m, m
	return m
}

func (t *Turn) member(id string, kind observe.Kind, quote string) *member {
	return newMember(&observe.Observation{
		ID: id, Kind: kind, SessionID: t.SessionID, Agent: t.Agent, Verified: t.Verified,
		TurnID: t.ID, Time: t.Time, Anchor: *t.Anchor, Quote: quote, Observer: observe.Version,
	}, fromTurn, t)
}

// find returns the member with the id, or nil. It finds a clause that a decision
// cites even when later turns have changed what the clause is grouped with.
func (c *corpus) find(id string) *member {
	if m := cmp.Or(c.stored[id], c.derivedByID[id]); m != nil {
		return m
	}
	digest, err := hex.DecodeString(id)
	if err != nil || len(digest) != len([6]byte{}) {
		return nil
	}
	if c.byDigest == nil {
		c.indexDigests()
	}
	at, ok := c.byDigest[[6]byte(digest)]
	if !ok {
		return nil
	}
	of := &c.clauses[at.clause]
	return c.derive(occurrence{of, of.said()[at.turn]})
}

// clausePlace is an index into the clauses, and one into that clause's turns.
type clausePlace struct{ clause, turn int32 }

func (c *corpus) indexDigests() {
	total := 0
	for i := range c.clauses {
		total += len(c.clauses[i].said())
	}
	c.byDigest = make(map[[6]byte]clausePlace, total)
	for i := range c.clauses {
		if of := &c.clauses[i]; of.Role != observe.Asks {
			for j, turn := range of.said() {
				c.byDigest[observe.Digest(turn.ID, of.quote())] = clausePlace{int32(i), int32(j)}
			}
		}
	}
}
