package propose

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/store"
)

// planner decides, oldest session first, which turns the store lacks.
type planner struct {
	*batch
	report  *Report
	dropped dropCounts
	// claimed has each turn that several sessions of this run hold, and the one
	// that will store it, once that is known.
	claimed map[string]string
	// originals maps each imported turn that is a copy to the session that has it.
	originals map[string]string
}

// plan makes the report of a dry run, and the jobs that a real run carries out.
func (b *batch) plan(sessions []*session) (*Report, []*job, error) {
	report, err := b.newReport()
	if err != nil {
		return nil, nil, err
	}
	report.Candidates = slices.Grow(report.Candidates, len(sessions))
	p := planner{b, report, dropCounts{}, sharedTurns(sessions), b.findOriginals(sessions)}
	var jobs []*job
	for _, s := range sessions {
		if s.Silent {
			continue
		}
		j, err := p.session(s)
		if err != nil {
			return nil, nil, err
		}
		if !j.empty() {
			b.stored.add(s.ID, &j)
			jobs = append(jobs, &j)
		}
	}
	report.Dropped = p.dropped
	slices.SortStableFunc(report.Unanchored, func(x, y Unanchored) int { return y.Sessions - x.Sessions })
	return report, jobs, nil
}

func (b *batch) newReport() (*Report, error) {
	r := &Report{
		Status: DryRun, RuleList: RuleList{Rules: []Rule{}}, Candidates: []Candidate{}, Written: []string{}, Blocked: []Blocked{}, Skipped: []Skipped{},
		Unanchored: []Unanchored{}, Search: b.search, Remasked: append([]string{}, b.exposed...),
		Note: "candidates and rules are proposals; nothing reaches an agent until a person approves it",
	}
	var err error
	if r.Warnings, err = storeWarnings(b.ws, b.stored.Snapshot); err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, b.exposedDecisions()...)
	if a := b.fallback; a != nil {
		r.Repository, r.Branch, r.Head = a.Repository, a.Branch, a.Head
		if err := b.scanner.Mask(&r.Repository, &r.Branch); err != nil {
			return nil, err
		}
		r.Project = store.ProjectKey(r.Repository)
	}
	return r, nil
}

func (p *planner) session(s *session) (j job, err error) {
	p.report.LogsExamined += len(s.files)
	skip := s.Skip
	if s.Grouped && skip != HasLog && skip != Forgotten && !p.inWindow(s) {
		skip = OutsideWindow
	}
	skipped := Skipped{SessionID: s.ID, Source: s.Source, Reason: skip}
	switch skip {
	case OutsideWindow:
		// Whether its id is known depends on whether it had to be opened.
		skipped.SessionID = ""
		fallthrough
	case HasLog, Forgotten:
		p.report.Skipped = append(p.report.Skipped, skipped)
		return j, nil
	}
	p.report.Warnings = append(p.report.Warnings, s.Warnings...)
	p.report.Blocked = append(p.report.Blocked, s.Blocked...)
	for _, u := range s.Unanchored {
		p.addUnanchored(u)
	}

	listed, err := p.candidates(s, &j)
	if err != nil {
		return j, err
	}
	if !listed && s.Blocked == nil {
		skipped.Reason = cmp.Or(skip, CopiedSession)
		p.report.Skipped = append(p.report.Skipped, skipped)
	}
	if s.cached || skip == Unreadable || skip == NotALog {
		return j, nil
	}
	// A log that was rewound to nothing still has observations to retract.
	if s.Blocked == nil && (skip == "" || s.Grouped && (skip == NoTurns || skip == HeadlessRun)) {
		j.observations = p.observations(s)
	}
	j.withdrawal = p.withdrawal(s)
	return j, nil
}

// candidates adds a session's parts to the report and to its job, and says whether any had a turn of its own.
func (p *planner) candidates(s *session, j *job) (listed bool, err error) {
	dropped, first := s.Dropped, len(p.report.Candidates)
	for _, pt := range s.Parts {
		entry, fresh, overflow := p.candidate(s, pt)
		if len(overflow.Turns) > 0 {
			if err := p.scanOverflow(&overflow); err != nil {
				return false, err
			}
			j.overflow = append(j.overflow, overflow)
		}
		if copies := len(pt.Turns) - entry.Turns; copies > 0 {
			// The session's own counts are cached, and must not change.
			dropped = dropCounts{dropRepeated: copies}.add(dropped)
		}
		if entry.Turns == 0 {
			continue
		}
		if len(fresh.Turns) > 0 {
			j.candidates = append(j.candidates, plannedCandidate{fresh, len(p.report.Candidates)})
		}
		p.report.Candidates = append(p.report.Candidates, entry)
	}
	p.dropped.add(dropped)
	if len(p.report.Candidates) == first {
		return false, nil
	}
	// The first candidate carries the whole session's counts.
	p.report.Candidates[first].Dropped = dropped
	if len(j.candidates) > 0 && j.candidates[0].entry == first {
		j.candidates[0].Dropped = dropped
	}
	return true, nil
}

