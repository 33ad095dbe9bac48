package store

import (
	"fmt"
	"path"
	"strings"

	"gopkg.in/yaml.v3"
)

// Patterns are shell patterns over repository names, such as "employer/*".
type Patterns []string

func (p *Patterns) add(item *yaml.Node) error {
	pattern := strings.TrimSuffix(strings.Trim(strings.ToLower(item.Value), "/ "), ".git")
	_, err := path.Match(pattern, "")
	if err != nil || item.Kind != yaml.ScalarNode || looksMistyped(pattern) {
		return fmt.Errorf("line %d: not a pattern such as owner/name or owner/*, nor a folder that starts with / or ~/", item.Line)
	}
	*p = append(*p, pattern)
	// Keeping out too much is the safer way to misread a host, or a bare name.
	switch first, rest, nested := strings.Cut(pattern, "/"); {
	case !nested:
		*p = append(*p, "*/"+pattern)
	case strings.Contains(first, ".") && strings.Contains(rest, "/"):
		*p = append(*p, rest)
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
// a URL, a relative folder, a variable, several patterns on a line, curly quotes,
// or a dash with no space.
// Only a folder's name may have a space in it.
func looksMistyped(pattern string) bool {
	return strings.ContainsAny(pattern, ":,;$%\\“”‘’\u00a0") || strings.IndexAny(pattern, "-~") == 0 ||
		strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "../") ||
		strings.Contains(pattern, " ") && (!strings.HasPrefix(pattern, "local/") || strings.Count(pattern, "/") > 1)
}
