package main

// This file owns the terminal. Its rules:
//
//   - Results go to stdout. Progress, warnings, errors and hints go to stderr.
//   - An error is one lower-case line. A hint gives the command that mends it.
//   - Whatever goes to stderr is cleaned and scanned first, since it may quote
//     a path or a flag. Text from a log reaches stdout only after the same.
//   - Colour and the progress bar appear only on a terminal, and NO_COLOR wins.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"

	"github.com/sluice/sluice/redact"
)

// hintError is an error with advice on how to go on.
type hintError struct {
	error
	hint string
}

func (e hintError) Unwrap() error { return e.error }

func withHint(err error, hint string) error { return hintError{err, hint} }

// report prints an error and its hint.
func (a *app) report(err error) {
	first, rest, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n\nDid you mean this?")
	a.errorf("%s", first)
	if rest != "" {
		a.hintf("did you mean %s?", strings.Join(strings.Fields(rest), " or "))
	}
	if h, ok := errors.AsType[hintError](err); ok {
		a.hintf("%s", h.hint)
	}
}

func (a *app) errorf(format string, args ...any) { a.say("error", red, format, args...) }
func (a *app) warnf(format string, args ...any)  { a.say("warning", yellow, format, args...) }
func (a *app) hintf(format string, args ...any)  { a.say("hint", faint, format, args...) }

func (a *app) say(level string, c colour, format string, args ...any) {
	fmt.Fprintf(a.stderr, "sluice: %s %s\n", a.paint(a.stderr, c, level+":"), a.safe(fmt.Sprintf(format, args...)))
}

// printf writes results. The caller must mask and clean any text from outside.
func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// safe makes text from outside fit to print: one line, with no escape sequence
// and no credential.
func (a *app) safe(text string) string { return oneLine(a.safeLines(text)) }

// safeLines is safe for text that keeps its lines.
func (a *app) safeLines(text string) string {
	const withheld = "[withheld: the secret scanner failed]"
	if a.secrets == nil {
		scanner, err := redact.New(nil)
		if err != nil {
			return withheld
		}
		a.secrets = scanner
	}
	if a.secrets.Mask(&text) != nil {
		return withheld
	}
	return text
}

// oneLine makes text that was already scanned fit on a line of a terminal.
func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(redact.Clean(text))
}

// colour is an SGR parameter.
type colour string

const (
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// paint colours text if w is a terminal that wants colour.
func (a *app) paint(w io.Writer, c colour, text string) string {
	if !isTerminal(w) || a.getenv("NO_COLOR") != "" || a.getenv("TERM") == "dumb" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// isTerminal takes a reader or a writer.
func isTerminal(stream any) bool {
	if checked, ok := stream.(*checkedWriter); ok {
		stream = checked.out
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// position is "file:line", or the file alone for line 0.
func position(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// count is "1 session" or "2 sessions".
func count(n int, noun string) string {
	switch stem, y := strings.CutSuffix(noun, "y"); {
	case n == 1:
	case y:
		noun = stem + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// shellWord quotes a word of a command that the user may paste.
func shellWord(word string) string {
	if rest, ok := strings.CutPrefix(word, "~/"); ok && rest != "" {
		return "~/" + shellWord(rest)
	}
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return strconv.Quote(word)
	}
	return quoted
}
