package ingest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anyJSON(depth int) *rapid.Generator[any] {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{`"`, `\`, `":"`, "}", ",", "x", "é", "\n"}), 0, 6)
	text := rapid.Map(pieces, func(parts []string) string { return strings.Join(parts, "") })
	kinds := []*rapid.Generator[any]{text.AsAny(), rapid.SampledFrom([]any{nil, true, -1.5, 1e30})}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(anyJSON(depth-1), 0, 3).AsAny(), anyObject(depth-1).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func anyObject(depth int) *rapid.Generator[map[string]any] {
	return rapid.MapOfN(rapid.SampledFrom([]string{"keep", "drop", "inner", `odd"\`}), anyJSON(depth), 0, 4)
}

// plainFilter applies a filter to a decoded value.
func plainFilter(value any, f *filter) any {
	if f == whole {
		return value
	}
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = plainFilter(value[i], f)
		}
	case map[string]any:
		for key := range value {
			if inner := f.of(key); inner == nil {
				delete(value, key)
			} else {
				value[key] = plainFilter(value[key], inner)
			}
		}
	}
	return value
}

func TestSkimAgreesWithAPlainFilter(t *testing.T) {
	f := without("drop").with("inner", only("keep"))
	rapid.Check(t, func(t *rapid.T) {
		record, _ := json.Marshal(anyObject(3).Draw(t, "record"))
		var got, want any
		_ = json.Unmarshal(record, &want)
		if err := json.Unmarshal([]byte(new(skimmer).skim(string(record), f)), &got); err != nil {
			t.Fatal(err)
		}
		if want = plainFilter(want, f); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		torn := string(record[:rapid.IntRange(1, len(record)-1).Draw(t, "tear")]) + strings.TrimSpace(copilotPrompt("next"))
		if skimmed := new(skimmer).skim(torn, f); wellFormed(skimmed) {
			t.Fatalf("%s passes as %s", torn, skimmed)
		}
	})
}

func TestLeadingType(t *testing.T) {
	for head, want := range map[string]string{
		`{"type":"user","x":1}`:                         "user",
		`{"cwd":"/w","type":"progress","data":{`:        "progress",
		`{"message":{"id":"m","type":"message"},"type"`: "",
		`{"text":"a,\"type\":\"progress\"","type":"us`:  "",
		`{"type":"\u0075ser"}`:                          "",
	} {
		if got := leadingType(head); got != want {
			t.Errorf("%s: got %q, want %q", head, got, want)
		}
	}
}

func TestFiltersKeepAllThatTheDecodersRead(t *testing.T) {
	logs := recorded(t, "copilot/*", "agents/*")
	var filtered [][]Event
	for _, log := range logs {
		filtered = append(filtered, mustRead(t, log))
	}
	defer func(formats []logFormat) { logFormats = formats }(slices.Clone(logFormats))
	for i := range logFormats {
		logFormats[i].reads = nil
	}
	for i, log := range logs {
		if want := mustRead(t, log); !reflect.DeepEqual(filtered[i], want) {
			t.Errorf("a filter changes the events of the log that starts %.200s", log)
		}
	}
}

func BenchmarkClaudeLog(b *testing.B) {
	output, _ := json.Marshal(strings.Repeat("    12→\tif err := run(\"a\"); err != nil {\n", 100))
	log := strings.Repeat(`{"parentUuid":"p","cwd":"/w","sessionId":"s","type":"user","message":{"content":[{"tool_use_id":"t","type":"tool_result","content":`+
		string(output)+`}]},"uuid":"u","timestamp":"2026-09-07T09:00:00Z","toolUseResult":{"file":{"content":`+string(output)+"}}}\n", 1000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		mustRead(b, log)
	}
}
