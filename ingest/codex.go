package ingest

import (
	"cmp"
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

var codexReads = without().with("payload", without("base_instructions", "encrypted_content", "last_agent_message").
	with("content", without("image_url")).
	with("item", without("stdout", "aggregated_output", "formatted_output")))

// codexDecoder reads a Codex rollout in any of its three layouts.
type codexDecoder struct {
	out *emitter
	// id and started are the session's own, and session the marks of all its events.
	id      string
	started time.Time
	hasMeta bool
	session Marks
	source  string
	// enveloped and paginated tell the layouts apart.
	enveloped, paginated bool
	// startPlace is where the session started, parent where the session it forks did,
	// and current what was last emitted.
	startPlace, parent, current Place
	dir                         string
	forked                      bool
	parentID                    string
	parentMarks                 Marks

	// turn is the current one of turns. A command's item can arrive after its turn has ended.
	turn  *codexTurn
	turns map[string]*codexTurn
	// reviewing lasts through a review, and reviewerAsked from the reviewer's prompt on.
	reviewing, reviewerAsked bool
	// questions are the request_user_input calls that await an answer.
	questions map[string]bool
	// offered are the choices of the questions that were asked without waiting.
	offered choices
	// goal is the thread's last objective, and prompt its last prompt. A client can
	// send both for one /goal; goalEchoes says that the prompt may still come.
	goal, prompt string
	goalEchoes   bool
}

// codexTurn is one prompt and all that follows from it.
type codexTurn struct {
	id string
	// replayedFrom is the first start of a turn that a fork copied.
	replayedFrom time.Time
	// importedFrom is the start, in the other agent's log, of a turn that was imported.
	importedFrom time.Time
	imported     bool
	// counts numbers the turn's events of each kind, which have no ids of their own,
	// and arguments those of the slash commands that followed it.
	counts    [Refused + 1]int
	arguments int
}

func newCodexDecoder(out *emitter) decoder {
	d := &codexDecoder{out: out, turn: &codexTurn{}, turns: map[string]*codexTurn{}, questions: map[string]bool{}}
	if out.tornHeader != "" {
		d.session, d.source = tornCodexOrigin(out.tornHeader)
	}
	return d
}

func (d *codexDecoder) skippable(head string) bool {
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
		Dir:    copyOf(meta.Get("cwd")),
		Remote: copyOf(meta.Get("git.repository_url")),
		Branch: copyOf(meta.Get("git.branch")),
		Head:   copyOf(meta.Get("git.commit_hash")),
	}
	if d.hasMeta {
		if !d.forked {
			d.parentMarks, _ = codexOrigin(meta)
			d.parent, d.parentID, d.forked = place, copyOf(meta.Get("id")), true
		}
		return
	}
	d.hasMeta, d.startPlace, d.paginated = true, place, meta.Get("history_mode").Str == "paginated"
	// After a torn header this one can be the parent's, so the marks of both hold.
	marks, source := codexOrigin(meta)
	d.id, d.session, d.source = copyOf(meta.Get("id")), d.session|marks, source
	d.out.clock(meta.Get("timestamp"))
	d.started = d.out.time
	d.out.emit(Event{Kind: Start, ID: d.id, Source: "codex", Marks: d.session})
	d.moveTo("")
}

func (d *codexDecoder) beginTurn(payload gjson.Result) {
	// Early versions number their turns from 0 in every session.
	id := payload.Get("turn_id").Str
	if len(id) < 16 {
		return
	}
	// Every import numbers its turns from 1.
	imported := strings.HasPrefix(id, "external-import-turn-")
	if imported {
		id = d.firstID() + "/" + id
	}
	if id == d.turn.id {
		return
	}
	if d.turn = d.turns[id]; d.turn == nil {
		d.turn = &codexTurn{id: strings.Clone(id), imported: imported}
		d.turns[d.turn.id] = d.turn
		switch at := payload.Get("started_at").Int(); {
		case at <= 0 || at >= d.started.Unix():
		case d.forked:
			d.turn.replayedFrom = time.Unix(at, 0).UTC()
		case imported:
			d.turn.importedFrom = time.Unix(at, 0).UTC()
		}
	}
	d.moveTo(d.dir)
}

// firstID returns the id of the session whose history the log opens with.
func (d *codexDecoder) firstID() string { return cmp.Or(d.parentID, d.id) }

// moveTo emits the place of the current turn, if it changed. The git facts are
// recorded once, so they hold only in or below the folder where that was.
func (d *codexDecoder) moveTo(dir string) {
	place := d.startPlace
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
