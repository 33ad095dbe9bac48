package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/sluice/sluice/internal/disk"
)

// The user's optional files at the top of a store.
const (
	SettingsFile    = "sluice.yaml"
	SecretRulesFile = "gitleaks.toml"
)

// The names under which each file is honoured.
var (
	SettingsNames    = []string{SettingsFile, "sluice.yml", ".sluice.yaml", ".sluice.yml", "sluice.yaml.txt"}
	SecretRulesNames = []string{SecretRulesFile, ".gitleaks.toml", "gitleaks.toml.txt"}
)

// Settings is the content of sluice.yaml.
type Settings struct {
	// Exclude says what is never mined.
	Exclude Patterns
	// ExcludeFolders are the entries of exclude that name a folder, as they were
	// typed: absolute, or starting with ~ or **. Each covers all below it, and may hold a *.
	ExcludeFolders []string
	// Agents are those whose logs are read when no flag names any.
	Agents []string
	// Mask lists the personal details to mask: email, phone or home.
	Mask []string
	// Folders maps a folder that logs name and that is gone to a checkout, both as typed.
	Folders map[string]string
}

// MaskChoices are the values of the mask setting.
var MaskChoices = []string{"email", "phone", "home"}

// settingsDocument is one YAML document of the settings file.
type settingsDocument struct {
	Exclude yaml.Node         `yaml:"exclude"`
	Agents  yaml.Node         `yaml:"agents"`
	Mask    yaml.Node         `yaml:"mask"`
	Folders map[string]string `yaml:"folders"`
}

// Settings reads sluice.yaml. A mistake in it is an error, since mining on
// could store a repository that the user meant to keep out.
func (s Store) Settings() (Settings, error) {
	settings := Settings{Folders: map[string]string{}}
	file, err := s.readOptional(SettingsNames)
	if err != nil {
		return settings, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(file.Data))
	decoder.KnownFields(true)
	for {
		var document settingsDocument
		if err = decoder.Decode(&document); errors.Is(err, io.EOF) {
			return settings, nil
		}
		if err == nil {
			err = settings.add(document)
		}
		if err != nil {
			return settings, fmt.Errorf("%s: %w; the file holds the lists `exclude`, `agents` and `mask`, and the map `folders`",
				s.Path(file.Name), yamlError(err))
		}
	}
}

func (s *Settings) add(document settingsDocument) error {
	for _, item := range items(&document.Exclude) {
		if isFolder(item.Value) {
			s.ExcludeFolders = append(s.ExcludeFolders, strings.TrimSpace(item.Value))
			// "/owner/name" may as well be a repository, and keeping out too much is safer.
			if strings.HasPrefix(item.Value, "/") {
				_ = s.Exclude.add(item)
			}
		} else if err := s.Exclude.add(item); err != nil {
			return err
		} else if first, rest, _ := strings.Cut(strings.TrimSpace(item.Value), "/"); first == "**" || first == "*" && strings.Contains(rest, "/") {
			s.ExcludeFolders = append(s.ExcludeFolders, "**/"+rest)
		}
	}
	for _, item := range items(&document.Agents) {
		if item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: not an agent's name", item.Line)
		}
		s.Agents = append(s.Agents, words(item.Value)...)
	}
	for _, item := range items(&document.Mask) {
		choices := words(item.Value)
		if len(choices) == 0 || slices.ContainsFunc(choices, func(c string) bool { return !slices.Contains(MaskChoices, c) }) {
			return fmt.Errorf("line %d: mask takes %s", item.Line, strings.Join(MaskChoices, ", "))
		}
		s.Mask = append(s.Mask, choices...)
	}
	maps.Copy(s.Folders, document.Folders)
	return nil
}

// items accepts a list, one value or nothing.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node.Kind == yaml.SequenceNode:
		return node.Content
	case node.IsZero() || node.Tag == "!!null":
		return nil
	}
	return []*yaml.Node{node}
}

func words(value string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(value), ",", " "))
}

// isFolder reports whether an entry of exclude is an absolute path on any system.
func isFolder(entry string) bool {
	entry = strings.ReplaceAll(strings.TrimSpace(entry), `\`, "/")
	return strings.HasPrefix(entry, "/") || strings.HasPrefix(entry, "~/") || len(entry) > 2 && entry[1:3] == ":/"
}

// SecretRules returns gitleaks.toml. Its Data is nil if there is none.
func (s Store) SecretRules() (File, error) { return s.readOptional(SecretRulesNames) }

// readOptional reads the one file that has one of the names, in any letter case, if any does.
func (s Store) readOptional(names []string) (File, error) {
	var found File
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return found, fmt.Errorf("%s: %w", s.Dir, disk.Cause(err))
	}
	for _, entry := range entries {
		name := entry.Name()
		if !slices.Contains(names, strings.ToLower(name)) {
			continue
		}
		switch data, err := s.readFile(name); {
		case err != nil:
			return File{}, fmt.Errorf("%s: %w", s.Path(name), err)
		case found.Name != "":
			return File{}, fmt.Errorf("%s: %s exists too; keep one of them", s.Path(found.Name), name)
		default:
			found = File{name, data}
		}
	}
	return found, nil
}
