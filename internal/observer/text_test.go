package observer

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTrimTurn(t *testing.T) {
	typed, trace := strings.Repeat("I would like this to be simpler. ", 30), strings.Repeat("main.go:12: undefined\n", 200)
	for _, c := range []struct {
		name, text string
		most       int
	}{
		{"a code block", "it failed:\n```\n" + trace + "```\nnever do that\n\n" + trace, 800},
		{"a block that is never closed", "it failed:\n```\n" + trace + "never do that", 400},
		{"long prose", "it failed: " + strings.Repeat(typed, 10) + "never do that", maxTurn + 10},
	} {
		if got := trimTurn(c.text); len(got) > c.most || !strings.HasPrefix(got, "it failed:") || !strings.Contains(got, "never do that") {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
	if text := typed + "\n\n- and\n- " + typed + "\nthanks"; trimTurn(text) != text {
		t.Errorf("prose became %q", trimTurn(text))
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
