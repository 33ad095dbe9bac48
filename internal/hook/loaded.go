package hook

import (
	"cmp"
	"html"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/disk"
)

// instructionKeys returns the key of each paragraph and list item of Markdown
// texts. It goes by words and not by a block's ids, since a published rule may be
// out of date and the person may have written one by hand.
func instructionKeys(texts []string) map[string]bool {
	keys := map[string]bool{}
	var (
		hidden = regexp.MustCompile("(?s)<!--.*?-->|```.*?```")
		item   = regexp.MustCompile(`\n\s*\n|(?m)^\s*(?:[-*+]|\d+[.)]|#+.*)\s`)
		until  = regexp.MustCompile(`(?i)\(until [\d-]+\)`)
	)
	for _, text := range texts {
		for _, instruction := range item.Split(until.ReplaceAllString(hidden.ReplaceAllString(text, ""), ""), -1) {
			keys[instructionKey(html.UnescapeString(instruction))] = true
		}
	}
	delete(keys, "")
	return keys
}

// loadedTexts returns the part of each instruction file that reaches the model at the start.
func (s Session) loadedTexts() []string {
	root := cmp.Or(s.Checkout.Root, s.Dir)
	texts := append(s.userTexts(), s.ruleTexts(root)...)
	dir, err := filepath.Rel(root, s.Dir)
	if err != nil || !filepath.IsLocal(dir) {
		dir = "."
	}
	for _, f := range s.Agent.Load(agent.RepositoryAt(root, s.UserHome), filepath.ToSlash(dir)) {
		if f.Loaded > 0 {
			text := readText(filepath.Join(root, f.Target))
			texts = append(texts, text[:min(f.Loaded, len(text))])
		}
	}
	return texts
}

// userTexts returns the person's own instruction file, and the files that it imports.
func (s Session) userTexts() []string {
	home, in := s.Agent.Home(s.UserHome, s.Getenv), s.Agent.Instructions
	if override := readText(filepath.Join(home, in.Project[0])); in.FirstOnly && strings.TrimSpace(override) != "" {
		return []string{override}
	}
	texts := []string{readText(filepath.Join(home, in.User))}
	if in.MaxImportDepth > 0 {
		for _, file := range agent.Imports([]byte(texts[0])) {
			if file = disk.ExpandHome(file, s.UserHome); !filepath.IsAbs(file) {
				file = filepath.Join(home, file)
			}
			texts = append(texts, readText(file))
		}
	}
	return texts
}

// ruleTexts returns the agent's own rule files, the person's and the checkout's, that are not limited to some paths.
func (s Session) ruleTexts(root string) (texts []string) {
	in := s.Agent.Instructions
	files := glob(s.Agent.Home(s.UserHome, s.Getenv), in.UserRules)
	for _, folder := range in.Rules {
		if path.Dir(folder.Folder) == s.Agent.HomeFolder {
			files = append(files, glob(root, folder.Folder+"/*"+folder.Suffix)...)
		}
	}
	for _, file := range files {
		front, body, err := contextrepo.SplitFrontMatter(readText(file))
		if err == nil && !slices.ContainsFunc(in.Rules, func(f agent.RuleFolder) bool { return strings.Contains(front, f.GlobKey) }) {
			texts = append(texts, body)
		}
	}
	return texts
}

// glob is [filepath.Glob] for a folder whose own name may hold a pattern's characters.
func glob(dir, pattern string) []string {
	files, _ := fs.Glob(os.DirFS(dir), pattern) // the agents' patterns are valid
	for i := range files {
		files[i] = filepath.Join(dir, files[i])
	}
	return files
}

// readText returns "" for what is not a readable, regular file.
func readText(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file)
	return string(content)
}

// instructionKey is an instruction without its case, spacing, markup and closing stop.
func instructionKey(text string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("\\`*_", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text), ".!")
}
