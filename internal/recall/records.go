package recall

import (
	"fmt"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

const rulesCache = "recall-rules"

// recordSource indexes rules or memory records. They are few, so that is done for each search.
func (s *search) recordSource(kind Kind, records []Record) source {
	s.records[kind] = records
	b := newBuilder()
	for _, r := range records {
		b.addGroup(r.ID, 0, document{text: r.Text, time: r.Time, repository: r.Project})
	}
	return source{b.segment, kind, nil}
}

// record returns the rule or memory record that recordSource indexed as e.
func (s *search) record(e entry) Record { return s.records[e.source.kind][e.number-e.offset] }

// approvedRules returns the rules that are in force today. They have a cache of
// their own, since deriving them needs the whole store.
func (s *search) approvedRules() ([]Record, error) {
	if s.LedgerDamaged = s.catalog.LedgerDamaged; s.LedgerDamaged || len(s.catalog.Decisions) == 0 {
		return nil, nil
	}
	parts := []string{s.forgotten, s.ws.Now().Format(time.DateOnly), fmt.Sprint(s.ws.Store.FolderStamps())}
	for i := range s.catalog.Decisions {
		parts = append(parts, s.catalog.Decisions[i].ID)
	}
	cacheKey := strings.Join(parts, "\n")
	records, ok := workspace.LoadCache[[]Record](s.ws, rulesCache, cacheKey)
	if ok {
		return records, nil
	}
	snapshot, err := s.ws.Read()
	if err != nil {
		return nil, err
	}
	if s.cold {
		s.ws.KeepCaches()
	}
	forgotten := snapshot.Forgotten()
	for _, r := range snapshot.Rules() {
		if r.Status == rules.Approved {
			records = append(records, ruleRecord(r, forgotten))
		}
	}
	s.saved(workspace.SaveCache(s.ws, rulesCache, cacheKey, records))
	return records, nil
}

// ruleRecord anchors a rule where it was last said, if that is still stored.
func ruleRecord(r rules.Rule, forgotten workspace.Forgotten) Record {
	record := Record{ID: r.ID, Text: strings.TrimSpace(r.Text + "\n\n" + r.Body), Tier: r.Tier, About: r.About}
	if r.Scope != rules.Personal {
		record.Project = r.Scope
	}
	if approval := r.Approval(); approval != nil {
		record.Time = approval.At
	}
	for i := range r.Evidence {
		if o := r.Evidence[i]; !forgotten.Sessions[o.SessionID] {
			record.SessionID, record.TurnID, record.Anchor = o.SessionID, o.TurnID, o.Anchor
		}
	}
	return record
}