func (p *planner) addUnanchored(u Unanchored) {
	if i := slices.IndexFunc(p.report.Unanchored, func(other Unanchored) bool { return other.Folder == u.Folder }); i >= 0 {
		p.report.Unanchored[i].Sessions += u.Sessions
		p.report.Unanchored[i].Turns += u.Turns
	} else {
		p.report.Unanchored = append(p.report.Unanchored, u)
	}
}

// sharedTurns returns as keys the ids that several sessions hold, as a fork and its
// parent do. Sorting takes far less memory than a map of all the ids would.
func sharedTurns(sessions []*session) map[string]string {
	var ids []*string
	for _, s := range sessions {
		for _, pt := range s.Parts {
			for i := range pt.Turns {
				ids = append(ids, &pt.Turns[i].ID)
			}
		}
	}
	slices.SortFunc(ids, func(a, b *string) int { return cmp.Compare(*a, *b) })
	shared := map[string]string{}
	for i := 1; i < len(ids); i++ {
		if *ids[i] == *ids[i-1] {
			shared[*ids[i]] = ""
		}
	}
	return shared
}

// owner returns the session that holds a turn, or that has claimed a shared one, or "".
func (p *planner) owner(turnID string) string {
	if original := p.originals[turnID]; original != "" {
		return original
	}
	if stored, ok := p.stored.StoredTurn(turnID); ok {
		return stored.Candidate.SessionID
	}
	return p.claimed[turnID]
}

// candidate returns a part's entry in the report, the candidate that holds its new
// turns, and the overflow that the store lacks.
func (p *planner) candidate(s *session, pt *part) (entry Candidate, fresh store.Candidate, overflow store.Overflow) {
	entry = Candidate{
		SessionID: s.ID, Agent: s.Agent, Verified: s.Verified, Source: s.Source, SourceHash: s.SourceHash,
		Status: Unchanged,
	}
	fresh = store.Candidate{
		SessionID: s.ID, Agent: s.Agent, Producer: s.Producer, Verified: s.Verified, ObservedAt: s.Start, ExtractedAt: p.Now,
		Source: store.Tilde(s.Source, p.UserHome), SourceHash: s.SourceHash,
	}
	if s.Start.IsZero() {
		fresh.ObservedAt = p.Now
	}
	own, lacking := make([]int, 0, len(pt.Turns)), make([]int, 0, len(pt.Turns))
	for i, t := range pt.Turns {
		switch p.owner(t.ID) {
		case "":
			if _, shared := p.claimed[t.ID]; shared {
				p.claimed[t.ID] = s.ID
			}
			lacking = append(lacking, i)
			fresh.Redactions += t.Masks
			fallthrough
		case s.ID:
			own = append(own, i)
		}
	}
	fresh.Turns = pt.turnsAt(lacking)
	store.Number(fresh.Turns)

	if p.Show {
		entry.Transcript = []Turn{}
	}
	overflow = store.Overflow{SessionID: s.ID, Repository: pt.Repository}
	unstored := fresh.Turns
	for _, i := range own {
		stored, ok := p.stored.StoredTurn(pt.Turns[i].ID)
		if !ok {
			stored.Turn, unstored = &unstored[0], unstored[1:]
		} else if entry.Anchor = reported(stored.Candidate.Anchor()); p.Write {
			entry.Artifact = stored.Candidate.Name
		}
		entry.count(stored.Turn, pt.Turns[i])
		if !s.cached && stored.Overflow == "" {
			if text := pt.overflowOf(i, stored.Turn); text != "" {
				overflow.Turns = append(overflow.Turns, store.OverflowTurn{ID: stored.ID, Text: text})
			}
		}
		if t := stored.Turn; p.Show && t.Number > 0 {
			entry.Transcript = append(entry.Transcript, Turn{t.ID, t.Role.String(), pt.turns[i].Text, t.Time, reported(*t.Anchor), pt.Turns[i].Truncated, !ok})
		}
	}
	if entry.Artifact != "" {
		entry.Artifact = p.ws.Store.Path(entry.Artifact)
	}
	if entry.NewTurns = len(fresh.Turns); entry.NewTurns > 0 {
		entry.Status, entry.Anchor, entry.Artifact = New, reported(fresh.Anchor()), ""
	}
	for i := range fresh.Turns {
		if t := &fresh.Turns[i]; t.Number == 0 {
			t.Text = "" // as it will be read back
		}
	}
	pt.turns, pt.overflow, pt.cuts = nil, nil, nil // the job has what is still needed
	return entry, fresh, overflow
}

// turnsAt returns the turns at the indexes. A first run wants all, and needs no copy.
func (pt *part) turnsAt(indexes []int) []store.Turn {
	if len(indexes) == len(pt.turns) {
		return pt.turns
	}
	turns := make([]store.Turn, len(indexes))
	for i, at := range indexes {
		turns[i] = pt.turns[at]
	}
	return turns
}

func (c *Candidate) count(t *store.Turn, facts turnFacts) {
	c.Turns++
	c.Redactions += facts.Masks
	if t.Role == store.User {
		c.HumanTurns++
	}
	if t.Number == 0 {
		c.OmittedTurns++
		return
	}
	c.TurnsWritten++
	if facts.Truncated {
		c.TruncatedTurns++
	}
}

func reported(a anchor.Anchor) Anchor {
	return Anchor{a.Repository, a.Branch, a.Head, string(a.Source)}
}
