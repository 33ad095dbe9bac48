package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english"
	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

const (
	// minRepeatScore and minOppositeScore are how alike two instructions must be.
	// Lines of one project share its vocabulary, so a loose match means little.
	minRepeatScore   = 0.85
	minOppositeScore = 0.7
	// maxOwnTerms is how many words each side of a contradiction may have that the other lacks.
	maxOwnTerms = 2
	// minCopyLength is the least length in bytes of a sentence that counts as copied, in any language.
	minCopyLength = 40
	// maxListedRepeats is how many repeats between two files are reported one by one.
	maxListedRepeats = 3
)

// repeat is a statement, and an earlier one that says the same.
type repeat struct{ later, earlier statement }

// checkRepeats reports the instructions that repeat or oppose another.
func (a *auditor) checkRepeats() {
	all := slices.DeleteFunc(statements(a.docs), statement.mayRecur)
	var (
		orders []statement
		texts  []string
	)
	for _, s := range all {
		if isInstruction(s.says) && isPlain(s.says) {
			orders, texts = append(orders, s), append(texts, s.says)
		}
	}
	repeats := copies(all)
	for _, pair := range meaning.Pairs(texts) {
		earlier, later := orders[pair.A], orders[pair.B]
		switch {
		case !applyTogether(earlier, later):
		case pair.Relation == meaning.Same && pair.Score >= minRepeatScore && sameCode(earlier.text, later.text) && !areParallel(earlier, later):
			repeats = append(repeats, repeat{later, earlier})
		// A subfolder's file may overrule the root's on purpose.
		case pair.Relation == meaning.Opposite && pair.Score >= minOppositeScore && earlier.doc.scope == later.doc.scope &&
			sameCase(earlier.says, later.says) && !openAlike(earlier.says, later.says):
			a.add(Finding{Kind: Contradiction, File: later.doc.name, Line: later.line, Target: a.place(earlier),
				Message: fmt.Sprintf("“%s”, but %s says “%s”", later.says, a.place(earlier), earlier.says)})
		}
	}
	a.reportRepeats(repeats)
}

// orderOpeners start orders that the miner passes over, because in a conversation they are one-off chores.
var orderOpeners = []string{"always ", "never ", "do not ", "don't ", "don’t ", "read ", "run ", "commit ", "push ", "rebase ", "merge ", "squash "}

func isInstruction(text string) bool {
	if len(english.Terms(text)) < 2 {
		return false
	}
	return slices.ContainsFunc(orderOpeners, func(opener string) bool { return strings.HasPrefix(strings.ToLower(text), opener) }) ||
		slices.ContainsFunc(observe.Analyze(text).Clauses, func(c observe.Clause) bool { return c.Role == observe.Instructs })
}

// mayRecur reports whether a sentence is rightly in many files: it leads elsewhere,
// speaks of its own file, or is in a section that plans or recalls.
func (s statement) mayRecur() bool {
	return strings.HasPrefix(s.text, "See ") || hasWord(s.section(), absentHeadings) ||
		slices.ContainsFunc([]string{"://", ".md", "this file", "this document"}, func(part string) bool { return strings.Contains(strings.ToLower(s.text), part) })
}

// copies finds the sentences that another file has word for word.
func copies(all []statement) []repeat {
	var repeats []repeat
	first := map[string]statement{}
	for _, s := range all {
		key := strings.ToLower(strings.TrimRight(s.says, "."))
		switch earlier, seen := first[key]; {
		case len(withoutCode(key)) < minCopyLength:
		case !seen:
			first[key] = s
		case earlier.doc != s.doc && applyTogether(earlier, s):
			repeats = append(repeats, repeat{s, earlier})
		}
	}
	return repeats
}

// applyTogether reports whether two statements can bear on one task. Those of sibling
// folders cannot, nor those of rule files for different paths. In one file, each
// procedure or component has a section, and may well repeat a step of another.
func applyTogether(a, b statement) bool {
	if a.doc == b.doc {
		return a.line != b.line && (isStanding(a.says) && isStanding(b.says) || slices.Equal(a.headings, b.headings) && a.lead == b.lead)
	}
	globsA, globsB := a.doc.globs(), b.doc.globs()
	return (within(a.doc.scope, b.doc.scope) || within(b.doc.scope, a.doc.scope)) && (globsA == "" || globsB == "" || globsA == globsB)
}

