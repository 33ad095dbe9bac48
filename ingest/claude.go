package ingest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// isClaudeRecord wants a session id, which the messages that a progress record
// nests lack, or one of the two types that open a log without one.
func isClaudeRecord(object gjson.Result) bool {
	switch object.Get("type").Str {
	case "":
		return false
	case "summary":
		return object.Get("leafUuid").Exists()
	case "file-history-snapshot":
		return true
	}
	return object.Get("sessionId").Type == gjson.String
}

// claudeDecoder reads a Claude Code session log.
type claudeDecoder struct {
	out       *emitter
	sessionID string
	place     Place
	queue     claudeQueue
	// worktree is the last worktree that the session entered, and mainDir where it came from.
	worktree, mainDir string
	// session holds the marks of the last conversation record.
	session Marks
	// attended says that the last prompt was marked as a person's. Remote Control
	// has a script's entrypoint, and only that mark tells the two apart.
	attended bool
}

func newClaudeDecoder(out *emitter) decoder { return &claudeDecoder{out: out} }

func (d *claudeDecoder) skippable(head string) bool {
	// Bookkeeping records have their type before any nested object. A reply has it after the whole message.
	switch leadingType(head[:min(len(head), 512)]) {
	case "", "user", "assistant", "attachment", "queue-operation", "worktree-state":
		return false
	}
	return true
}

func (d *claudeDecoder) decode(record gjson.Result) {
	switch r := parseClaudeRecord(record); r.kind {
	case "worktree-state":
		d.noteWorktree(record.Get("worktreeSession"))
	case "queue-operation":
		d.out.clock(r.stamp)
		d.queue.apply(r, d.out)
	case "user":
		d.enter(&r)
		d.user(&r)
	case "assistant":
		d.enter(&r)
		d.queue.deliver(d.session, d.out)
		d.assistant(&r)
	case "attachment":
		if r.attachment.Get("type").Str == "queued_command" {
			d.enter(&r)
			d.queuedCommand(r)
		}
	}
}

func (d *claudeDecoder) finish() { d.queue.abandon(d.out) }

// enter notes the session and the place, which every conversation record repeats.
func (d *claudeDecoder) enter(r *claudeRecord) {
	d.out.clock(r.stamp)
	d.attended = r.fromPerson() || d.attended && r.source != "sdk"
	r.marks |= Headless.when(r.scripted() && !d.attended)
	d.session = r.marks & (Headless | Subagent)
	if r.sessionID != "" && r.sessionID != d.sessionID {
		d.sessionID = strings.Clone(r.sessionID)
		d.out.emit(Event{Kind: Start, ID: d.sessionID, Source: "claude-code", Marks: d.session, Line: d.out.line})
	}
	place := Place{Dir: r.cwd, Branch: r.branch}
	if d.worktree != "" && within(r.cwd, d.worktree) {
		place.MainDir = d.mainDir
	}
	if r.cwd != "" && !r.marks.Has(Subagent) && place != d.place {
		place.Dir, place.Branch = strings.Clone(r.cwd), strings.Clone(r.branch)
		d.place = place
		d.out.emit(Event{Kind: Moved, Place: new(place)})
	}
}

// noteWorktree reads a worktree-state record, which is null once the session has left.
func (d *claudeDecoder) noteWorktree(state gjson.Result) {
	if state.IsObject() {
		d.worktree, d.mainDir = copyOf(state.Get("worktreePath")), copyOf(state.Get("originalCwd"))
	}
}

// event starts the event of one of a record's blocks.
func (r *claudeRecord) event(kind Kind, block int) Event {
	return Event{Kind: kind, ID: partID(copyOf(r.uuid), block), Marks: r.marks, Source: r.source}
}

// joinedText returns all the text in content.
func joinedText(content gjson.Result) string {
	var texts []string
	for _, block := range blocks(content) {
		if block.kind == "text" {
			texts = append(texts, copyOf(block.text))
		}
	}
	return strings.Join(texts, "\n\n")
}

func (d *claudeDecoder) assistant(r *claudeRecord) {
	r.marks |= Meta.when(r.model == "<synthetic>")
	for i, block := range blocks(r.body) {
		e := r.event(Assistant, i)
		if block.kind == "text" {
			e.Text = copyOf(block.text)
			d.out.emit(e)
			continue
		}
		switch e.Call = copyOf(block.call); block.tool {
		case "Bash", "PowerShell":
			d.out.command(e, copyOf(block.input.Get("command")))
		case "Edit", "MultiEdit", "Write", "NotebookEdit":
			d.out.edits(e, copyOf(block.input.Get("file_path")), copyOf(block.input.Get("notebook_path")))
		}
	}
}
