package workspace

import (
	"fmt"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

const approvedCache = "approved"

// Approved returns the approved rules, best first and masked, without their
// evidence. It serves hooks, so with a cache it lists only the ledger and the
// folders, however many sessions there are. It fails while a ledger file is unreadable.
func (w *Workspace) Approved() (rules.Set, error) {
	saved, ok := LoadCache[datedRules](w, approvedCache, w.approvedKey())
	if !ok || !saved.holdsOn(w.Now().Format(time.DateOnly)) {
		s, err := w.Read()
		if err == nil {
			err = s.CheckLedger()
		}
		if err != nil {
			return nil, err
		}
		saved = s.approved()
	}
	return Masked(w.Scanner, saved.Set)
}

// approvedKey changes with any ledger file, and when a session's file is added or removed.
func (w *Workspace) approvedKey() string {
	return fmt.Sprint(w.Store.List(store.LedgerKind.Folder), w.Store.List(store.AmendmentKind.Folder), w.Store.FolderStamps())
}

func (s *Snapshot) approved() datedRules {
	var approved rules.Set
	for _, r := range s.Rules() {
		if r.Status == rules.Approved {
			r.Members, r.Evidence, r.Counterexamples, r.History, r.Standing = nil, nil, nil, nil, nil
			approved = append(approved, r)
		}
	}
	// Any rule's last day can end a dispute, and so approve its opposite.
	return datedRules{s.today, lastDay(s.Rules(), s.today), approved}
}
