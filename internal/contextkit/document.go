package contextkit

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
)

// none is the whole of a section that has nothing to say.
const none = "- None."

// document is a record or a handoff, split as context-kit splits it. Its front
// matter looks like YAML but has no nesting and no escapes.
type document struct {
	fields map[string]string
	body   []string
}

// pattern compiles an expression on first use, since hooks must start quickly.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	lineEnd   = pattern(`\r\n|[\n\r\v\f\x1c-\x1e\x{85}\x{2028}\x{2029}]`)
	codeFence = pattern("^ {0,3}(`{3,}|~{3,})(.*)$")
	commitID  = pattern(`^[0-9a-fA-F]{7,64}$`)
)

func parseDocument(data []byte, maxLines int) (document, error) {
	switch {
	case len(data) > maxFileSize:
		return document{}, errTooLarge
	case !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\ufeff")):
		// The bytes are stored as they are, and context-kit must be able to read them.
		return document{}, errors.New("its encoding must be UTF-8, without a byte order mark")
	}
	lines := splitLines(string(data))
	if len(lines) > maxLines {
		return document{}, fmt.Errorf("it exceeds the limit of %d lines", maxLines)
	}
	if len(lines) == 0 || strings.TrimSpace(lines[0]) != "---" {
		return document{}, errors.New("line 1: it must be ---, which opens the frontmatter")
	}
	d := document{fields: map[string]string{}}
	for i, line := range lines[1:] {
		if strings.TrimSpace(line) == "---" {
			d.body = lines[i+2:]
			return d, nil
		}
		if err := d.addField(line); err != nil {
			return document{}, fmt.Errorf("line %d: %w", i+2, err)
		}
	}
	return document{}, errors.New("the frontmatter has no closing ---")
}

func splitLines(text string) []string {
	lines := strings.Split(lineEnd().ReplaceAllLiteralString(text, "\n"), "\n")
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

func (d document) addField(line string) error {
	key, value, found := strings.Cut(line, ":")
	if first, _ := utf8.DecodeRuneInString(line); !found || unicode.IsSpace(first) {
		return errors.New("the frontmatter takes only `key: value` lines, none blank or indented")
	}
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		value = value[1:last]
	}
	if key == "" || value == "" || d.fields[key] != "" {
		return errors.New("the frontmatter has an empty or duplicate field")
	}
	d.fields[key] = value
	return nil
}

// require reports the fields that are missing.
func (d document) require(names []string) error {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return d.fields[name] != "" })
	if len(missing) > 0 {
		return fmt.Errorf("the frontmatter is missing `%s`", strings.Join(missing, "`, `"))
	}
	return nil
}

// check reports a field whose value is not valid. want describes one that is.
func (d document) check(name string, valid func(string) bool, want string) error {
	if !valid(d.fields[name]) {
		return fmt.Errorf("`%s` must be %s", name, want)
	}
	return nil
}

func (d document) checkChoice(name string, choices ...string) error {
	return d.check(name, func(value string) bool { return slices.Contains(choices, value) }, strings.Join(choices, " or "))
}

func (d document) checkCommit(name string) error {
	return d.check(name, commitID().MatchString, "a commit of 7 to 64 hexadecimal digits")
}

func (d document) checkTime(name string) error {
	return d.check(name, isTime, "an ISO 8601 timestamp with a timezone, such as 2026-01-31T09:00:00Z")
}

// sections returns the trimmed text under each heading. titles holds, for each
// line of the body, the title of the heading that it is, or "".
func (d document) sections(titles, want []string) ([]string, error) {
	var found, texts []string
	for i, title := range titles {
		switch {
		case title != "":
			found, texts = append(found, title), append(texts, "")
		case len(texts) > 0:
			texts[len(texts)-1] += d.body[i] + "\n"
		}
	}
	if !slices.Equal(found, want) {
		return nil, fmt.Errorf("the headings must be exactly these, in order and with no trailing space: %s", strings.Join(want, ", "))
	}
	for i := range texts {
		if texts[i] = strings.TrimSpace(texts[i]); texts[i] == "" {
			return nil, fmt.Errorf("the section %s must not be empty", want[i])
		}
	}
	return texts, nil
}

// headingsOutsideFences returns the titles that [document.sections] takes, for a record.
func (d document) headingsOutsideFences() []string {
	titles, open := make([]string, len(d.body)), ""
	for i, line := range d.body {
		switch fence := codeFence().FindStringSubmatch(line); {
		case open != "":
			if fence != nil && strings.HasPrefix(fence[1], open) && strings.TrimSpace(fence[2]) == "" {
				open = ""
			}
		case fence != nil:
			open = fence[1]
		case strings.HasPrefix(line, "## "):
			titles[i] = line
		}
	}
	return titles
}

// parseTime reads an ISO 8601 date and time that has a zone.
func parseTime(text string) (time.Time, bool) {
	text = strings.Replace(strings.Replace(text, " ", "T", 1), "t", "T", 1)
	for _, date := range []string{"2006-01-02T", "20060102T"} {
		for _, clock := range []string{"15:04:05", "15:04", "150405", "1504", "15"} {
			for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
				if t, err := time.Parse(date+clock+zone, text); err == nil {
					return t, true
				}
			}
		}
	}
	return time.Time{}, false
}

func isTime(text string) bool {
	_, ok := parseTime(text)
	return ok
}
