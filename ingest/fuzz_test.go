package ingest

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzCopilot(f *testing.F) {
	fuzzReader(f, "copilot/1.0.12-*", "copilot/1.0.102-ask-user", "field/0[1346]-*")
}
func FuzzCapture(f *testing.F) { fuzzReader(f, "captures/*") }
func FuzzClaude(f *testing.F)  { fuzzReader(f, "agents/claude-*") }
func FuzzCodex(f *testing.F)   { fuzzReader(f, "agents/codex-*") }

func fuzzReader(f *testing.F, seeds ...string) {
	for _, seed := range recorded(f, seeds...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		events, err := readAll(strings.NewReader(input))
		if _, syntax := errors.AsType[*SyntaxError](err); err != nil && !syntax && !errors.Is(err, ErrUnknownFormat) {
			t.Fatalf("an error of no known kind: %v", err)
		}
		lines := strings.Count(input, "\n") + strings.Count(input, "\r") + 2
		for _, e := range events {
			if e.Line < 1 || e.Line > lines || (e.Kind == Moved) != (e.Place != nil) {
				t.Fatalf("in %d lines, the event %+v", lines, e)
			}
		}
		if again, _ := readAll(iotest.HalfReader(strings.NewReader(input))); !reflect.DeepEqual(events, again) {
			t.Fatal("the events depend on how the input arrives")
		}
	})
}
