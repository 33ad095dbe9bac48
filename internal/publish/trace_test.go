package publish

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/rules"
)

func (w *world) trace(id string) *Trace {
	p := w.publisher()
	r, err := p.Rules().Find(id)
	w.check(err)
	trace, err := TraceRule(w.ws, p.Snapshot, r, TraceOptions{Getenv: noVariables})
	w.check(err)
	return trace
}

func TestSaidAgainCountsSinceTheApproval(t *testing.T) {
	w := newWorld(t)
	const text = "Always use pnpm."
	say := func() { w.say("acme/api", "main", text) }
	say()
	id := w.approve(text, "acme/api", rules.Instructions)
	say()
	w.publish(Instructions)
	say()
	w.retire(id)
	w.decide(id, rules.Decision{Action: rules.Undo})
	say()
	if trace := w.trace(id); len(trace.Evidence) != 5 || trace.SaidAgain != (SaidAgain{AfterApproval: 3, AfterPublication: 2}) {
		t.Errorf("%d observations, said again %+v", len(trace.Evidence), trace.SaidAgain)
	}
	w.decide(id, approval("Use pnpm for every install.", "acme/api", rules.Instructions))
	if again := w.trace(id).SaidAgain; again != (SaidAgain{}) {
		t.Errorf("a new wording starts at %+v", again)
	}
}

func TestTraceChecksTheFiles(t *testing.T) {
	w := newWorld(t)
	id := w.approve("Use pnpm. Always.", "acme/api", rules.Instructions)
	want := func(states ...State) {
		t.Helper()
		var got []State
		for _, place := range w.trace(id).Published {
			got = append(got, place.State)
		}
		if !slices.Equal(got, states) {
			t.Errorf("got %v, want %v", got, states)
		}
	}
	want()
	w.publish(Instructions)
	record := "records/" + w.publish(Memory).held[0].File
	want(Present, Present)
	w.decide(id, approval("Use pnpm.", "acme/api", rules.Instructions))
	want(Outdated, Outdated)
	for _, name := range []string{"AGENTS.md", record} {
		w.write(name, strings.Replace(w.read(name), "pnpm", "yarn", 1))
	}
	want(Edited, Edited)
	w.write("AGENTS.md", "# Mine\n")
	w.check(os.Remove(w.path(record)))
	want(Missing, Unchecked)
	w.decide(id, approval("Use pnpm.", rules.Personal, rules.Decisions))
	w.publish(Instructions)
	w.publish(Memory)
	w.publish(Context)
	want(Removed, Removed, Present)
	w.decide(id, approval("Use pnpm.", rules.Personal, rules.QualityBar))
	want(Removed, Removed, Outdated)
	w.publish(Context)
	want(Removed, Removed, Present)
	w.retire(id)
	want(Removed, Removed, Outdated)
	if file := w.trace(id).Published[2].File; file != "~/ctx/process/quality-bar.md" {
		t.Errorf("the file is %s", file)
	}
}

func TestOutdatedFiles(t *testing.T) {
	w := newWorld(t)
	want := func(files ...OutdatedFile) {
		t.Helper()
		if got, err := OutdatedFiles(w.Context(), w.ws, w.publisher().Snapshot, noVariables); err != nil || !slices.Equal(got, files) {
			t.Errorf("got %v and %v, want %v", got, err, files)
		}
	}
	id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
	want()
	w.publish(Instructions)
	want()
	w.retire(id)
	want(OutdatedFile{Path: w.path("AGENTS.md")})
	w.write("AGENTS.md", strings.Replace(w.read("AGENTS.md"), "pnpm", "yarn", 1))
	want(OutdatedFile{w.path("AGENTS.md"), w.path("AGENTS.md") + ":1: the block for acme/api was edited by hand"})
	w.check(os.Remove(w.path("AGENTS.md")))
	want()
}
