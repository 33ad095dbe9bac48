package observer

import (
	"context"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/workspace"
)

// save stores answers and returns those that it stored. The lock is not held
// while a model thinks, so a session may have been forgotten since it was sent.
func (r *run) save(ctx context.Context, answers answerSet) (stored answerSet, err error) {
	err = r.ws.Update(ctx, func(tx *workspace.Tx) error {
		s, err := tx.Read()
		if err != nil {
			return err
		}
		forgotten := s.Forgotten()
		r.drop(forgotten)
		for _, a := range answers {
			if forgotten.Sessions[a.SessionID] {
				continue
			}
			a.Observations = slices.DeleteFunc(a.Observations, func(o observe.Observation) bool { return forgotten.Turns[o.TurnID] })
			a.Model, a.Prompt, a.At = r.Model, PromptVersion, r.ws.Now().UTC().Truncate(time.Second)
			file, err := a.Encode()
			if err == nil {
				err = tx.Put(file)
			}
			if err != nil {
				return err
			}
			stored = append(stored, a)
		}
		return nil
	})
	return stored, err
}

// drop keeps what was forgotten out of the calls that follow.
func (r *run) drop(forgotten workspace.Forgotten) {
	queued := len(r.queue)
	r.queue = slices.DeleteFunc(r.queue, func(t *turn) bool { return forgotten.Sessions[t.session()] || forgotten.Turns[t.ID] })
	r.report.Waiting -= queued - len(r.queue)
	r.known = slices.DeleteFunc(r.known, func(k knownRule) bool {
		return forgotten.Sessions[k.first.SessionID] || forgotten.Sessions[k.textSession]
	})
}
