package observe

import (
	"path"
	"slices"
	"strings"
)

// matchCommand finds the longest command in table that args start with, passing
// over flags between its words. It returns the arguments that follow.
func matchCommand[V any](table map[string]V, args []string) (command string, rest []string) {
	name := programName(args[0])
	rest, tail := args, args[1:]
	for range 3 {
		if _, ok := table[name]; ok {
			command, rest = name, tail
		}
		if tail = skipFlags(tail); len(tail) == 0 {
			break
		}
		name, tail = name+" "+tail[0], tail[1:]
	}
	return command, rest
}

// skipFlags drops leading flags with their values, assignments and numbers.
func skipFlags(args []string) []string {
	for len(args) > 0 {
		switch arg := args[0]; {
		case commandTables().valued[arg] && len(args) > 1:
			args = args[2:]
		case arg == "" || strings.ContainsAny(arg[:1], "-+0123456789$") || strings.Contains(arg, "="):
			args = args[1:]
		default:
			return args
		}
	}
	return nil
}

// unwrapCall returns the command that wrappers such as "time" or "uv run" start.
func unwrapCall(args []string) []string {
	tables := commandTables()
	for len(args) > 1 {
		wrapper, rest := matchCommand(tables.wrappers, args)
		switch {
		case wrapper != "":
			args = skipFlags(rest)
			if len(args) > 0 && (strings.HasPrefix(wrapper, "docker") || wrapper == "direnv exec") {
				args = skipFlags(args[1:]) // The first names a container or a folder.
			}
		case !tables.scriptRunners[programName(args[0])]:
			return args
		case args[1] == "-m":
			args = args[2:]
		case args[1] == "manage.py" || args[1] == "artisan":
			args = args[1:]
		default:
			return args
		}
	}
	return args
}

// stepsOf returns what one call does. Only a task runner does several things.
func stepsOf(args []string) []Step {
	if len(args) == 0 || hasArg(args, "--help", "-h", "--version", "--list", "--collect-only") {
		return nil
	}
	tables := commandTables()
	if command, rest := matchCommand(tables.steps, args); command != "" {
		return refineStep(tables.steps[command], command, rest)
	}
	if runner, rest := matchCommand(tables.taskRunners, args); runner != "" {
		return taskSteps(runner, rest, hasArg(args, "--filter", "-F", "--workspace", "-w", "-pl"))
	}
	program := programName(args[0])
	switch {
	case program == "cmake" && hasArg(args, "--build"):
		return []Step{stepBuild}
	case program == "node" && len(args) > 1 && args[1] == "--test":
		return refineStep(stepSuite, "node", args[2:])
	case tables.scriptRunners[program] && len(args) > 1:
		args = args[1:]
	}
	if !isProjectScript(args[0]) {
		return otherToolStep(program, args)
	}
	script := strings.TrimPrefix(args[0], "./")
	name := strings.TrimSuffix(path.Base(script), path.Ext(script))
	return namedStep(name, "./"+script, args[1:])
}

// otherToolStep makes a step of a program that no table knows, with its sub-command.
func otherToolStep(program string, args []string) []Step {
	tables := commandTables()
	if program != args[0] || !isOtherTool(program) {
		return nil
	}
	if len(args) > 1 && isToolName(args[1]) {
		if verb := args[1]; tables.idle[verb] || slices.Contains([]string{"get", "show", "view", "info", "describe", "explain", "search"}, verb) {
			return nil
		}
		program += " " + args[1]
	}
	return []Step{Step(scriptStep + program)}
}

func isOtherTool(word string) bool {
	t := commandTables()
	return isToolName(word) && !t.everyday[word] && !t.programs[word] && !t.scriptRunners[word] && !t.shells[word] && !t.wrappers[word]
}

// isToolName is true of a short lower-case word, which no path, flag or value is.
func isToolName(word string) bool {
	return len(word) > 1 && len(word) < 25 && word[0] != '-' && !strings.ContainsFunc(word, func(c rune) bool { return (c < 'a' || c > 'z') && c != '-' })
}

