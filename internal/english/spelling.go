package english

import (
	_ "embed" // The word lists.
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	porter "github.com/blevesearch/snowballstem/english"
)

var (
	//go:embed words/spellings.txt
	spellingsText string
	//go:embed words/stems.txt
	stemsText string
	//go:embed words/lists.txt
	listsText string

	spellings = sync.OnceValue(func() map[string]string { return invert(spellingsText) })
	stems     = sync.OnceValue(func() map[string]string { return invert(stemsText) })
	lists     = sync.OnceValue(func() map[string]string { return invert(listsText) })
)

// Table yields the rows of an embedded word list. A row is "key: values", and
// goes on over indented lines. A line that starts with # is a comment.
func Table(text string) iter.Seq2[string, string] {
	return func(yield func(key, values string) bool) {
		start, end := 0, 0
		for line := range strings.Lines(text) {
			if end += len(line); strings.HasPrefix(text[end:], "\t") {
				continue
			}
			key, values, ok := strings.Cut(text[start:end], ":")
			if start = end; ok && !strings.HasPrefix(key, "#") && !yield(key, strings.TrimSpace(values)) {
				return
			}
		}
	}
}

// invert maps each value of a table to its key.
func invert(table string) map[string]string {
	keys := map[string]string{}
	for key, values := range Table(table) {
		for value := range strings.FieldsSeq(values) {
			keys[value] = key
		}
	}
	return keys
}

// Negations returns the words that negate a verb, in standard spelling.
func Negations() []string {
	for key, values := range Table(listsText) {
		if key == "negation" {
			return strings.Fields(values)
		}
	}
	return nil
}

// IsStopWord reports whether a word in standard spelling says nothing of a text's subject.
func IsStopWord(word string) bool { return lists()[word] == "stop" || lists()[word] == "negation" }

// guarded are the words for which any one slip is corrected, since to miss one
// would turn an instruction into its opposite.
var guarded = [...]string{"never", "dont", "donot", "avoid", "shouldnt", "mustnt", "cannot", "without", "instead"}

// spell returns the standard spelling of a lower-case word.
func spell(word string) string {
	if right, ok := spellings()[word]; ok {
		return right
	}
	if len(word) < 4 {
		return word
	}
	bare := strings.ReplaceAll(word, "'", "")
	i := slices.IndexFunc(guarded[:], func(g string) bool { return oneSlip(bare, g) })
	if i < 0 || lists()[word] != "" {
		return word
	}
	if right, ok := spellings()[guarded[i]]; ok {
		return right
	}
	return guarded[i]
}

// oneSlip reports whether a is b with at most one letter lost, added or changed, or two swapped.
func oneSlip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b)-len(a) > 1 {
		return false
	}
	for a != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) != len(b) {
		return a == b[1:]
	}
	return len(a) < 2 || a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}

// Stem returns the Snowball stem of a lower-case word, which its inflections share.
func Stem(word string) string {
	if stem, ok := stems()[word]; ok {
		return stem
	}
	// Snowball knows only the American "-ize".
	if i := strings.LastIndex(word, "is"); i > 4 && slices.Contains([]string{"e", "es", "ed", "ing", "ation"}, word[i+2:]) {
		word = word[:i] + "iz" + word[i+2:]
	}
	env := snowballstem.NewEnv(word)
	porter.Stem(env)
	return env.Current()
}
