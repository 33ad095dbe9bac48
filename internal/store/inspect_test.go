package store

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
)

func TestInspectPlacesTextAtItsLine(t *testing.T) {
	const word = "needle"
	at := anchor.Anchor{Repository: "acme/api", Branch: "main", Head: "3f2a9c1d", Source: anchor.FromLog}
	around := rapid.StringMatching(`[a#|<\\"': \n-]{0,20}`)
	rapid.Check(t, func(t *rapid.T) {
		text := around.Draw(t, "before") + word + around.Draw(t, "after")
		candidate, _ := Candidate{SessionID: "s", Turns: []Turn{{ID: "a1", Role: User, Time: time.Unix(0, 0), Anchor: &at, Text: text, Number: 1}}}.Encode()
		observations, _ := ObservationFile{SessionID: "s", Observations: []observe.Observation{{ID: "b2", TurnID: "a1", Anchor: at, Quote: text}}}.Encode()
		for _, file := range []File{candidate, observations} {
			in, own := Inspect(file.Name, file.Data)
			if !own || in.Problem != nil || len(in.Turns) != 1 {
				t.Fatalf("%s gave %+v, %v", file.Name, in, in.Problem)
			}
			lines, found := strings.Split(string(file.Data), "\n"), 0
			for _, f := range in.Fields {
				if before, _, ok := strings.Cut(f.Text, word); ok && strings.Contains(lines[f.Line(strings.Count(before, "\n")+1)-1], word) {
					found++
				}
				if f.Text == at.Head || f.Text == "a1" {
					t.Fatalf("%q is a field", f.Text)
				}
			}
			if found != 1 {
				t.Fatalf("the fields of\n%s\nare %+v", file.Data, in.Fields)
			}
		}
	})
}

func TestInspectLeavesOtherFilesAlone(t *testing.T) {
	for name, text := range map[string]string{
		"README.md": "", "ledger/.keep.yaml": "", "ledger/notes.txt": "", "old/ledger/a.yaml": "",
		"candidates/a/b-1.md": "---\nschema: " + candidateSchema + "\n---\n",
	} {
		if _, own := Inspect(name, []byte(text)); own {
			t.Errorf("%s was taken for sluice's", name)
		}
	}
}
