package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// prepareHeadless runs a Headless on a home with one file, and returns a reader of its scratch folder.
func prepareHeadless(t *testing.T, h Headless, name, content string) (Invocation, func(string) string) {
	t.Helper()
	call := Call{Model: "small", Home: t.TempDir(), Scratch: t.TempDir(), Run: func(context.Context, Invocation) (string, error) {
		return `{"models": [{"slug": "small", "tool_mode": "code"}]}`, nil
	}}
	if err := os.WriteFile(filepath.Join(call.Home, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	invocation, err := h(t.Context(), call)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(invocation.Args, "--model=small") || !strings.HasSuffix(invocation.Env[0], "_HOME="+call.Scratch) {
		t.Errorf("got %q", invocation)
	}
	return invocation, func(name string) string {
		data, _ := os.ReadFile(filepath.Join(call.Scratch, name))
		return string(data)
	}
}

func TestHeadlessCopilotKeepsOnlyTheLogin(t *testing.T) {
	_, read := prepareHeadless(t, copilotHeadless, "config.json",
		"\ufeff// managed\r\n{\r\n  \"hooks\": {},\r\n  \"lastLoggedInUser\": {\"host\": \"https://example.com\"}\r\n}\r\n")
	if got := read("config.json"); got != `{"lastLoggedInUser":{"host":"https://example.com"}}` {
		t.Errorf("got %s", got)
	}
}

func TestHeadlessCodexKeepsTheLoginAndNoTool(t *testing.T) {
	invocation, read := prepareHeadless(t, codexHeadless, "auth.json", "{}")
	if read("auth.json") != "{}" || invocation.Args[len(invocation.Args)-1] != "-" {
		t.Errorf("got the login %q for %q", read("auth.json"), invocation.Args)
	}
	if got := read("catalog.json"); !strings.Contains(got, `"slug":"small"`) || !strings.Contains(got, `"tool_mode":null`) {
		t.Errorf("got %s", got)
	}
}
