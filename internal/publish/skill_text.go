package publish

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/plain"
)

var notInSkillName = lazyRegexp(`[^a-z0-9]+`)

// skillName is a rule's first words and the start of its id, which keeps it apart
// from the person's own skills. The format allows 64 of a-z, 0-9 and single hyphens.
func skillName(r approved) string {
	const maxWords = 5
	words := strings.Fields(notInSkillName().ReplaceAllString(strings.ToLower(r.Text), " "))
	name := cmp.Or(strings.Join(words[:min(len(words), maxWords)], "-"), "workflow")
	return strings.Trim(notInSkillName().ReplaceAllString(fmt.Sprintf("%.50s-%.6s", name, r.ID), "-"), "-")
}

func skillHeader(r approved) string {
	const maxDescription = 1024
	// Cutting the escaped line could end a code span early, so the text is cut instead.
	text := []rune(plain.OneLine(r.Text))
	for len(skillLine(sentence(r.Rule))) > maxDescription {
		text = text[:len(text)*9/10]
		r.Text = string(text) + "…"
	}
	// Every escape that Quote writes for valid UTF-8 is also YAML's.
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n", skillName(r), strconv.Quote(skillLine(sentence(r.Rule))))
}

func skillRoute(r approved) string {
	return "- Use the skill `" + skillName(r) + "` for this: " + sentence(r.Rule) + "\n"
}

// skillLine defuses !`command`, which Claude Code runs when it loads a skill.
func skillLine(line string) string { return strings.ReplaceAll(line, "!`", "! `") }

var (
	linePrefix = lazyRegexp(`^\s*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6}) +)?`)
	fenceLine  = lazyRegexp("^\\s*(?:```+|~~~+)[\\w+-]*\\s*$")
	// liveInFence is what an agent or sluice would act on even inside a code fence.
	liveInFence = lazyRegexp("(?m)(?:^|[^A-Za-z0-9])@|<!--|-->|!`|```!|^[<>]{7}")
)

// skillSteps keeps a workflow's headings, lists and code fences, and makes the rest
// of each line safe. If a fence is unsafe or never closed, all become plain lines.
func skillSteps(r approved) string {
	body := strings.TrimSpace(r.Body) + "\n"
	fenced, openFence := fencedLines(body)
	keepFences := openFence == 0
	var lines, code []string
	end := 0
	for line := range strings.Lines(body) {
		end += len(line)
		prefix := linePrefix().FindString(strings.TrimSuffix(line, "\n"))
		safe := strings.TrimRight(prefix+skillLine(SafeLine(line[len(prefix):])), " \t") + "\n"
		lines = append(lines, safe)
		if fenced[end] || fenceLine().MatchString(line[len(prefix):]) {
			keepFences = keepFences && !liveInFence().MatchString(line)
			safe = line
		}
		code = append(code, safe)
	}
	// Escaping a line can unpair the fences around it.
	if _, unclosed := fencedLines(strings.Join(code, "")); keepFences && unclosed == 0 {
		lines = code
	}
	return strings.Join(lines, "")
}
