package contextrepo

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/english"
)

//go:embed tasks.txt
var taskTable string

// taskKind is a kind of work: the stems that name it, and those that suggest it.
type taskKind struct{ names, cues []string }

var taskKinds = sync.OnceValue(func() []taskKind {
	var kinds []taskKind
	for names, cues := range english.Table(taskTable) {
		kinds = append(kinds, taskKind{stemAll(names), stemAll(cues)})
	}
	return kinds
})

// What a word of a sentence is worth to a task. The lack of a word of the task's
// name costs one, so that "fix the code" is code rather than code-review.
const (
	nameScore = 6
	// cueScore is for a word of the task's description, or one that suggests its kind.
	cueScore = 4
	// weakScore is for a word of a file's name, and for "write", which is said of code as often as of prose.
	weakScore = 2
)

// matchTask returns the name of the task that a name or a sentence asks for, or "".
// Of tasks that match equally, it is the first in the manifest.
func matchTask(tasks []route, query string) string {
	if query = strings.TrimSpace(query); query == "" {
		return ""
	}
	for _, form := range []func(string) string{strings.TrimSpace, Subject} {
		name := form(query)
		if i := slices.IndexFunc(tasks, func(task route) bool { return form(task.name) == name }); i >= 0 && name != "" {
			return tasks[i].name
		}
	}
	words := slices.Compact(slices.Sorted(slices.Values(stems(query))))
	chosen, best := "", 0
	for _, task := range tasks {
		if score := task.score(words); score > best {
			chosen, best = task.name, score
		}
	}
	return chosen
}

func (task route) score(words []string) int {
	name, cues := stems(task.name), stems(task.description)
	var fileWords []string
	for _, f := range task.files {
		stem, _, _ := strings.Cut(path.Base(f.Name), ".")
		fileWords = append(fileWords, stems(stem)...)
	}
	score := 0
	for _, word := range name {
		if !slices.Contains(words, word) {
			score--
		}
		for _, kind := range taskKinds() {
			if slices.Contains(kind.names, word) {
				cues = slices.Concat(cues, kind.names, kind.cues)
			}
		}
	}
	for _, word := range words {
		switch named, cued := slices.Contains(name, word), slices.Contains(cues, word); {
		case word == "write" && (named || cued):
			score += weakScore
		case named:
			score += nameScore
		case cued:
			score += cueScore
		case slices.Contains(fileWords, word):
			score += weakScore
		}
	}
	return score
}

// stems splits names such as code_review and README.md too, and leaves out the stop words that the table lacks.
func stems(text string) []string {
	var all []string
	for word := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return !english.IsWordRune(r) }) {
		stem := english.Stem(word)
		inTable := func(kind taskKind) bool { return slices.Contains(kind.names, stem) || slices.Contains(kind.cues, stem) }
		if len(word) > 1 && !english.IsStopWord(word) || slices.ContainsFunc(taskKinds(), inTable) {
			all = append(all, stem)
		}
	}
	return all
}

func stemAll(list string) []string {
	words := strings.Fields(list)
	for i, word := range words {
		words[i] = english.Stem(word)
	}
	return words
}
