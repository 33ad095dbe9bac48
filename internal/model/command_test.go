package model_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/model"
)

// TestMain lets the test binary stand in for a model's command.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "act" {
		os.Exit(m.Run())
	}
	prompt, _ := io.ReadAll(os.Stdin)
	switch os.Args[2] {
	case "upper":
		entries, _ := os.ReadDir(".")
		fmt.Printf("\ufeff%s beside %d files", strings.ToUpper(string(prompt)), len(entries))
	case "read":
		data, _ := os.ReadFile(os.Args[3])
		fmt.Print(string(data))
	case "sleep":
		time.Sleep(time.Minute)
	case "fail":
		fmt.Fprintf(os.Stderr, "user\n%s\n%s\n", prompt, os.Args[3])
		os.Exit(1)
	}
	os.Exit(0)
}

func ask(ctx context.Context, t *testing.T, args, prompt string) (string, error) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command, err := model.ParseCommand(`"$SELF" act `+args, func(name string) string { return map[string]string{"SELF": self}[name] })
	if err != nil {
		t.Fatal(err)
	}
	return command.Ask(ctx, model.Question{Prompt: prompt})
}

func TestCommandRunsInAnEmptyFolder(t *testing.T) {
	if got, err := ask(t.Context(), t, "upper", "hello"); err != nil || got != "HELLO beside 0 files" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCommandFindsRelativePaths(t *testing.T) {
	t.Chdir(t.TempDir())
	// A file that is named like a subcommand must not turn it into a path.
	for _, name := range []string{"my answer.txt", "read"} {
		if err := os.WriteFile(filepath.Join(".", name), []byte("found"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := ask(t.Context(), t, "read 'my answer.txt'", ""); err != nil || got != "found" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCommandFailures(t *testing.T) {
	for args, want := range map[string]error{
		"nothing":                             model.ErrBlank,
		"fail 'Not logged in · Run /login'":   model.ErrLoggedOut,
		"fail 'ERROR: unexpected status 401'": model.ErrLoggedOut,
		"fail 'No authentication found'":      model.ErrLoggedOut,
		"fail 'retried 5 times: 429'":         model.ErrRateLimited,
		`fail "You've hit your usage limit"`:  model.ErrRateLimited,
		"fail 'Prompt is too long'":           model.ErrOverflow,
		"fail 'rejected prompt as too long'":  model.ErrOverflow,
		"fail context_length_exceeded":        model.ErrOverflow,
	} {
		if _, err := ask(t.Context(), t, args, "hello"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", args, err, want)
		}
	}
}

func TestEchoedPromptIsNotACause(t *testing.T) {
	_, err := ask(t.Context(), t, "fail 'disk full'", "mind the rate limit")
	if err == nil || errors.Is(err, model.ErrRateLimited) || strings.Contains(err.Error(), "mind") || !strings.Contains(err.Error(), "disk full") {
		t.Errorf("got %v", err)
	}
}

func TestCommandTimeout(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := ask(ctx, t, "sleep", ""); !errors.Is(err, model.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestParseCommandRefuses(t *testing.T) {
	for _, line := range []string{"", "  ", "a | b", "a > b", "a 'b", "a $(b)"} {
		if _, err := model.ParseCommand(line, os.Getenv); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}
