package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"gopkg.in/yaml.v3"
)

// The user's optional files at the top of a store.
const (
	SettingsFile    = "sluice.yaml"
	SecretRulesFile = "gitleaks.toml"
)

// Settings is the content of sluice.yaml.
type Settings struct {
	// Exclude lists the repositories that are never mined.
	Exclude Patterns `yaml:"exclude"`
}

// Settings reads sluice.yaml. A mistake in it is an error, since mining on
// could store a repository that the user meant to keep out.
func (s Store) Settings() (Settings, error) {
	var settings Settings
	data, err := s.readOptional(SettingsFile)
	if err != nil {
		return settings, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	for {
		var document Settings
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return settings, nil
		case err != nil:
			return settings, fmt.Errorf("%s: %w; the file holds one key, `exclude`, with a list of patterns",
				s.Path(SettingsFile), yamlError(err))
		}
		settings.Exclude = append(settings.Exclude, document.Exclude...)
	}
}

// SecretRules returns the content of gitleaks.toml, or nil if there is none.
func (s Store) SecretRules() ([]byte, error) { return s.readOptional(SecretRulesFile) }

func (s Store) readOptional(name string) ([]byte, error) {
	data, err := s.readFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", s.Path(name), err)
	}
	return data, nil
}

// Patterns are shell patterns over repository names, such as "employer/*".
type Patterns []string

// UnmarshalYAML accepts one pattern or a list.
func (p *Patterns) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	for _, item := range items {
		pattern := strings.TrimSuffix(strings.Trim(strings.ToLower(item.Value), "/ "), ".git")
		_, err := path.Match(pattern, "")
		if err != nil || item.Kind != yaml.ScalarNode || looksMistyped(pattern) {
			return fmt.Errorf("line %d: not a pattern such as owner/name or owner/*", item.Line)
		}
		*p = append(*p, pattern)
		// Keeping out too much is the safer way to misread a host, or a bare name.
		switch first, rest, nested := strings.Cut(pattern, "/"); {
		case !nested:
			*p = append(*p, "*/"+pattern)
		case strings.Contains(first, ".") && strings.Contains(rest, "/"):
			*p = append(*p, rest)
		}
	}
	return nil
}

// Match reports whether a pattern covers the repository or a group above it,
// in any letter case.
func (p Patterns) Match(repository string) bool {
	for _, pattern := range p {
		for name := strings.ToLower(repository); name != "." && name != "/" && name != ""; name = path.Dir(name) {
			if ok, _ := path.Match(pattern, name); ok {
				return true
			}
		}
	}
	return false
}

// looksMistyped catches what YAML takes for one string but would match nothing:
// a URL, several patterns on a line, curly quotes, or a dash with no space.
// Only a folder's name may have a space in it.
func looksMistyped(pattern string) bool {
	return strings.ContainsAny(pattern, ":,;“”‘’\u00a0") || strings.HasPrefix(pattern, "-") ||
		strings.Contains(pattern, " ") && (!strings.HasPrefix(pattern, "local/") || strings.Count(pattern, "/") > 1)
}
