package ingest

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// said returns the messages and commands, less what damage may shift: their lines.
func said(events []Event) []Event {
	events = slices.DeleteFunc(ofKind(events, User, Assistant, Command), func(e Event) bool { return e.Marks.Has(Unsent) })
	for i := range events {
		events[i].Line = 0
	}
	return append([]Event{}, events...)
}

func TestCutAtAnyByteKeepsEveryWholeEvent(t *testing.T) {
	logs := recorded(t, "copilot/*", "agents/*")
	rapid.Check(t, func(t *rapid.T) {
		log := logs[rapid.IntRange(0, len(logs)-1).Draw(t, "log")]
		cut := rapid.IntRange(strings.IndexByte(log, '\n'), len(log)-1).Draw(t, "cut")
		whole := log[:strings.LastIndexByte(log[:cut+1], '\n')+1]
		got, _ := readAll(strings.NewReader(log[:cut]))
		want, _ := readAll(strings.NewReader(whole))
		if !reflect.DeepEqual(said(got), said(want)) {
			t.Fatalf("got %v\nwant %v", said(got), said(want))
		}
		if torn := cut > len(whole); torn != (len(ofKind(got, Damage)) == 1) {
			t.Fatalf("torn is %v, but the damage is %v", torn, ofKind(got, Damage))
		}
	})
}

func TestATornRecordCostsOnlyItself(t *testing.T) {
	logs := recorded(t, "copilot/*", "agents/claude-*", "agents/codex-0[12579]*")
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.SplitAfter(logs[rapid.IntRange(0, len(logs)-1).Draw(t, "log")], "\n")
		i := rapid.IntRange(1, len(lines)-3).Draw(t, "line")
		torn := lines[i][:rapid.IntRange(1, len(lines[i])-2).Draw(t, "tear")]
		before, after := strings.Join(lines[:i], ""), strings.Join(lines[i+1:], "")
		got, _ := readAll(strings.NewReader(before + torn + after))
		want, _ := readAll(strings.NewReader(before + after))
		if !reflect.DeepEqual(said(got), said(want)) {
			t.Fatalf("got %v\nwant %v", said(got), said(want))
		}
		if damage := ofKind(got, Damage); len(damage) != 1 || damage[0].Line != i+1 {
			t.Fatalf("the damage is %v, want one event on line %d", damage, i+1)
		}
	})
}

func TestNextOpenerAgreesWithAPlainSearch(t *testing.T) {
	pieces := rapid.SampledFrom(append([]string{"{", `"`, `{"`, `z"`, "{#", "x", "é", `{\"type"`, "        "}, openers...))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
		from, want := rapid.IntRange(0, len(text)).Draw(t, "from"), -1
		for _, opener := range openers {
			if i := strings.Index(text[from:], opener); i >= 0 && (want < 0 || from+i < want) {
				want = from + i
			}
		}
		if got := nextOpener(text, from); got != want {
			t.Fatalf("nextOpener(%q, %d) = %d, want %d", text, from, got, want)
		}
	})
}

func TestDamagedLines(t *testing.T) {
	prompt := strings.TrimSpace(copilotPrompt("kept"))
	for name, test := range map[string]struct {
		line, cause string
		want        []string
	}{
		"two records":       {prompt + prompt, "2 whole events", []string{"kept", "kept"}},
		"whole, then torn":  {prompt + `{"type":"hook.st`, "1 whole event", []string{"kept"}},
		"after NULs":        {"\x00\x00\x00" + prompt, "1 whole event", []string{"kept"}},
		"only NULs":         {"\x00\x00\x00", "NUL", nil},
		"type last":         {`{"type":"hook.start","data":{"x":"to{"id":"e","data":{"content":"kept"},"type":"user.message"}`, "1 whole", []string{"kept"}},
		"inside a torn one": {`{"type":"hook.start","data":{"input":` + prompt + `,"more":"to`, "cut short", nil},
		"too deep":          {`{"type":"user.message","data":` + strings.Repeat("[", 1<<20), "deeper than the limit", nil},
		"contrived":         {strings.Repeat(`{"type":`, 1<<17), "deeper than the limit", nil},
	} {
		t.Run(name, func(t *testing.T) {
			events := mustRead(t, copilotStart, test.line, "\n", copilotPrompt("next"))
			wantTexts(t, events, User, append(test.want, "next")...)
			if damage := ofKind(events, Damage); len(damage) != 1 || damage[0].Line != 2 || !strings.Contains(damage[0].Text, test.cause) {
				t.Errorf("the damage is %v, want %q on line 2", damage, test.cause)
			}
		})
	}
}

// filler reads as endless text.
type filler struct{}

func (filler) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func longLine(head string, size int64, tail string) io.Reader {
	return io.MultiReader(strings.NewReader(copilotStart+head), io.LimitReader(filler{}, size), strings.NewReader(tail+copilotPrompt("next")))
}

const toolOutput = `{"type":"tool.execution_complete","data":{"success":true,"result":{"content":"`

func TestLongLines(t *testing.T) {
	const prompt = `{"type":"user.message","data":{"content":"`
	for name, test := range map[string]struct {
		head, tail, cause string
		size              int64
		prompts           int
	}{
		"tool output":         {toolOutput, `"}}}` + "\n", "", 2 * maxLine, 1},
		"torn tool output":    {toolOutput, "", "1 whole event", 3 * firstBuffer, 1},
		"a long prompt":       {prompt, `"}}` + "\n", "", 15 << 20, 2},
		"past the limit":      {prompt, `"}}` + "\n", "limit of 64 MiB", maxLine, 1},
		"torn past the limit": {prompt, "", "1 whole event", maxLine, 1},
	} {
		t.Run(name, func(t *testing.T) {
			events, err := readAll(longLine(test.head, test.size, test.tail))
			prompts, damage := ofKind(events, User), ofKind(events, Damage)
			if err != nil || len(prompts) != test.prompts || prompts[len(prompts)-1].Text != "next" {
				t.Fatalf("%d prompts and error %v, want %d", len(prompts), err, test.prompts)
			}
			if (test.cause == "") != (len(damage) == 0) || len(damage) > 0 && !strings.Contains(damage[0].Text, test.cause) {
				t.Errorf("the damage is %v, want %q", damage, test.cause)
			}
		})
	}
}

func TestARecordGluedAtTheBuffersEdgeIsRecovered(t *testing.T) {
	for shift := -40; shift < 40; shift++ {
		events, _ := readAll(longLine(toolOutput, int64(firstBuffer-len(toolOutput)+shift), ""))
		wantTexts(t, events, User, "next")
	}
}

func TestToolOutputDoesNotGrowTheBuffer(t *testing.T) {
	lines := newLineReader(io.MultiReader(strings.NewReader(toolOutput), io.LimitReader(filler{}, 20*firstBuffer)))
	if l, ok := lines.next(func(string) bool { return true }); !ok || !l.truncated || len(lines.buf) != firstBuffer {
		t.Errorf("truncated is %v and the buffer has %d bytes", l.truncated, len(lines.buf))
	}
}
