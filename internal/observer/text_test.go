package observer

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTrimTurn(t *testing.T) {
	for text, want := range map[string]string{
		"see\n```go\n1\n2\n3\n4\n5\n```\nnever do that": "see\n```go\n1\n2\n3\n…\n```\nnever do that",
		"see\n```\n1\n2\n3\n4\nnever do that":           "see\n```\n1\n2\n3\n4\nnever do that",
		"```a```\n1\n2\n3\n4\nnever do that":            "```a```\n1\n2\n3\n4\nnever do that",
	} {
		if got := trimTurn(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	got := trimTurn("it failed:\n" + strings.Repeat("at frame 12\n", 1000) + "never do that")
	if len(got) > maxTurn+10 || !strings.HasPrefix(got, "it failed:") || !strings.HasSuffix(got, "never do that") {
		t.Errorf("got %q", got)
	}
}

var mixedText = rapid.StringOf(rapid.RuneFrom([]rune("ab 語\n\"\\@$[]{}.`")))

func TestCutsAreWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, n := mixedText.Draw(t, "text"), rapid.IntRange(4, 30).Draw(t, "n")
		for _, part := range []string{head(text, n), tail(text, n)} {
			if len(part) > n || !utf8.ValidString(part) || !strings.Contains(text, part) {
				t.Fatalf("got %q", part)
			}
		}
	})
}

func TestTurnStaysOneLineOfData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := turnLine{"t1", mixedText.Draw(t, "text"), mixedText.Draw(t, "after")}
		line := strings.TrimSuffix(encodeLine(want), "\n")
		var got turnLine
		if err := json.Unmarshal([]byte(line), &got); err != nil || got != want || strings.ContainsAny(line, "@$\n") {
			t.Fatalf("got %q, %v", line, err)
		}
	})
	if strings.ContainsAny(findTask+mergeTask, "@$") {
		t.Error("a task holds a character that an agent expands")
	}
}

func TestQuoteIsAlwaysPartOfTheTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, quote := mixedText.Draw(t, "text"), mixedText.Draw(t, "quote")
		if got := findQuote(text, quote); !strings.Contains(text, got) {
			t.Fatalf("got %q", got)
		}
		if got := findQuote(text, strings.Join(strings.Fields(text), "  ")); got != strings.TrimSpace(text) {
			t.Fatalf("other spacing gave %q", got)
		}
	})
}

func TestParseAnswer(t *testing.T) {
	const malformed = -1
	for text, want := range map[string]int{
		`{"found": [1]}`:                                  1,
		"```json\r\n{\"found\": []}\r\n```":               0,
		`<think>{"found": []} no</think>{"found": [1,2]}`: 2,
		`Use {braces}: {"found": [1]} and {"more": 1}`:    1,
		`{"found": null}`:                                 malformed,
		`{"found": "none"}`:                               malformed,
		`{"found": [{"turn": "t1"}, {"tu`:                 malformed,
		marker + "\n" + findTask:                          malformed,
		strings.Repeat("{", 100_000):                      malformed,
	} {
		answer, err := parseAnswer[findAnswer](text)
		got := len(answer.Found)
		if err != nil {
			got = malformed
		}
		if got != want {
			t.Errorf("%.60q: got %d, want %d", text, got, want)
		}
	}
}
