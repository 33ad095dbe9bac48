package review

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

// maxQueueFile has room for several thousand rules.
const maxQueueFile = 8 << 20

func invalidAt(line int, message string) error {
	return ValidationErrors{{Line: line, Err: errors.New(message)}}
}

// readYAML returns the root of the one document that r holds.
func readYAML(r io.Reader) (*yaml.Node, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, textunicode.BOMOverride(transform.Nop)), maxQueueFile+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxQueueFile:
		return nil, invalidAt(0, fmt.Sprintf("the file is larger than the limit of %d MiB", maxQueueFile>>20))
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	lines := strings.Split(text, "\n")
	// yaml.v3 refuses these too, but does not say where.
	if i := slices.IndexFunc(lines, notText); i >= 0 {
		return nil, invalidAt(i+1, "the line has a control character or is not UTF-8; save the file as plain UTF-8 text")
	}
	roots, err := documents(text)
	switch {
	case err != nil:
		return nil, syntaxMistake(err, lines)
	case len(roots) == 0:
		return nil, invalidAt(0, "the file is empty")
	case len(roots) > 1:
		return nil, invalidAt(roots[1].Line, "a second YAML document starts here; remove the --- above")
	}
	return roots[0], nil
}

// documents returns the root of each document that holds anything.
func documents(text string) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, err
		case !blank(doc.Content[0]):
			roots = append(roots, doc.Content[0])
		}
	}
}

func notText(line string) bool {
	return !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
}

// slips are the usual causes of a syntax error in a file edited by hand.
var slips = []struct{ name, pattern, advice, example string }{
	{"tab", `^ *\t`, "the line is indented with a tab; YAML needs spaces", "\tdecision: approve"},
	{"odd-space", `^( *|[ -]*\w+:)[\x{a0}\x{3000}]`, "the line has a non-breaking or wide space where YAML needs a plain one", "    decision:\u00a0approve"},
	{"no-space", `^[ -]*\w+:[^\s]`, "a space must follow the colon", "    decision:approve"},
	{"fence", `^\x60{3}`, "this is a Markdown fence; remove it and its twin", "```"},
	{"same-line", `: +[>|]-? +[^\s#]`, "after `>-` the text goes on the line below, indented", "    text: >- Use pnpm"},
	{
		"punctuation", `(?i)^[ -]*(text|reason): +([*&!@%\x60\[{]|[^"'>|].*:( |$)|["'].*[^"' ] *$|".*(".*"|\\)|'.*'.*')`,
		"YAML reads punctuation in this text as syntax; write `>-` after the key, and the text indented on the line below",
		"    text: Note: use pnpm",
	},
}

// syntaxMistake finds a syntax error and words it without quoting the file.
// yaml.v3 often names the line at which the enclosing block began, or none, so
// the line is found by halving: it ends the shortest start that fails alike.
func syntaxMistake(whole error, lines []string) error {
	at := sort.Search(len(lines)-1, func(i int) bool {
		_, err := documents(strings.Join(lines[:i+1], "\n") + "\n")
		return err != nil && err.Error() == whole.Error()
	})
	// An unfinished line is noticed only on the next.
	for i := at; i >= max(0, at-1); i-- {
		for _, slip := range slips {
			if regexp.MustCompile(slip.pattern).MatchString(lines[i]) {
				return invalidAt(i+1, slip.advice)
			}
		}
	}
	return invalidAt(at+1, "this is not valid YAML; check the indentation and the quotes, here and above")
}
