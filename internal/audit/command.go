package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sluice/sluice/internal/english"
)

// checkCommands reports the make targets, package scripts and script files that
// some commands run, and that the tree does not have.
func (c *referenceChecker) checkCommands(d *document, ref reference) {
	if ref.mayBeAbsent() && ref.kind == codeReference || hasWord(ref.around.section(), absentHeadings) {
		return
	}
	for line := range strings.Lines(ref.target) {
		for _, words := range commands(strings.TrimPrefix(strings.TrimSpace(line), "$ ")) {
			if c.leavesTree(words) {
				return
			}
			c.checkCommand(d, ref, words)
		}
		ref.line++
	}
}

// commands returns the words of each simple command on a line. A word that is
// not literal is empty. A line that is not shell has no commands.
func commands(line string) [][]string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var all [][]string
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var words []string
			for _, arg := range call.Args {
				words = append(words, arg.Lit())
			}
			all = append(all, words)
		}
	}
	return all
}

// leavesTree reports whether the commands after this one run in another project.
func (c *referenceChecker) leavesTree(words []string) bool {
	if words[0] != "cd" && words[0] != "pushd" || len(words) < 2 || words[1] == ".." {
		return false
	}
	folders := c.tree.endingIn(strings.TrimPrefix(path.Clean(words[1]), "../"))
	return len(folders) == 0 || c.tree.opaque[folders[0]]
}

var interpreters = []string{"bash", "sh", "zsh", "python", "python3", "node", "tsx", "ts-node", "ruby", "pwsh", "source"}

func (c *referenceChecker) checkCommand(d *document, ref reference, words []string) {
	dead := func(command, message string) {
		if ref.kind == codeReference && ref.mayBeExample() {
			return
		}
		c.add(Finding{Kind: Dead, File: d.name, Line: ref.line, Target: command, Message: "`" + command + "`: " + message, Certain: !ref.mayBeAbsent() && !ref.mayBeExample()})
	}
	switch program, args := words[0], words[1:]; {
	case program == "make":
		for _, target := range makeGoals(args) {
			if c.targets().lack(target) {
				dead("make "+target, "no Makefile has that target")
				break // the rest may be a description, as in a table of commands
			}
		}
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program):
		if command, name := packageScript(program, args); name != "" && c.scripts().lack(name, program != "npm") {
			dead(command, "no package.json has that script")
		}
	case slices.Contains(interpreters, program) && len(args) > 0 && hasExtension(args[0]):
		c.checkPath(d, reference{codeReference, ref.line, args[0], ref.around})
	case strings.HasPrefix(program, "./") && hasExtension(program):
		c.checkPath(d, reference{codeReference, ref.line, program, ref.around})
	}
}

// makeGoals returns the targets that a make command names, up to any word that may be prose.
func makeGoals(args []string) []string {
	var goals []string
	for _, arg := range args {
		switch {
		case strings.Contains(arg, "="), strings.HasPrefix(arg, "-j"):
		case len(arg) > 1 && arg[0] == '-': // it may choose another Makefile
			return nil
		case !isScriptName(arg) || arg != strings.ToLower(arg) || arg == "sure" || arg == "changes" || arg[0] <= '9' || english.IsStopWord(arg):
			return goals
		default:
			goals = append(goals, arg)
		}
	}
	return goals
}

// usualScripts are no command of any package manager, so they are scripts even without "run".
var usualScripts = []string{"dev", "lint", "format", "typecheck", "type-check"}

// packageScript returns the script that a package manager's arguments run, and the command up to it.
func packageScript(program string, args []string) (command, name string) {
	switch {
	case len(args) == 0 || slices.Contains(args, "--if-present"):
	case len(args) > 1 && (args[0] == "run" || args[0] == "run-script"):
		command, name = fmt.Sprintf("%s %s %s", program, args[0], args[1]), args[1]
	case args[0] == "test" && program != "bun", args[0] == "build" && (program == "pnpm" || program == "yarn"),
		program != "npm" && (strings.Contains(args[0], ":") || slices.Contains(usualScripts, args[0])):
		command, name = program+" "+args[0], args[0]
	}
	if !isScriptName(name) {
		return "", ""
	}
	return command, name
}

func isScriptName(name string) bool {
	return isPlainPath(strings.ReplaceAll(name, ":", "")) && !strings.ContainsAny(name, "./") && !strings.HasSuffix(name, ":") && !isPlaceholder(name) &&
		!slices.Contains([]string{"target", "script", "command"}, strings.ToLower(name))
}
