package store

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
)

func ExampleProjectKey() {
	fmt.Println(ProjectKey("acme/api"))
	// Output: acme-api-c7198fbc1945371705d8eb78866b4e79fd4f7dd9ad2705c7c62d6056abf53d5e
}

func joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12), func(parts []string) string { return strings.Join(parts, "") })
}

var (
	hostileText = joined("\n", "\n\n", " ", "a", "é", `\`, "#", "### 2. user", "## Review Notes", "---", "===", "```", "~~~", "- ", "> ", "1. ",
		"<!--", "<h2>", "![x](y)", "[x]: y", truncatedNote, turnTableHeading, "|")
	hostileName = joined("a", "1", "1e3", "true", "no", "null", "~", "/", ":", "#", "|", `\`, "<", "'", `"`, "*", "{", "é", "2026-07-13", "(")
	structure   = regexp.MustCompile("(?m)^[ \t>0-9.*+-]*(#|```|~~~|(-+|=+) *$)|(^|[^\\\\])(\\\\\\\\)*<|\\]\\(")
)

func drawCandidate(t *rapid.T) Candidate {
	at := time.Date(2026, 7, 13, 11, 0, 0, 0, time.UTC)
	c := Candidate{
		SessionID: rapid.SampledFrom([]string{"s1", "123", "true"}).Draw(t, "session"), Agent: "copilot", Verified: true, ObservedAt: at, ExtractedAt: at,
		Producer: hostileText.Draw(t, "producer"), Source: hostileText.Draw(t, "source"), SourceHash: "0123456789",
	}
	repository := "acme/" + hostileName.Draw(t, "repository")
	for i := range rapid.IntRange(1, 4).Draw(t, "turns") {
		c.Turns = append(c.Turns, Turn{
			ID: fmt.Sprint("t", i), Role: rapid.SampledFrom([]Role{User, Assistant}).Draw(t, "role"), Time: at,
			Text: strings.TrimSpace("x" + hostileText.Draw(t, "text"))[rapid.IntRange(0, 1).Draw(t, "skip"):], Truncated: rapid.Bool().Draw(t, "cut"),
			Anchor: &anchor.Anchor{Repository: repository, Branch: hostileName.Draw(t, "branch"), Head: "1234567", Source: anchor.FromLog},
		})
	}
	Number(c.Turns)
	return c
}

func TestACandidateReadsBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawCandidate(t)
		file, err := want.Encode()
		if err != nil {
			t.Fatal(err)
		}
		got, err := parseCandidate(file.Name, file.Data)
		got.Name, got.ExtractedAt = "", got.ExtractedAt.UTC()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v\nwant %+v\n%s", got, err, want, file.Data)
		}
		if strings.Count(file.Name, "/") != 2 {
			t.Fatalf("the name is %s", file.Name)
		}

		var front map[string]yaml.Node
		if err := yaml.Unmarshal([]byte(strings.Split(string(file.Data), "\n---\n")[0]), &front); err != nil {
			t.Fatal(err)
		}
		a := want.Anchor()
		for key, value := range map[string]string{"session_id": want.SessionID, "repository": a.Repository, "branch": a.Branch, "head": a.Head, "source": want.Source} {
			if node := front[key]; node.Value != value || node.ShortTag() != "!!str" {
				t.Fatalf("YAML reads %s as the %s %q, want %q", key, node.ShortTag(), node.Value, value)
			}
		}
	})
}

func TestEscapedTextHasNoStructure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostileText.Draw(t, "text")
		escaped := Escape(text)
		if found := structure.FindString(escaped); found != "" || unescape(escaped) != text {
			t.Fatalf("%q is escaped as %q, which holds %q", text, escaped, found)
		}
	})
	if plain := "Use `pnpm`, *not* npm:\n- see C:\\src\n1. [redacted:x] (twice)"; Escape(plain) != plain {
		t.Errorf("ordinary text became %q", Escape(plain))
	}
}

func TestCut(t *testing.T) {
	full := strings.Repeat("é", MaxTurnChars)
	for text, want := range map[string]string{full: full, full + "x": full, full[10:] + "[redacted:github-token]": full[10:]} {
		if got, truncated := Cut(text); got != want || truncated != (text != want) {
			t.Errorf("cut to %d bytes, %v; want %d", len(got), truncated, len(want))
		}
	}
}

func TestRepliesAreOmittedBeforeThePersonsTurns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		said, replies := rapid.IntRange(0, 450).Draw(t, "said"), rapid.IntRange(0, 450).Draw(t, "replies")
		turns := rapid.Permutation(slices.Concat(slices.Repeat([]Turn{{Role: User}}, said), slices.Repeat([]Turn{{Role: Assistant}}, replies))).Draw(t, "turns")
		omitted, kept := Number(turns), map[Role]int{}
		for _, turn := range turns {
			if turn.Number > 0 {
				kept[turn.Role]++
			}
		}
		if kept[User] != min(said, MaxTurns) || kept[User]+kept[Assistant] != min(len(turns), MaxTurns) || omitted != max(0, len(turns)-MaxTurns) {
			t.Fatalf("kept %v and omitted %d", kept, omitted)
		}
	})
}

func TestTilde(t *testing.T) {
	const text = "/home/dev/a, (/home/dev) /home/dev. /home/devon /srv/home/dev /home/dev.old"
	if got, want := Tilde(text, "/home/dev/"), "~/a, (~) ~. /home/devon /srv/home/dev /home/dev.old"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Tilde(text, "/"); got != text {
		t.Errorf("with a home of /, got %q", got)
	}
}

func TestATurnNeedsAKnownRole(t *testing.T) {
	for name, want := range map[string]Role{"user": User, "assistant": Assistant, "system": 0, "": 0} {
		turn, _, err := parseTurnRow("| 1 | "+name+" | a1 | 2026-01-02T03:04:05Z | main | 3f2a9c1 | log |\n", "acme/api")
		if turn.Role != want || (err == nil) != (want != 0) {
			t.Errorf("%q is read as %q, with the error %v", name, turn.Role, err)
		}
	}
}
