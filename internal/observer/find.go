package observer

import (
	"cmp"
	"context"
	"slices"

	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
)

func (r *run) nextRequest() *request {
	const knownShare = 4
	b, known := r.queue.take(r.batchSize), fitting(r.known, r.batchSize/knownShare)
	return r.start(findQuestion(known, b), b, known)
}

// find works through the queue. Only the calls run in other goroutines.
func (r *run) find(ctx context.Context, asker model.Asker) error {
	calls, cancel := context.WithCancel(ctx)
	defer cancel()
	answered, running := make(chan *request), 0
	var err error
	for {
		for ; running < r.Parallel && len(r.queue) > 0 && r.mayCall() && calls.Err() == nil; running++ {
			req := r.nextRequest()
			go func() {
				r.ask(calls, asker, req)
				answered <- req
			}()
		}
		if running == 0 {
			return cmp.Or(err, ctx.Err())
		}
		req := <-answered
		running--
		if err == nil {
			if err = r.receive(ctx, req); err != nil {
				cancel()
			}
		}
	}
}

// receive checks and stores the answer to one batch.
func (r *run) receive(ctx context.Context, req *request) error {
	var answer findAnswer
	if req.Err == nil {
		answer, req.Err = parseAnswer[findAnswer](req.answer)
	}
	if r.end(req); req.Err != nil {
		return nil //nolint:nilerr // a failed call is in the report
	}
	found, err := newChecker(r, req).check(answer)
	if err != nil {
		return err
	}
	stored, err := r.save(ctx, answersFor(req.batch, found))
	for _, a := range stored {
		r.report.Found += len(a.Observations)
		for i := range a.Observations {
			r.known = learn(r.known, &a.Observations[i])
		}
	}
	if err == nil {
		r.countExamined(req.batch)
	}
	return err
}

func (r *run) countExamined(b batch) {
	for _, t := range b {
		r.sessions[t.session()] = true
	}
	r.report.Turns, r.report.Sessions = r.report.Turns+len(b), len(r.sessions)
	r.report.Waiting -= len(b)
}

// answersFor divides a batch's findings by session and repository.
func answersFor(b batch, found map[*turn][]observe.Observation) answerSet {
	var answers answerSet
	for _, t := range b {
		a := answers.of(t.session(), t.Anchor.Repository)
		a.Turns, a.Observations = append(a.Turns, t.ID), append(a.Observations, found[t]...)
	}
	return answers
}

// answerSet has one answer for each session and repository.
type answerSet []*store.Answer

func (s *answerSet) of(session, repository string) *store.Answer {
	i := slices.IndexFunc(*s, func(a *store.Answer) bool { return a.SessionID == session && a.Repository == repository })
	if i < 0 {
		i, *s = len(*s), append(*s, &store.Answer{SessionID: session, Repository: repository})
	}
	return (*s)[i]
}
