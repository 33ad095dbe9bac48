package observer

import (
	"context"
	"errors"

	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/plain"
)

// maxFailuresInRow is how many calls in a row may fail before the run stops.
const maxFailuresInRow = 3

// request is a call with what its answer is checked against.
type request struct {
	Call
	question model.Question
	batch    batch
	known    []knownRule
	answer   string
}

func (r *run) mayCall() bool {
	return !r.report.Stopped && (r.Limit == 0 || r.report.Calls < r.Limit)
}

// start counts a call that is about to be made.
func (r *run) start(question model.Question, b batch, known []knownRule) *request {
	r.report.Calls++
	call := Call{Number: r.report.Calls, Prompt: question.Prompt, Turns: len(b), Left: len(r.queue), Rules: len(known)}
	r.report.Tokens += call.Tokens()
	if r.Started != nil {
		r.Started(call)
	}
	return &request{Call: call, question: question, batch: b, known: known}
}

// ask makes the call. It touches no state of the run, so several can go on at once.
func (r *run) ask(ctx context.Context, asker model.Asker, req *request) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	req.answer, req.Err = asker.Ask(ctx, req.question)
}

// end counts a call's outcome, and decides whether the run goes on.
func (r *run) end(req *request) {
	r.report.AnswerTokens += plain.Tokens(len(req.answer))
	switch {
	case errors.Is(req.Err, context.Canceled):
		return
	case req.Err == nil:
		r.failuresInRow = 0
	case errors.Is(req.Err, model.ErrOverflow) && len(req.batch) > 1:
		req.Retried = true
		r.batchSize = min(r.batchSize, req.batch.size()/2)
		r.queue.putBack(req.batch)
	default:
		r.report.Failures = append(r.report.Failures, req.Call)
		r.failuresInRow++
		lasting := errors.Is(req.Err, model.ErrLoggedOut) || errors.Is(req.Err, model.ErrUnreachable)
		r.report.Stopped = r.report.Stopped || lasting || r.failuresInRow >= maxFailuresInRow
	}
	if r.Ended != nil {
		r.Ended(req.Call)
	}
}
