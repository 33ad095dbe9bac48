package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
)

// Headless prepares an agent's CLI to act as a pure function under the person's
// login: a prompt on stdin and an answer on stdout, with no tool, hook, MCP
// server or instruction file, and no log left behind.
type Headless func(context.Context, Call) (Invocation, error)

// Call is what a Headless has to work with.
type Call struct {
	// Model is empty for the agent's default.
	Model string
	// Scratch is a private, empty folder that is removed after the call.
	Scratch string
	// Home is the agent's own folder, which holds the login.
	Home string
	// Run returns what a preparatory command prints.
	Run func(context.Context, Invocation) (string, error)
}

// Invocation is a command line, and the variables to add to its environment.
type Invocation struct {
	Args []string
	Env  []string
}

// args ends a command line with the choice of model.
func (c Call) args(args ...string) []string {
	if c.Model == "" {
		return args
	}
	return append(args, "--model="+c.Model)
}

func claudeHeadless(_ context.Context, c Call) (Invocation, error) {
	return Invocation{
		Args: c.args("claude", "-p", "--safe-mode", "--tools=", "--strict-mcp-config", "--disable-slash-commands",
			"--no-session-persistence", "--system-prompt=Follow the task in the message, and answer in the format that it gives."),
		// With attachments on, @path sends that file. With the default retries, a refusal takes minutes.
		Env: []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_MAX_RETRIES=1"},
	}, nil
}

// copilotHeadless gives Copilot a scratch home that holds only the login. No flag
// turns off the hooks, the MCP servers and the log of the real one.
func copilotHeadless(_ context.Context, c Call) (Invocation, error) {
	err := copyCopilotLogin(filepath.Join(c.Home, "config.json"), filepath.Join(c.Scratch, "config.json"))
	return Invocation{
		// An empty list of tools would leave them all on.
		Args: c.args("copilot", "-s", "--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user"),
		Env:  []string{"COPILOT_HOME=" + c.Scratch},
	}, err
}

func copyCopilotLogin(from, to string) error {
	data, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// Copilot opens the file with comment lines.
	data = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(//.*)?`).ReplaceAll(data, nil)
	var config map[string]json.RawMessage
	if err := json.Unmarshal(data, &config); err != nil {
		return fmt.Errorf("cannot read Copilot's login from %s: %w", from, err)
	}
	// The keys, such as loggedInUsers and copilotTokens, are spelled differently in each release.
	login := regexp.MustCompile(`(?i)logged_?in|token|auth`)
	maps.DeleteFunc(config, func(key string, _ json.RawMessage) bool { return !login.MatchString(key) })
	return writeJSON(to, config)
}

// codexHeadless gives Codex a scratch home, since no flag keeps it from sending
// the AGENTS.md of the real one. The login is linked, not copied, so that a
// token which Codex renews in place is kept.
func codexHeadless(ctx context.Context, c Call) (Invocation, error) {
	login, link := filepath.Join(c.Home, "auth.json"), filepath.Join(c.Scratch, "auth.json")
	if os.Symlink(login, link) != nil {
		// Windows restricts symbolic links.
		if err := os.Link(login, link); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Invocation{}, fmt.Errorf("cannot link Codex's login: %w", err)
		}
	}
	env := []string{"CODEX_HOME=" + c.Scratch}
	bundled, err := c.Run(ctx, Invocation{Args: []string{"codex", "debug", "models", "--bundled"}, Env: env})
	if err != nil {
		return Invocation{}, err
	}
	catalog := filepath.Join(c.Scratch, "catalog.json")
	if err := writeToollessCatalog(catalog, bundled); err != nil {
		return Invocation{}, err
	}
	args := c.args("codex", "exec", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check", "--sandbox=read-only")
	for _, feature := range []string{"hooks", "plugins", "apps", "shell_tool", "view_image", "goals", "sleep_tool", "image_generation"} {
		args = append(args, "--disable", feature)
	}
	for _, setting := range []string{
		"approval_policy=never", "web_search=disabled", "project_doc_max_bytes=0", "skills.include_instructions=false",
		"agents.enabled=false", "tools.experimental_request_user_input.enabled=false", "model_catalog_json=" + catalog,
	} {
		args = append(args, "-c", setting)
	}
	return Invocation{Args: append(args, "-"), Env: env}, nil
}

// writeToollessCatalog writes Codex's list of models without the tools that come
// with each model, which no flag removes.
func writeToollessCatalog(path, bundled string) error {
	var catalog struct {
		Models []map[string]json.RawMessage `json:"models"`
	}
	if err := json.Unmarshal([]byte(bundled), &catalog); err != nil {
		return fmt.Errorf("cannot read Codex's list of models: %w", err)
	}
	for _, model := range catalog.Models {
		for key, value := range map[string]string{
			"tool_mode": "null", "multi_agent_version": "null", "apply_patch_tool_type": "null",
			"experimental_supported_tools": "[]", "supports_search_tool": "false",
		} {
			model[key] = json.RawMessage(value)
		}
	}
	return writeJSON(path, catalog)
}

func writeJSON[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
