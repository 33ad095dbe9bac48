package ingest

import (
	"slices"
	"strings"
)

// claudeQueue follows the messages that were typed while the agent was busy.
// Most reach the log again as a user record or an attachment, but in older
// versions the queue's own record is the only copy of one sent mid-turn.
type claudeQueue struct {
	waiting []Event
	// removed have left the queue, and no other copy of them has appeared yet.
	removed []Event
	// dequeued says that the next prompt comes from the queue.
	dequeued bool
	// overtaker is the last prompt that was assumed to leave the queue ahead of an older notification.
	overtaker string
}

// maxQueue bounds the work of searching the queue. Nobody types that far ahead.
const maxQueue = 1000

func (q *claudeQueue) apply(r claudeRecord, out *emitter) {
	switch r.operation {
	case "enqueue":
		if len(q.waiting) == maxQueue {
			unsent(&q.waiting, out)
		}
		// No uuid names it, and a fork does not copy it.
		id := r.sessionID + "@" + out.time.String()
		q.waiting = append(q.waiting, Event{Kind: User, ID: id, Line: out.line, Time: out.time, Text: joinedText(r.content), Marks: Queued})
	case "dequeue":
		q.take(joinedText(r.content))
		q.dequeued = true
	case "remove":
		if e, ok := q.take(joinedText(r.content)); ok {
			q.removed = append(q.removed, e)
			if len(q.waiting) > 0 && q.waiting[0].Line < e.Line {
				q.overtaker = strings.TrimSpace(e.Text)
			}
		}
	case "popAll":
		unsent(&q.waiting, out)
	}
}

// take removes the entry with this text. With none named it is the oldest, but
// a prompt goes before a notification.
func (q *claudeQueue) take(text string) (Event, bool) {
	if len(q.waiting) == 0 {
		return Event{}, false
	}
	i := indexOfText(q.waiting, text)
	if text == "" || i < 0 {
		i = max(0, slices.IndexFunc(q.waiting, func(e Event) bool { return !strings.HasPrefix(e.Text, "<") }))
	}
	e := q.waiting[i]
	q.waiting = slices.Delete(q.waiting, i, i+1)
	return e, true
}

// recorded notes that a message has a record of its own.
func (q *claudeQueue) recorded(text string) {
	if len(q.removed) > 0 {
		// Attachments follow their removals one for one, even where the texts differ.
		i := max(0, indexOfText(q.removed, text))
		q.removed = slices.Delete(q.removed, i, i+1)
	} else if i := indexOfText(q.waiting, text); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

// prompted notes a user record, and reports whether its text was emitted already.
// One that did not come from the queue was typed at an idle prompt, so whatever
// still waits was lost with an earlier process.
func (q *claudeQueue) prompted(text string, out *emitter) (repeated bool) {
	switch i := indexOfText(q.removed, text); {
	case i >= 0:
		q.removed = slices.Delete(q.removed, i, i+1)
	case q.dequeued:
		repeated = q.overtaker != "" && q.overtaker == strings.TrimSpace(text)
	case !strings.HasPrefix(text, "<") && !strings.HasPrefix(text, "[Request interrupted"):
		unsent(&q.waiting, out)
	}
	q.overtaker = ""
	return repeated
}

// deliver emits the removed messages, once the agent's next step shows that no
// other copy will come.
func (q *claudeQueue) deliver(session Marks, out *emitter) {
	for _, e := range q.removed {
		e.Marks |= session
		out.emit(e)
	}
	q.removed, q.dequeued = nil, false
}

// abandon accounts for what is left at the end of the log.
func (q *claudeQueue) abandon(out *emitter) {
	unsent(&q.removed, out)
	unsent(&q.waiting, out)
}

func unsent(list *[]Event, out *emitter) {
	for _, e := range *list {
		e.Marks |= Unsent
		out.emit(e)
	}
	*list = nil
}

func indexOfText(list []Event, text string) int {
	text = strings.TrimSpace(text)
	return slices.IndexFunc(list, func(e Event) bool { return strings.TrimSpace(e.Text) == text })
}
