package ingest

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func isCodexRecord(object gjson.Result) bool {
	switch object.Get("type").Str {
	case "session_meta", "event_msg", "response_item", "turn_context", "compacted":
		return object.Get("payload").IsObject()
	case "message":
		return object.Get("role").Exists() && object.Get("content.0.type").Str == "input_text"
	case "":
		return isOldestHeader(object)
	}
	return false
}

func isOldestHeader(object gjson.Result) bool {
	return object.Get("id").Type == gjson.String && object.Get("timestamp").Exists() &&
		(object.Get("instructions").Exists() || object.Get("git").Exists())
}

// codexDecoder reads a Codex rollout in any of its three layouts.
type codexDecoder struct {
	out *emitter
	// started is the session's own start, and session the marks of all its events.
	started time.Time
	hasMeta bool
	session Marks
	source  string
	// enveloped and paginated tell the layouts apart.
	enveloped, paginated bool
	// own is where the session started, parent where the session it forks did,
	// and current what was last emitted.
	own, parent, current Place
	dir                  string
	forked               bool
	parentMarks          Marks

	// turn is the current one of turns. A command's item can arrive after its turn has ended.
	turn  *codexTurn
	turns map[string]*codexTurn
	// reviewing lasts through a review, and reviewerAsked from the reviewer's prompt on.
	reviewing, reviewerAsked bool
	// questions are the request_user_input calls that await an answer.
	questions map[string]bool
}

// codexTurn is one prompt and all that follows from it.
type codexTurn struct {
	id string
	// replayedFrom is the first start of a turn that a fork copied.
	replayedFrom time.Time
	// counts numbers the turn's events of each kind, which have no ids of their own.
	counts [Refused + 1]int
}

func newCodexDecoder(out *emitter) decoder {
	return &codexDecoder{out: out, turn: &codexTurn{}, turns: map[string]*codexTurn{}, questions: map[string]bool{}}
}

func (d *codexDecoder) chatter(head string) bool {
	switch typeOf(head) {
	case "compacted":
		return true
	case "event_msg", "response_item":
		switch gjson.Get(head, "payload.type").Str {
		case "token_count", "reasoning", "agent_reasoning", "exec_command_end", "custom_tool_call_output":
			return true
		case "function_call_output":
			// A refusal is short.
			return len(d.questions) == 0 && len(head) > 2048
		}
	}
	return false
}

func (d *codexDecoder) decode(record gjson.Result) {
	kind, payload := record.Get("type").Str, record.Get("payload")
	if !payload.IsObject() {
		switch {
		case d.enveloped:
			// What looks like a record of the oldest layout is the payload of a torn one.
		case !d.hasMeta && isOldestHeader(record):
			d.meta(record)
		default:
			d.item(record, 0)
		}
		return
	}
	d.enveloped = true
	d.out.clock(record.Get("timestamp"))
	switch kind {
	case "session_meta":
		d.meta(payload)
	case "turn_context":
		d.beginTurn(payload)
		d.moveTo(payload.Get("cwd").Str)
	case "event_msg":
		d.notice(payload)
	case "response_item":
		d.item(payload, Copy)
	}
}

func (d *codexDecoder) finish() {}

// meta reads a session's header. A second one is that of the parent of a fork.
func (d *codexDecoder) meta(meta gjson.Result) {
	place := Place{
		Dir:    own(meta.Get("cwd")),
		Remote: own(meta.Get("git.repository_url")),
		Branch: own(meta.Get("git.branch")),
		Head:   own(meta.Get("git.commit_hash")),
	}
	if d.hasMeta {
		if !d.forked {
			d.parentMarks, _ = codexOrigin(meta)
			d.parent, d.forked = place, true
		}
		return
	}
	d.hasMeta, d.own, d.paginated = true, place, meta.Get("history_mode").Str == "paginated"
	d.session, d.source = codexOrigin(meta)
	d.out.clock(meta.Get("timestamp"))
	d.started = d.out.time
	d.out.emit(Event{Kind: Start, ID: own(meta.Get("id")), Source: "codex", Marks: d.session})
	d.moveTo("")
}

// codexOrigin reads who started a session: marks, or else a source other than the user.
func codexOrigin(meta gjson.Result) (Marks, string) {
	switch source, thread := meta.Get("source"), meta.Get("thread_source"); {
	case source.Get("subagent").Exists() || source.Get("internal").Exists() || thread.Str == "subagent":
		return Subagent, ""
	case source.Str == "exec" || source.Str == "mcp" || meta.Get("originator").Str == "codex_exec":
		return Headless, ""
	case thread.Str == "user":
		return 0, ""
	case source.IsObject():
		return 0, "custom"
	default:
		return 0, own(thread)
	}
}

func (d *codexDecoder) beginTurn(payload gjson.Result) {
	// Early versions number their turns from 0 in every session.
	id := payload.Get("turn_id")
	if len(id.Str) < 16 || id.Str == d.turn.id {
		return
	}
	if d.turn = d.turns[id.Str]; d.turn == nil {
		d.turn = &codexTurn{id: own(id)}
		d.turns[d.turn.id] = d.turn
		if at := payload.Get("started_at").Int(); d.forked && at > 0 && at < d.started.Unix() {
			d.turn.replayedFrom = time.Unix(at, 0).UTC()
		}
	}
	d.moveTo(d.dir)
}

// moveTo emits the place of the current turn, if it changed. The git facts are
// recorded once, so they hold only in or below the folder where that was.
func (d *codexDecoder) moveTo(dir string) {
	place := d.own
	if !d.turn.replayedFrom.IsZero() {
		place = d.parent
	}
	if d.dir = strings.Clone(dir); dir != "" && dir != place.Dir {
		if !within(dir, place.Dir) {
			place = Place{}
		}
		place.Dir = d.dir
	}
	if place != d.current {
		d.current = place
		d.out.emit(Event{Kind: Moved, Place: &place, Time: d.started})
	}
}

// within reports whether dir is root or lies below it, on any system.
func within(dir, root string) bool {
	rest, ok := strings.CutPrefix(dir, strings.TrimRight(root, `/\`))
	return ok && (root == "" || rest == "" || rest[0] == '/' || rest[0] == '\\')
}

// event starts an event of the current turn.
func (d *codexDecoder) event(kind Kind) Event {
	e := Event{Kind: kind, Marks: d.session | Review.when(d.reviewing), Source: d.source, Time: d.turn.replayedFrom}
	e.Marks |= d.parentMarks.when(!d.turn.replayedFrom.IsZero())
	if d.turn.id != "" {
		d.turn.counts[kind]++
		e.ID = d.turn.id + "#" + strconv.Itoa(d.turn.counts[kind])
	} else if d.forked && d.out.time.Sub(d.started) < 2*time.Second {
		// With no turn ids, only its speed gives a replay away.
		e.Marks |= Copy
	}
	return e
}

// say emits a message. Its item's id, if it has one, is steadier than its place in the turn.
func (d *codexDecoder) say(kind Kind, id gjson.Result, text string, marks Marks) {
	e := d.event(kind)
	if e.Text, e.Marks = text, e.Marks|marks; id.Str != "" && d.turn.id != "" {
		e.ID = d.turn.id + "#" + id.Str
	}
	d.reviewerAsked = d.reviewing && (d.reviewerAsked || kind == User)
	d.out.emit(e)
}
