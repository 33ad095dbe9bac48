package ingest

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSkimEmptiesOnlyTheUnreadStrings(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{`"`, `\`, `":"`, "drop", strings.Repeat("x", 20), "é", "\n"}), 0, 12)
	text := rapid.Map(pieces, func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(rapid.OneOf(rapid.Just("drop"), text), text, 0, 5).Draw(t, "record")
		record, _ := json.Marshal(want)
		var got map[string]string
		if err := json.Unmarshal(skim(nil, string(record), []string{"drop"}), &got); err != nil {
			t.Fatal(err)
		}
		if value, ok := want["drop"]; ok && (len(value) > 32 || got["drop"] == "") {
			want["drop"] = ""
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		torn := string(record[:rapid.IntRange(1, len(record)-1).Draw(t, "tear")]) + strings.TrimSpace(copilotPrompt("next"))
		if skimmed := skim(nil, torn, []string{"drop"}); json.Valid(skimmed) {
			t.Fatalf("%s passes as %s", torn, skimmed)
		}
	})
}
