package contextrepo

import (
	"path"
	"slices"
	"strings"
)

// folderTier returns the tier, as spelt, of the longest entry that holds a file.
// Of entries that are equally long, it is the highest.
func (m *Manifest) folderTier(name string) string {
	tier, longest := string(Private), -1
	for _, entry := range m.tiers {
		if !holds(entry.pattern, strings.Split(fold(name), "/")) {
			continue
		}
		old, _ := ParseTier(tier)
		if next, _ := ParseTier(entry.tier); entry.length > longest || entry.length == longest && old.Below(next) {
			tier, longest = entry.tier, entry.length
		}
	}
	return tier
}

// tierEntry is a member of the manifest's tiers.
type tierEntry struct {
	pattern []string
	length  int
	tier    string
}

// readTiers reads every copy of a repeated key, since a later one may raise a tier.
func (m *Manifest) readTiers() {
	isTiers := func(n node) bool { return strings.EqualFold(n.Key.Str, "tiers") }
	var entries []node
	for _, member := range m.root().Find(func(n node) bool { return slices.ContainsFunc(n.Children(), isTiers) }).Children() {
		if isTiers(member) {
			entries = append(entries, member.Children()...)
		}
	}
	for _, entry := range entries {
		pattern := strings.TrimPrefix(fold(Pattern(strings.TrimSpace(entry.Key.Str))), "/")
		pattern = strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/*")
		m.tiers = append(m.tiers, tierEntry{strings.Split(pattern, "/"), len(pattern), entry.String()})
	}
}

// holds reports whether a pattern matches a file or a folder above it. Both are split at slashes.
func holds(pattern, name []string) bool {
	// rest[i] is set while the pattern so far matches name[:i].
	rest := make([]bool, len(name)+1)
	rest[0] = true
	for _, part := range pattern {
		next := make([]bool, len(rest))
		for i, reached := range rest {
			switch {
			case part == "**":
				next[i] = reached || i > 0 && next[i-1]
			case reached && i < len(name):
				matches, _ := path.Match(part, name[i])
				next[i+1] = matches || part == name[i]
			}
		}
		rest = next
	}
	return slices.Contains(rest, true)
}
