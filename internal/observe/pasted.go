package observe

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// outputPrefixes start the lines of logs, diffs, traces, terminals and code.
var outputPrefixes = [...]string{
	"+", "@@", "--- ", "diff --git", "$ ", "% ", "//", "/*", "|", "{", "}", "<", "error:", "warning:", "warn:", "info:",
	"debug:", "fatal:", "hint:", "help:", "panic:", "remote:", "usage:", "npm err", "npm warn", "traceback ",
	"assistant:", "claude:", "copilot:",
}

// tableTabs is how many tabs mark a row that was copied from a table, such as an IDE's error list.
const tableTabs = 3

// isOutput reports whether a program, not a person, seems to have written the line.
func isOutput(line string) bool {
	if line == "" {
		return false
	}
	for _, prefix := range outputPrefixes {
		if line[0]|0x20 == prefix[0]|0x20 && hasPrefixFold(line, prefix) {
			return true
		}
	}
	first, _, _ := strings.Cut(line, " ")
	last := line[strings.LastIndexAny(line, " :")+1:]
	switch r, _ := utf8.DecodeRuneInString(line); {
	case r >= '⌀' && r <= '◿', strings.ContainsRune("✓✔✗✖❯", r): // A terminal's boxes, bullets and ticks.
		return true
	case r == '[':
		return !strings.HasPrefix(line, "[redacted:") && !hasPrefixFold(line, "[image")
	}
	return oneOf(first, "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "FAIL", "FAILED") ||
		strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") || isCompilerMessage(line) ||
		strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");") || strings.Count(line, "\t") >= tableTabs ||
		hasPosition(first) || isDiagnostic(first) || isDiagnostic(last) && strings.HasSuffix(line, ":"+last)
}

// The parts of a compiler's or a linter's message. A person's "we get a warning: fix it" has none.
var (
	severityWithPlace = sync.OnceValue(func() *regexp.Regexp {
		const severity = `(?i:fatal error|error|warning|note)`
		return regexp.MustCompile(`\S: ` + severity + `( [A-Za-z]+\d+)?:|\b` + severity + `(\[[\w:-]+\]| [A-Z]+\d{3,}):|` +
			`^(Line )?\d+(:\d+)?:? +` + severity + `\b|^= (help|note):`)
	})
	lineAndColumn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\w\.\w{1,5}(:\d+:\d+|\(\d+,\d+\))(:| -) `)
	})
	linterRuleAtEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\S  +@?[a-z-]+[/-][a-z/-]+|(eslint|ts|biome|Pylance|Ruff)\([\w@/-]+\)|\[(-W|\+\d+ location)[\w=-]*\])$`)
	})
)

// isCompilerMessage runs each pattern only on a line that has its fixed parts, since few lines do.
func isCompilerMessage(line string) bool {
	if !strings.ContainsAny(line, ":)]") && !strings.Contains(line, "  ") {
		return false
	}
	lower := strings.ToLower(line)
	has := func(word string) bool { return strings.Contains(lower, word) }
	beforeLast := line[:strings.LastIndexByte(line, ' ')+1]
	return (has("error") || has("warning") || has("note") || has("= help")) && severityWithPlace().MatchString(line) ||
		has(".") && strings.ContainsAny(line, "0123456789") && (has(": ") || has(" - ")) && lineAndColumn().MatchString(line) ||
		(strings.HasSuffix(beforeLast, "  ") || strings.HasSuffix(line, ")") || strings.HasSuffix(line, "]")) && linterRuleAtEnd().MatchString(line)
}

// startsPrompt recognises the first line of a prompt for some other model, as
// in "You are a support agent". Its orders are the product's, to the end of the turn.
func startsPrompt(line string) bool {
	line = strings.TrimLeft(line, `"'*#“ `)
	if hasPrefixFold(line, "system:") || hasPrefixFold(line, "system prompt:") {
		return true
	}
	for _, opening := range [...]string{"You are a ", "You are an ", "You're a ", "You're an ", "Act as a ", "Act as an "} {
		if strings.HasPrefix(line, opening) {
			return true
		}
	}
	// "You are Ada, the shop's assistant."
	name, ok := strings.CutPrefix(line, "You are ")
	first, _, _ := strings.Cut(name, " ")
	return ok && len(first) > 1 && unicode.IsUpper(rune(first[0])) && unicode.IsLower(rune(first[1]))
}

// announcesPrompt recognises "change the bot's system prompt to:".
func announcesPrompt(line string) bool {
	const reach = 60
	return strings.HasSuffix(line, ":") && strings.Contains(strings.ToLower(line[max(0, len(line)-reach):]), "prompt")
}

// isDiagnostic recognises a compiler's or a linter's code, such as "TS2322".
func isDiagnostic(word string) bool {
	if word = strings.TrimSuffix(word, ":"); word == "" || word[len(word)-1] > '9' {
		return false
	}
	letters := strings.TrimRight(word, "0123456789")
	return letters != "" && len(word)-len(letters) >= 3 && strings.TrimFunc(letters, unicode.IsUpper) == ""
}

// hasPosition recognises a time, a date or a place such as "main.go:12:" or "A.cs(12,3)".
func hasPosition(word string) bool {
	for i := 1; i+1 < len(word); i++ {
		if c := word[i]; unicode.IsDigit(rune(word[i+1])) && (c == ':' || c == '(' || i == 4 && (c == '-' || c == '/') && word[0] == '2') {
			return true
		}
	}
	return false
}

// pasteNouns, in a line that ends with a colon, say that others' words follow.
var pasteNouns = [...]string{
	"says", "said", "wrote", "output", "error:", "log:", "logs:", "comment:", "comments:", "reply:", "response:", "message:",
	"got this", "getting this", "translate", "summarize", "summarise", "proofread", "pasted",
}

func announcesPaste(line string) bool {
	if !strings.HasSuffix(line, ":") {
		return false
	}
	const reach = 60
	tail := strings.ToLower(line[max(0, len(line)-reach):])
	mentions := func(noun string) bool { return strings.Contains(tail, noun) }
	return !mentions("i said") && slices.ContainsFunc(pasteNouns[:], mentions)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
