package propose

import (
	"context"
	"slices"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// A password is often said bare in one place and labelled as one in another. The
// scanner remembers what it finds in a run, and this file masks those values in
// the run's other sessions and in what is stored already.

// shareSecrets mines again the sessions that hold a value found in another.
func (b *batch) shareSecrets(ctx context.Context, sessions []*session) ([]*session, error) {
	fresh := func(s *session) bool { return !s.cached && len(s.Parts) > 0 }
	// The values of unchanged logs were looked for in the store by an earlier run.
	b.foundSecrets = slices.ContainsFunc(sessions, func(s *session) bool { return !s.cached && s.HasSecrets })
	if !slices.ContainsFunc(sessions, fresh) {
		return sessions, nil
	}
	// No value is ever cached, so a log that has one is read again.
	sessions, err := b.mineAgain(ctx, sessions, func(s *session) bool { return s.cached && s.HasSecrets })
	if err != nil || !b.scanner.Collected() {
		return sessions, err
	}
	b.masksCollected = true
	return b.mineAgain(ctx, sessions, func(s *session) bool { return fresh(s) && b.holdsCollected(s.texts()) })
}

// holdsCollected is true if the scanner fails, so that the next scan reports that.
func (b *batch) holdsCollected(texts []string) bool {
	_, findings, err := b.scanner.RedactCollected(texts...)
	return err != nil || len(findings) > 0
}

// texts returns all of a session's text that could be stored.
func (s *session) texts() (texts []string) {
	for _, pt := range s.Parts {
		texts = append(texts, pt.cuts...)
		for _, t := range pt.turns {
			texts = append(texts, t.Text, t.Anchor.Branch, pt.overflow[t.ID])
		}
		for _, o := range pt.observations {
			texts = append(texts, o.Quote)
		}
	}
	return texts
}

// findExposed lists the stored sessions that hold in clear a value that the run found.
func (b *batch) findExposed(ctx context.Context) ([]string, error) {
	if !b.foundSecrets || !b.scanner.Collected() {
		return nil, nil
	}
	ids, err := inParallel(ctx, b.Workers, b.stored.SessionIDs(), func(id string) (string, error) {
		if b.holdsCollected(slices.Concat(b.ws.Store.TextCopies(b.stored.SessionFiles(id))...)) {
			return id, nil
		}
		return "", nil
	})
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" }), err
}

// remask replaces the files of the exposed sessions, and deletes the caches.
func (b *batch) remask(tx *workspace.Tx) error {
	// The caches go first: a run that is killed would not find the value again to delete them.
	if err := b.ws.DropCaches(); err != nil {
		return err
	}
	for _, id := range b.exposed {
		_, _, err := tx.Remask(b.stored.SessionFiles(id), func(texts []string) ([]string, error) {
			masked, _, err := b.scanner.RedactCollected(texts...)
			return masked, err
		})
		if err != nil {
			return err
		}
	}
	snapshot, err := tx.Read()
	if err == nil {
		b.stored = newStored(snapshot)
	}
	return err
}

// exposedDecisions warns of each decision that quotes a value. The ledger is never rewritten.
func (b *batch) exposedDecisions() (warnings []Warning) {
	for _, d := range b.stored.Decisions {
		if b.foundSecrets && b.holdsCollected([]string{d.Text, d.Body, d.Reason}) {
			warnings = append(warnings, Warning{
				Source:  b.ws.Store.Path(store.LedgerDir + "/" + d.ID + store.LedgerKind.Ext),
				Message: "this decision quotes a value that a log now shows to be a credential; delete the file and decide again, and change the credential",
			})
		}
	}
	return warnings
}

// keepMasks gives a turn its stored text if that has more masks. The log that
// labelled the value may be gone, and mining again must not bring the value back.
func (b *batch) keepMasks(it *item) {
	stored, ok := b.stored.StoredTurn(it.id)
	if !ok {
		return
	}
	// The store lacks what was pasted past the cut, and any masks in that.
	if start, _ := store.Cut(it.text); hasMoreMasks(stored.Text, start) || hasMoreMasks(stored.Whole(), it.text) {
		it.text = stored.Whole()
	}
}

func hasMoreMasks(text, other string) bool {
	masks := len(store.MaskPattern.FindAllStringIndex(text, -1))
	return masks > 0 && masks > len(store.MaskPattern.FindAllStringIndex(other, -1))
}
