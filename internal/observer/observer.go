// Package observer has a model find the standing rules in a store's turns. It
// owns what is sent, the prompts, and the checks on what comes back.
//
// Nothing that a model says is trusted. A finding is kept only if it quotes the
// person, and then only as an observation, from which a pending rule may follow.
// Each answer is stored as it arrives, so a failure costs only its own call.
package observer

import (
	"cmp"
	"context"
	"time"

	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/workspace"
)

// The defaults of [Options].
const (
	DefaultBatchTokens = 16000
	DefaultTimeout     = 10 * time.Minute
)

// Options says what to ask about, and how much at a time.
type Options struct {
	Filter
	// Model names who answers. It is stored with each answer.
	Model string
	// Again also asks about the turns that another model, or another version of the prompt, examined.
	Again bool
	// Merge ends the run with a call that names duplicate and opposed rules.
	Merge bool
	// BatchTokens bounds the turns of one call. Known rules add up to a quarter of that.
	BatchTokens int
	// Limit bounds the calls of the run, unless it is zero. Parallel bounds those made at once.
	Limit, Parallel int
	// Timeout bounds one call.
	Timeout time.Duration
	// Started and Ended, if set, are told of each call, from the caller's goroutine.
	Started, Ended func(Call)
}

// Call is one prompt and what came of it.
type Call struct {
	// Number counts from 1.
	Number int
	Prompt string
	// Turns is zero for the call that merges, and Left is the turns still queued.
	Turns, Left int
	// Rules counts the known rules in the prompt.
	Rules int
	// Err says why the call failed. Retried says that its turns were queued again, in smaller batches.
	Err     error
	Retried bool
}

// Tokens estimates the size of the prompt.
func (c Call) Tokens() int { return plain.Tokens(len(c.Prompt)) }

// Report is what a run did, or would do.
type Report struct {
	// Turns were examined, in Sessions. Waiting more were chosen and were not.
	Turns    int `json:"turns"`
	Sessions int `json:"sessions"`
	Waiting  int `json:"waiting"`
	// OtherAgents counts the turns held back because they were said to another agent.
	OtherAgents int `json:"other_agents"`
	// Calls includes those that failed. Tokens and AnswerTokens are estimates.
	Calls        int `json:"calls"`
	Tokens       int `json:"tokens"`
	AnswerTokens int `json:"answer_tokens"`
	// Found counts the findings that were kept.
	Found     int       `json:"found"`
	Discarded Discarded `json:"discarded"`
	// Merged and Opposed count the pairs of rules that the last pass named.
	Merged  int `json:"merged"`
	Opposed int `json:"opposed"`
	// Failures are the calls whose turns still wait.
	Failures []Call `json:"-"`
	// Stopped says that the run ended early, since more calls would have failed too.
	Stopped bool `json:"stopped"`
}

// run is the state of one [Plan] or [Run].
type run struct {
	Options
	ws     *workspace.Workspace
	scope  scope
	report Report

	queue queue
	known []knownRule
	// compared has the first observation of each rule that a merge has seen.
	compared map[string]bool
	rejected rejectedQuotes
	// batchSize is in bytes. It shrinks when a prompt overflows.
	batchSize int
	sessions  map[string]bool
	// failuresInRow counts the calls that failed since the last good one.
	failuresInRow int
}

func newRun(ws *workspace.Workspace, o Options) (*run, error) {
	o.Timeout, o.Parallel = cmp.Or(o.Timeout, DefaultTimeout), max(1, o.Parallel)
	s, err := ws.Read()
	if err = cmp.Or(err, ws.Scanner.Mask(&o.Model)); err != nil {
		return nil, err
	}
	r := &run{
		Options: o, ws: ws, scope: scope{o.Filter, ws.Settings.Exclude}, rejected: rejectedIn(s.Rules()),
		batchSize: cmp.Or(o.BatchTokens, DefaultBatchTokens) * plain.BytesPerToken, sessions: map[string]bool{},
	}
	err = r.chooseTurns(s)
	if r.report.Waiting = len(r.queue); err == nil {
		err = r.loadRules(s)
	}
	return r, err
}

// Plan reports what [Run] would send, and tells Started of each call. It sends and
// writes nothing. Its prompts lack the rules that the earlier calls would find.
func Plan(ws *workspace.Workspace, o Options) (Report, error) {
	r, err := newRun(ws, o)
	if err != nil {
		return Report{}, err
	}
	for len(r.queue) > 0 && r.mayCall() {
		r.countExamined(r.nextRequest().batch)
	}
	if r.Merge && r.mayCall() && (r.report.Turns > 0 || r.needsMerge()) {
		r.mergeRequest()
	}
	return r.report, nil
}

// Run asks a model about the waiting turns, and stores its answers. A call that
// fails is in the report. An error comes from the store, the scanner or the
// context, and the report then covers what was stored before it.
func Run(ctx context.Context, ws *workspace.Workspace, asker model.Asker, o Options) (Report, error) {
	r, err := newRun(ws, o)
	if err != nil {
		return Report{}, err
	}
	if err = r.find(ctx, asker); err == nil && r.Merge && r.mayCall() {
		err = r.merge(ctx, asker)
	}
	return r.report, err
}
