package agent

var table = []*Agent{Copilot, Claude, Codex}

// Copilot is GitHub Copilot CLI, as of 1.0.102.
var Copilot = &Agent{
	Name: "copilot", Title: "Copilot CLI", HomeVariable: "COPILOT_HOME", HomeFolder: ".copilot", Headless: copilotHeadless,
	Logs: Logs{
		Folders: []string{"session-state"}, CaptureFormat: "capture", CaptureFolder: "copilot-response-log",
		Producer: "github-copilot-cli", Rewritten: true,
	},
	Instructions: Instructions{
		User: "copilot-instructions.md", UserRules: "instructions/*.instructions.md",
		Project: []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"},
		Rules: []RuleFolder{
			{Folder: ".github/instructions", Suffix: ".instructions.md", GlobKey: "applyTo"},
			{Folder: ".claude/rules", Suffix: ".md", GlobKey: "paths"},
		},
		MaxImportDepth: 8, NoImports: []string{"GEMINI.md"},
	},
	Hooks: Hooks{User: "hooks/*.json", Output: TopLevelContext, MaxContext: 200_000},
	MCP:   MCP{User: "mcp-config.json", Key: "mcpServers", InheritsEnvironment: true},
	Skills: Skills{
		User: []string{"skills", "~/.agents/skills"}, Project: []string{".github/skills", ".agents/skills", ".claude/skills"},
		MaxDescription: 1024,
	},
}

// Claude is Claude Code, as of 2.1.358.
var Claude = &Agent{
	Name: "claude", Title: "Claude Code", HomeVariable: "CLAUDE_CONFIG_DIR", HomeFolder: ".claude", Headless: claudeHeadless,
	Logs: Logs{Folders: []string{"projects"}, Producer: "claude-code", Headerless: true, KeptDays: 30},
	Instructions: Instructions{
		User: "CLAUDE.md", UserRules: "rules/*.md",
		Project: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, Fallbacks: []string{"AGENTS.md", ".claude/AGENTS.md"},
		Rules:          []RuleFolder{{Folder: ".claude/rules", Suffix: ".md", GlobKey: "paths"}},
		MaxImportDepth: 4, LoadsParents: true,
	},
	Hooks:  Hooks{User: "settings.json", Output: HookSpecificContext, MaxContext: 10_000},
	MCP:    MCP{User: "~/.claude.json", Key: "mcpServers", InheritsEnvironment: true},
	Skills: Skills{User: []string{"skills"}, Project: []string{".claude/skills"}, MaxDescription: 1200},
}

// Codex is Codex CLI, as of 0.177.3.
var Codex = &Agent{
	Name: "codex", Title: "Codex", HomeVariable: "CODEX_HOME", HomeFolder: ".codex", Headless: codexHeadless,
	Logs: Logs{Folders: []string{"sessions", "archived_sessions"}, Producer: "codex"},
	Instructions: Instructions{
		User:    "AGENTS.md",
		Project: []string{"AGENTS.override.md", "AGENTS.md"}, FirstOnly: true, MaxBytes: 32 << 10,
	},
	Hooks:  Hooks{User: "hooks.json", Output: HookSpecificContext, MaxContext: 10_000, NeedsReview: true},
	MCP:    MCP{User: "config.toml", Key: "mcp_servers"},
	Skills: Skills{User: []string{"skills", "~/.agents/skills"}, Project: []string{".codex/skills", ".agents/skills"}},
}
