package ingest

import (
	"errors"
	"io"
	"strings"
	"testing"
)

const captureHead = "timestamp: \"2026-07-13T11:01:45.120Z\"\nsessionId: \"s1\"\n"

func TestCaptureForms(t *testing.T) {
	for name, text := range map[string]string{
		"plain scalars":   captureHead + "prompt: Use pnpm.\nresponse: 'Noted.' # a comment\n",
		"folded":          captureHead + "prompt: >-\n  Use\n  pnpm.\nresponse:\n  Noted.\n",
		"document marks":  "# saved\n---\n" + captureHead + "prompt: |\n    Use pnpm.\nresponse: |\n    Noted.\n...\n",
		"sorted keys":     "messages:\n- Looking.\nprompt: Use pnpm.\nresponse: Noted.\n" + captureHead,
		"carriage return": strings.ReplaceAll(captureHead+"prompt: |2-\n  Use pnpm.\nresponse: |2-\n  Noted.\n", "\n", "\r"),
		"text, sections":  captureHead + "prompt:\nUse pnpm.\n" + divider + "\n\nNoted.\n\n" + divider + "\nReasoning\nPrivate thoughts.\n",
	} {
		t.Run(name, func(t *testing.T) {
			events := mustRead(t, text)
			wantTexts(t, events, User, "Use pnpm.")
			wantTexts(t, events, Assistant, "Noted.")
		})
	}
}

func TestCaptureTextIsKeptAsTyped(t *testing.T) {
	wantTexts(t, mustRead(t, captureHead, "prompt: |2-\n      if a:\n          b\nresponse: ok\n"), User, "if a:\n        b")
	wantTexts(t, mustRead(t, captureHead, "prompt:\na\n", divider, "\nb\n", divider, "\n\nok"), User, "a\n"+divider+"\nb")
}

func TestCaptureTools(t *testing.T) {
	for _, text := range recorded(t, "captures/25-tools", "captures/29-capture-all") {
		wantTexts(t, mustRead(t, text), Command, "go test ./... -run 'TestRefund'", "make lint")
	}
}

func TestCaptureFaults(t *testing.T) {
	for name, test := range map[string]struct {
		text, cause string
		line        int
	}{
		"being written": {captureHead + "prompt: |2-\n  Use pn", "no response", 4},
		"unindented":    {captureHead + "prompt: |2-\n  Use pnpm,\nnot npm.\nresponse: ok\n", "not indented", 5},
		"two turns":     {strings.Repeat(captureHead+"prompt: a\nresponse: b\n", 2), "a second timestamp", 5},
		"alias":         {captureHead + "messages: &a [x, x]\nprompt: *a\nresponse: ok\n", "not a plain, quoted or block string", 4},
		"nesting":       {captureHead + "prompt: " + strings.Repeat("[", 1<<20) + "\nresponse: ok\n", "not a plain", 3},
		"date":          {"timestamp: 03/07/2026\nsessionId: s1\nprompt: a\nresponse: b\n", "either way round", 1},
	} {
		t.Run(name, func(t *testing.T) {
			events, err := readAll(strings.NewReader(test.text))
			if fault, ok := errors.AsType[*SyntaxError](err); !ok || fault.Line != test.line || !strings.Contains(fault.Cause, test.cause) || len(events) > 0 {
				t.Errorf("%d events and the error %v, want %q on line %d", len(events), err, test.cause, test.line)
			}
		})
	}
}

func TestAnEndlessCaptureIsRefused(t *testing.T) {
	_, err := readAll(io.MultiReader(strings.NewReader(captureHead+"prompt: "), filler{}))
	if err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("the error is %v", err)
	}
}
