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
	trace, err := TraceRule(w.ws, p.Snapshot, r)
	w.check(err)
	return trace
}

func TestSaidAgainCountsOnlyWhileTheRuleHeld(t *testing.T) {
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
	w.retire(id)
	w.publish(Instructions)
	say()
	w.decide(id, approval(text, "acme/api", rules.Instructions))
	say()
	if trace := w.trace(id); len(trace.Evidence) != 7 || trace.SaidAgain != (SaidAgain{AfterApproval: 4, AfterPublication: 2}) {
		t.Errorf("%d observations, said again %+v", len(trace.Evidence), trace.SaidAgain)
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
