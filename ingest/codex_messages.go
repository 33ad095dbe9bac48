package ingest

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// unnumbered starts an event of the current turn, with no id.
func (d *codexDecoder) unnumbered(kind Kind) Event {
	replayed := !d.turn.replayedFrom.IsZero()
	// With no turn ids, a fork's copied history is known only by being logged right after the start.
	copied := d.turn.id == "" && d.forked && d.out.time.Sub(d.started) < 2*time.Second
	return Event{
		Kind: kind, Source: d.source, Time: cmp.Or(d.turn.replayedFrom, d.turn.importedFrom),
		Marks: d.session | d.parentMarks.when(replayed) | Review.when(d.reviewing) | Imported.when(d.turn.imported) | Copy.when(copied),
	}
}

// event starts an event of the current turn.
func (d *codexDecoder) event(kind Kind) Event {
	e := d.unnumbered(kind)
	if d.turn.id != "" {
		d.turn.counts[kind]++
		e.ID = d.turn.id + "#" + strconv.Itoa(d.turn.counts[kind])
	}
	return e
}

// say emits a message. Its item's id, if it has one, is a more stable id than its position in the turn.
func (d *codexDecoder) say(kind Kind, id gjson.Result, text string, marks Marks) {
	e := d.event(kind)
	if e.Text, e.Marks = text, e.Marks|marks; id.Str != "" && d.turn.id != "" {
		e.ID = d.turn.id + "#" + id.Str
	}
	d.reviewerAsked = d.reviewing && (d.reviewerAsked || kind == User)
	if kind != User {
		d.goalEchoes = false
		d.out.emit(e)
		return
	}
	if d.source == automationSource {
		d.source = ""
	}
	d.prompt = strings.TrimPrefix(strings.TrimSpace(text), "/goal ")
	e.Marks |= Copy.when(d.goalEchoes && d.prompt == d.goal)
	if answers, ok := lateAnswers(text); ok {
		d.out.answer(e, d.offered, answers...)
		return
	}
	d.out.emit(e)
}

// lateAnswers reads the answers to questions that the agent asked without waiting.
// They come back as JSON in a user message, beside the agent's questions.
func lateAnswers(text string) (answers []string, ok bool) {
	const tag = "send_user_message_question_reply>"
	before, body, opened := strings.Cut(text, "<"+tag)
	body, closed := strings.CutSuffix(strings.TrimSpace(body), "</"+tag)
	// An editor puts its context first.
	before = strings.TrimSpace(before)
	if !opened || !closed || before != "" && !strings.HasSuffix(before, "## My request for Codex:") && !strings.HasSuffix(before, "## My request:") {
		return nil, false
	}
	for _, reply := range gjson.Parse(body).Array() {
		if answer := reply.Get("answer"); answer.Type == gjson.String {
			answers = append(answers, answer.Str)
		}
	}
	return answers, len(answers) > 0
}

// argument emits what was typed after a slash command that leaves no user message.
func (d *codexDecoder) argument(text string) {
	e := d.unnumbered(User)
	d.turn.arguments++
	e.ID = "+" + cmp.Or(d.turn.id, d.id) + "#" + strconv.Itoa(d.turn.arguments)
	// It belongs neither to a review that was cut short nor to an import before it.
	if e.Text, e.Marks = strings.Clone(text), e.Marks&^(Review|Imported); d.turn.imported {
		e.Time = time.Time{}
	}
	d.out.emit(e)
}

// beginReview emits the instructions of a /review, if the person gave their own.
func (d *codexDecoder) beginReview(request gjson.Result) {
	d.reviewing, d.reviewerAsked = true, false
	// Before requests had a target, the hint repeated a prompt that was typed.
	switch prompt := request.Get("prompt").Str; {
	case request.Get("target.type").Str == "custom":
		d.argument(request.Get("target.instructions").Str)
	case prompt != "" && prompt == request.Get("user_facing_hint").Str:
		d.argument(prompt)
	}
}

// goalUpdated reads an event that also follows every change of status. The
// model can set a goal too, but only from within a turn.
func (d *codexDecoder) goalUpdated(payload gjson.Result) {
	goal := payload.Get("goal")
	unused := goal.Get("tokensUsed").Int() == 0
	d.setGoal(goal.Get("objective").Str, !isSet(payload.Get("turnId")) && !isSet(payload.Get("turn_id")) && (unused || d.goal != ""))
}

// setGoal notes the thread's objective, and emits a new one that was typed.
func (d *codexDecoder) setGoal(objective string, typed bool) {
	if objective = strings.TrimSpace(objective); objective == "" || objective == d.goal {
		return
	}
	d.goal = strings.Clone(objective)
	if d.goalEchoes = typed && objective != d.prompt; d.goalEchoes {
		d.argument(objective)
	}
}