// refineStep lets a call's arguments correct the step that its command suggests.
func refineStep(step Step, command string, args []string) []Step {
	switch {
	case step == stepSuite || step == stepIntegration:
		step = testStep(step, command, args)
	case step == stepBranch && !hasArg(args, "-b", "-B", "-c", "-C", "--create"),
		step == stepPull && hasArg(args, "-i", "--interactive", "--continue", "--abort", "--skip"),
		step.stage() == sharing && hasArg(args, "--dry-run", "--delete"):
		return nil
	case step.stage() == shipping && hasArg(args, "--dry-run", "--dry-run=client", "--dry-run=server"):
		step = stepPreview
	}
	return []Step{step}
}

// taskSteps reads the tasks of a call such as "make lint test" or "npm run lint".
// Narrowed says that the runner was told to visit only part of the project.
func taskSteps(runner string, args []string, narrowed bool) []Step {
	tasks := skipFlags(args)
	if runner == "make" && len(tasks) == 0 {
		return []Step{stepBuild}
	}
	several := slices.Contains([]string{"make", "gmake", "gradle", "gradlew", "mvn", "mvnw", "turbo run"}, runner)
	// These runners have commands of their own, which are not the project's tasks.
	ownVerbs := slices.Contains([]string{"npm", "pnpm", "yarn", "mise", "composer", "rails", "turbo", "nx"}, runner)
	var steps []Step
	for len(tasks) > 0 {
		task, rest := tasks[0], tasks[1:]
		tasks = nil
		if several && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
			tasks = skipFlags(rest)
			rest = rest[:len(rest)-len(tasks)]
		}
		if narrowed {
			rest = []string{"--filter"}
		}
		command := runner + " " + task
		if ownVerbs {
			if tool, _ := matchCommand(commandTables().steps, append([]string{task}, rest...)); tool != "" {
				return stepsOf(append([]string{task}, rest...))
			}
			if runner != "pnpm" && runner != "yarn" || isPackageVerb(task) {
				command = ""
			}
		}
		steps = append(steps, namedStep(task, command, rest)...)
	}
	return steps
}

func isPackageVerb(task string) bool {
	return slices.Contains(strings.Fields("why outdated info view link unlink pack store config dedupe prune create env root bin rebuild workspace workspaces"), task)
}

// namedStep reads a task or script by its name. One whose name says nothing
// known is a step of its own, called by command, unless that is empty.
func namedStep(name, command string, args []string) []Step {
	tables := commandTables()
	words := strings.FieldsFunc(strings.ToLower(strings.Replace(name, "type-check", "typecheck", 1)), func(c rune) bool { return strings.ContainsRune(":-_.", c) })
	place, subject := len(stepTools), false
	for _, word := range words {
		i, known := tables.names[word]
		switch {
		case word == "watch" || word == "serve" || word == "dev" || word == "setup":
			return nil
		case known:
			place = min(place, i)
		}
		whole := known && stepTools[i].step == stepSuite || slices.Contains([]string{"run", "all", "ci", "unit", "full", "race", "cov", "coverage"}, word)
		subject = subject || !whole
	}
	switch {
	case place < len(stepTools) && stepTools[place].step == stepSuite && subject:
		return []Step{stepTargeted}
	case place < len(stepTools):
		return refineStep(stepTools[place].step, command, args)
	case command == "" || len(words) == 0 || tables.idle[words[0]] && name != "ci" || !isPlainCommand(command):
		return nil
	}
	return []Step{Step(scriptStep + command)}
}

// isPlainCommand guards the one piece of a log that reaches a habit's text.
func isPlainCommand(command string) bool {
	return len(command) <= 60 && !strings.ContainsFunc(command, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune(" ./:_-", c)
	})
}

// isProjectScript says whether word is a script that lives in the repository.
func isProjectScript(word string) bool {
	local := strings.HasPrefix(word, "./")
	folder, _, nested := strings.Cut(strings.TrimPrefix(word, "./"), "/")
	if nested && (folder == "scripts" || folder == "script" || folder == "hack" || folder == "tools" || folder == "ci") {
		return true
	}
	return (local || nested && folder == "bin") && strings.HasSuffix(word, ".sh")
}

func hasArg(args []string, wanted ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(wanted, arg) })
}
