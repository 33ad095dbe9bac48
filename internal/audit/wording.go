package audit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/english"
)

// placeholderWords stand in a path or a script's name for whatever the reader will choose.
var placeholderWords = strings.Fields(`foo bar baz qux xxx xx xyz abc x y your my some something name filename
	example new specific yyyy yyyymmdd nn nnn nnnn placeholder year date id slug`)

// isPlaceholder reports whether a reference is a pattern or a made-up name.
func isPlaceholder(target string) bool {
	if strings.ContainsAny(target, "<>{}$*…") || strings.Contains(target, "path/to") || strings.Contains(target, "...") {
		return true
	}
	return slices.ContainsFunc(nameParts(target), func(part string) bool { return slices.Contains(placeholderWords, part) })
}

// nameParts splits a name, in lower case, at punctuation and where camel case starts a word.
func nameParts(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}

// builtFolders are made by a build or a run, whether or not git is told to ignore them.
var builtFolders = strings.Fields(`node_modules dist build out output target coverage tmp temp logs cache generated
	venv .venv .git .next .cache __pycache__`)

// isBuilt reports whether a path names something that each machine makes for itself.
func isBuilt(target string) bool {
	return slices.ContainsFunc(strings.Split(target, "/"), func(element string) bool {
		return slices.Contains(builtFolders, element) || strings.HasPrefix(element, ".env") || strings.Contains(element, ".local") || strings.Contains(element, ".override.") ||
			strings.HasSuffix(element, ".log")
	})
}

// These words show that a sentence does not claim that what it names exists.
var (
	// absentBefore and absentAfter say that it is gone, forbidden, optional or made by a run.
	absentBefore = strings.Fields(`no not never don't doesn't isn't without instead avoid remove removed delete deleted rename renamed
		moved replace replaced replaces formerly former previously old legacy deprecated retired was were if optional optionally unless
		upstream sibling create creates created creating generate generates generated produces output outputs emits writes written saves saved`)
	absentAfter = strings.Fields(`removed deleted renamed moved replaced gone longer legacy deprecated retired was were exists exist present
		optional generated created gitignored ignored untracked future planned todo yet runtime configured available applicable defined`)
	// exampleBefore gives an example, or asks for the thing to be made.
	exampleBefore = strings.Fields(`e.g eg example examples like such add adds adding write save copy put place new will would future planned proposed`)
	// qualifiers count wherever they stand in a sentence.
	qualifiers = strings.Fields(`if would scaffold scaffolds repo repos repository repositories`)
	// inFolder places a path in a folder that may be another checkout.
	inFolder = regexp.MustCompile("` (in|from|of) `[^`]*/`")
	// destination says where things are to be put, which may be a folder that the first of them makes.
	destination = regexp.MustCompile(`\b(go|goes|belongs?|placed|should (be|live)) (in|into|under)\b`)
	// absentHeadings are over sections that plan or recall, and exampleHeadings over those that show how.
	absentHeadings  = strings.Fields(`future planned proposed todo roadmap history changelog recent removed deleted legacy deprecated`)
	exampleHeadings = strings.Fields(`example examples adding creating new template naming suggested recommended`)
	// absentMarks are the commonest such words of languages that put no spaces between words, and signs.
	absentMarks = strings.Fields(`例 作成 生成 削除 追加 创建 新建 新增 删除 如 不 예: 생성 추가 삭제 ❌`)
)

const (
	// reach is how many words on each side of a reference are taken to be about it.
	reach = 8
	// maxProse is the length in bytes past which a sentence is data. Reading it again
	// for each of its references would take quadratic time.
	maxProse = 4 << 10
)

// neighbours returns the words before and after a reference in its sentence.
func (r reference) neighbours() (before, after string) {
	head, tail, _ := strings.Cut(r.around.text, r.target)
	if strings.Count(head, "`")%2 == 1 {
		tail = "`" + tail
	}
	left, right := slices.Collect(english.Words(withoutCode(head))), slices.Collect(english.Words(withoutCode(tail)))
	return strings.Join(left[max(0, len(left)-reach):], " "), strings.Join(right[:min(len(right), reach)], " ")
}

// section returns the headings above a sentence, less the title of a file that has others.
func (s sentence) section() string {
	return strings.Join(s.headings[min(1, max(0, len(s.headings)-1)):], "\n")
}

// mayBeAbsent reports whether the text allows that what it names does not exist.
func (r reference) mayBeAbsent() bool {
	if len(r.around.text)+len(r.around.lead) > maxProse {
		return true
	}
	before, after := r.neighbours()
	prose := withoutCode(r.around.text + "\n" + r.around.lead)
	return hasWord(before, absentBefore) || hasWord(after, absentAfter) || hasWord(withoutCode(r.around.lead), absentBefore) ||
		r.around.listed && bansItems(r.around.introduction()) || hasWord(r.around.section(), absentHeadings) ||
		slices.ContainsFunc(absentMarks, func(mark string) bool { return strings.Contains(prose, mark) })
}

// mayBeExample reports whether a reference may be a made-up name, or one of a file to come.
func (r reference) mayBeExample() bool {
	before, _ := r.neighbours()
	return hasWord(before, exampleBefore) || destination.MatchString(before) ||
		hasWord(withoutCode(r.around.lead), exampleBefore) || hasWord(r.around.section(), exampleHeadings)
}

// isCalledExample is for a link, which is a stronger claim than a path.
func (r reference) isCalledExample() bool {
	return hasWord(withoutCode(r.around.text), []string{"e.g", "example"})
}

// isQualified reports whether anything in the whole sentence suggests another time or another project.
func (r reference) isQualified() bool {
	return hasWord(withoutCode(r.around.text), qualifiers) || inFolder.MatchString(r.around.text)
}

// seemsEnglish reports whether under one letter in a hundred is outside ASCII, and
// English has more of the commonest words than the languages that share its letters.
func seemsEnglish(text string) bool {
	letters, others := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
			if r > unicode.MaxASCII {
				others++
			}
		}
	}
	return 100*others <= letters &&
		countWords(text, strings.Fields("the and to of for with is")) >= countWords(text, strings.Fields("de el la en que para di il und der het een yang dan les och"))
}

func withoutCode(text string) string {
	var prose strings.Builder
	for i, part := range strings.Split(text, "`") {
		if i%2 == 0 {
			prose.WriteString(part + " ")
		}
	}
	return prose.String()
}
