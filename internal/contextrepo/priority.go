package contextrepo

import (
	"strings"

	"github.com/sluice/sluice/internal/english"
	"github.com/sluice/sluice/internal/english/meaning"
)

// maxStatement is in bytes. Longer text is prose, which says too many things to be overruled whole.
const maxStatement = 600

// priorityStack finds the entries that one of a higher layer contradicts.
// Entries are added from the highest layer down. The zero value is empty.
type priorityStack struct {
	kept []keptEntry
	// The index holds the first len(sentences) of kept, which are those of the
	// layers above. So a repo with one layer never loads the word lists.
	reader    *meaning.Reader
	index     meaning.Index
	sentences []*meaning.Sentence
}

type keptEntry struct {
	file        *File
	line        int
	instruction string
}

// add keeps an entry, unless it is overruled.
func (p *priorityStack) add(f *File, e Entry) (winner keptEntry, overruled bool) {
	if e.Statement == "" || len(e.Statement) > maxStatement {
		return keptEntry{}, false
	}
	for _, above := range p.kept[len(p.sentences):] {
		if above.file.Layer == f.Layer {
			break
		}
		if p.reader == nil {
			p.reader = meaning.NewLiteralReader()
		}
		sentence := p.reader.Read(above.instruction)
		p.index.Add(sentence)
		p.sentences = append(p.sentences, sentence)
	}
	instruction := e.Instruction()
	if len(p.sentences) > 0 {
		sentence := p.reader.Read(instruction)
		for _, i := range p.index.Near(sentence) {
			if relation, _ := meaning.Compare(p.sentences[i], sentence); relation == meaning.Opposite {
				return p.kept[i], true
			}
		}
	}
	p.kept = append(p.kept, keptEntry{f, e.Line, instruction})
	return keptEntry{}, false
}

// Instruction is the entry's statement as its heading makes it read: under
// "Things to never do", "Push to main" is a ban.
func (e Entry) Instruction() string {
	if e.isItem && len(e.headings) > 0 && stanceOf(e.headings[len(e.headings)-1].text) == (stance{bans: true}) && stanceOf(e.Statement) == (stance{}) {
		return "Never " + e.Statement
	}
	return e.Statement
}

// stance is what a text's own words make of it. "Do's and don'ts" has both.
type stance struct{ bans, requires bool }

func stanceOf(text string) (s stance) {
	text = strings.ToLower(strings.ReplaceAll(text, "’", "'"))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '\'' && !english.IsWordRune(r) }) {
		switch word {
		case "never", "not", "don't", "dont", "don'ts", "donts", "avoid", "forbidden", "banned", "prohibited":
			s.bans = true
		case "always", "prefer", "do's", "dos":
			s.requires = true
		}
	}
	s.requires = s.requires || strings.Contains(text, "do and ") || strings.Contains(text, "do / ") || strings.Contains(text, "do/")
	return s
}
