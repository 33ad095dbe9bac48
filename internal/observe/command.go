package observe

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxCommandBytes is how much of a command line is parsed. It also bounds
	// the parser's recursion. Only inlined files are longer.
	maxCommandBytes = 16 << 10
	// maxShellDepth is how many times "sh -c" may wrap a command.
	maxShellDepth = 3
	// maxCallBytes is how much of a call is quoted.
	maxCallBytes = 80
)

// stepCall is one program that a command line ran, if it was a step.
type stepCall struct {
	step  Step
	quote string
}

// commandReader reduces command lines to steps. The zero value is ready.
type commandReader struct{ parser *syntax.Parser }

// calls returns the steps of a command line, in the order they are written.
// The statements before a syntax error still count.
func (r *commandReader) calls(line string, depth int) []stepCall {
	if len(line) > maxCommandBytes {
		// Half a word would pass for a tool's name.
		line = line[:1+strings.LastIndexAny(line[:maxCommandBytes], " \n")]
	}
	if depth > maxShellDepth || !mayHoldStep(line) {
		return nil
	}
	if r.parser == nil {
		r.parser = syntax.NewParser()
	}
	var exprs []*syntax.CallExpr
	for stmt, err := range r.parser.StmtsSeq(strings.NewReader(line)) {
		if err != nil {
			break
		}
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if expr, ok := node.(*syntax.CallExpr); ok && len(expr.Args) > 0 {
				exprs = append(exprs, expr)
			}
			_, onlyDeclared := node.(*syntax.FuncDecl)
			return !onlyDeclared
		})
	}
	var calls []stepCall
	for _, expr := range exprs {
		args := make([]string, len(expr.Args))
		for i, word := range expr.Args {
			args[i] = shellWord(word.Parts)
		}
		args = unwrapCall(args)
		if script, ok := inlineScript(args); ok {
			calls = append(calls, r.calls(script, depth+1)...)
			continue
		}
		for _, step := range stepsOf(args) {
			calls = append(calls, stepCall{step, quoteCall(step, args)})
		}
	}
	return calls
}

// shellWord removes a word's quotes. What only a shell could expand becomes "$".
func shellWord(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(shellWord(part.Parts))
		default:
			word.WriteByte('$')
		}
	}
	return word.String()
}

// inlineScript returns the script of a call such as "bash -lc SCRIPT".
func inlineScript(args []string) (string, bool) {
	if len(args) == 0 || !commandTables().shells[programName(args[0])] {
		return "", false
	}
	for i, arg := range args[:len(args)-1] {
		short := len(arg) <= 5 && strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "c")
		if short || strings.EqualFold(arg, "-command") || strings.EqualFold(arg, "/c") {
			return strings.Join(args[i+1:], " "), true
		}
	}
	return "", false
}

// quoteCall returns the call's first words. It ends between words, and before
// any text such as a commit message, which has no bearing on the habit.
func quoteCall(step Step, args []string) string {
	quote := args[0][:min(len(args[0]), maxCallBytes)]
	for _, arg := range args[1:] {
		message := step.stage() == sharing && (arg == "-m" || arg == "-am" || arg == "--title")
		if message || arg == "" || arg == "$" || strings.ContainsAny(arg, "\r\n") || len(quote)+len(arg) >= maxCallBytes {
			break
		}
		quote += " " + arg
	}
	return strings.ToValidUTF8(quote, "")
}

// mayHoldStep is the cheap test that spares most commands the parser. It is true
// of every line that names a known program or a project's script, or in which
// a command opens with anything but an everyday program.
func mayHoldStep(line string) bool {
	tables := commandTables()
	git := false
	for command := range strings.FieldsFuncSeq(line, func(c rune) bool { return c == ';' || c == '&' || c == '|' || c == '\n' }) {
		first := true
		for word := range strings.FieldsFuncSeq(command, endsShellWord) {
			name := programName(word)
			if first && !tables.everyday[name] || tables.programs[name] || git && tables.gitVerbs[word] || isProjectScript(word) {
				return true
			}
			first, git = false, git || name == "git"
		}
	}
	return false
}

func endsShellWord(c rune) bool {
	switch c {
	case ' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>', '\'', '"', '`':
		return true
	}
	return false
}

// programName drops the folder, the version and the Windows suffix.
func programName(word string) string {
	for i := len(word) - 1; i >= 0; i-- {
		if word[i] == '/' || word[i] == '\\' {
			word = word[i+1:]
			break
		}
	}
	word, _, _ = strings.Cut(word, "@")
	if strings.HasPrefix(word, "python3") {
		return "python"
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(word, ".exe"), ".cmd"), ".bat")
}