// isStanding reports whether an instruction says that it holds throughout.
func isStanding(text string) bool {
	return hasWord(text, []string{"always", "never", "must", "not", "don't", "avoid", "prefer", "use", "no"})
}

// ownTerms counts the words of a that b lacks.
func ownTerms(a, b string) int {
	others := english.Terms(b)
	return len(slices.DeleteFunc(english.Terms(a), func(term string) bool { return slices.Contains(others, term) }))
}

// areParallel reports whether two lines of one file may be one form of words for two things.
func areParallel(a, b statement) bool {
	return a.doc == b.doc && ownTerms(a.says, b.says) > 0 && ownTerms(b.says, a.says) > 0
}

// sameCase reports whether two instructions are for the same case: both or neither has a
// condition, and they differ in few words. A second changed word names another case.
func sameCase(a, b string) bool {
	conditions := []string{"if", "when", "unless", "otherwise", "except", "only", "then", "that", "which", "until"}
	x, y := ownTerms(a, b), ownTerms(b, a)
	twiceNegated := max(countWords(a, english.Negations()), countWords(b, english.Negations())) > 1
	return !twiceNegated && hasWord(a, conditions) == hasWord(b, conditions) && max(x, y) <= min(len(english.Terms(a))-x, maxOwnTerms) && min(x, y) <= 1
}

// openAlike reports whether two instructions agree up to a dash or a semicolon, after which one adds a point.
func openAlike(a, b string) bool {
	for _, mark := range []string{"—", " - ", "; "} {
		a, _, _ = strings.Cut(a, mark)
		b, _, _ = strings.Cut(b, mark)
	}
	reader := meaning.NewReader()
	relation, _ := meaning.Compare(reader.Read(a), reader.Read(b))
	return relation == meaning.Same && isInstruction(a)
}

// isPlain reports whether an instruction's words alone say what it is for or against. They
// do not in a branch, or about an operator such as :=.
func isPlain(text string) bool {
	return !strings.Contains(text, "→") && !strings.Contains(text, "->") &&
		!slices.ContainsFunc(codeSpans(text), func(code string) bool { return !strings.ContainsFunc(code, english.IsWordRune) })
}

// sameCode reports whether two sentences name the same things in code, if both name any.
func sameCode(a, b string) bool {
	x, y := codeSpans(a), codeSpans(b)
	return len(x) == 0 || len(y) == 0 || slices.Equal(x, y)
}

func codeSpans(text string) []string {
	var spans []string
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			spans = append(spans, part)
		}
	}
	slices.Sort(spans)
	return spans
}

// globs returns the paths to which a rule file is limited, as they are written.
func (d *document) globs() string {
	for _, folder := range ruleFolders() {
		if globs := d.setting(folder.GlobKey); d.role == ruleFile && strings.Trim(globs, "*/") != "" {
			return globs
		}
	}
	return ""
}

// reportRepeats gives each line once, and one finding for a file that repeats much of another.
// A few shared lines that only describe are no guidance.
func (a *auditor) reportRepeats(repeats []repeat) {
	byFiles := map[[2]*document][]repeat{}
	seen := map[string]bool{}
	for _, r := range repeats {
		if place := a.place(r.later); !seen[place] {
			seen[place] = true
			files := [2]*document{r.later.doc, r.earlier.doc}
			byFiles[files] = append(byFiles[files], r)
		}
	}
	for _, repeats := range byFiles {
		slices.SortFunc(repeats, func(a, b repeat) int { return a.later.line - b.later.line })
		more := ""
		if len(repeats) > maxListedRepeats {
			more, repeats = fmt.Sprintf("; %d more lines repeat lines of that file", len(repeats)-1), repeats[:1]
		} else {
			repeats = slices.DeleteFunc(repeats, func(r repeat) bool { return r.later.doc.inEnglish && !isInstruction(r.later.says) })
		}
		for _, r := range repeats {
			a.add(Finding{Kind: Duplicate, File: r.later.doc.name, Line: r.later.line, Target: a.place(r.earlier),
				Message: fmt.Sprintf("“%s” is also at %s%s", r.later.says, a.place(r.earlier), more)})
		}
	}
}
