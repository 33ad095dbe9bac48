package hook

import (
	"cmp"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/agent"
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
	user, _ := os.ReadFile(s.Agent.UserPath(s.Agent.Instructions.User, s.UserHome, s.Getenv)) // most people have none
	texts := []string{string(user)}
	root := cmp.Or(s.Checkout.Root, s.Dir)
	dir, err := filepath.Rel(root, s.Dir)
	if err != nil || !filepath.IsLocal(dir) {
		dir = "."
	}
	for _, f := range s.Agent.Load(agent.RepositoryAt(root, s.UserHome), filepath.ToSlash(dir)) {
		if f.Loaded > 0 {
			content, _ := os.ReadFile(filepath.Join(root, f.Target)) // it was just read
			texts = append(texts, string(content[:min(f.Loaded, len(content))]))
		}
	}
	return texts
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
