package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/workspace"
	"github.com/sluice/sluice/redact"
)

// Options says which instruction files to read.
type Options struct {
	// Dir is an absolute path: a checkout, a folder in one, or a plain folder.
	Dir string
	// UserHome and Getenv find the person's own files. With no UserHome they are left out.
	UserHome string
	Getenv   func(string) string
	// Scanner masks everything that is returned.
	Scanner *redact.Scanner
}

// Instructions is what a set of instruction files says. It is not safe for concurrent use.
type Instructions struct {
	scanner    *redact.Scanner
	statements []statement
	reader     *meaning.Reader
	// meanings has one entry for each statement.
	meanings []*meaning.Sentence
	index    meaning.Index
}

// Line is a sentence of an instruction file that bears on a rule.
type Line struct {
	// File is relative to the root of the checkout or, for one of the person's own, absolute.
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Opposite says that the line contradicts the rule. Otherwise it says the same.
	Opposite bool `json:"opposite"`
}

// ReadInstructions reads the instruction files of opts.Dir, if it is not empty,
// and the person's own. A file that cannot be read says nothing; [Run] reports it.
func ReadInstructions(ctx context.Context, opts Options) (*Instructions, error) {
	var docs []*document
	if opts.Dir != "" {
		t, err := openTree(ctx, opts.Dir)
		if err != nil {
			return nil, err
		}
		defer t.close()
		docs = t.documents()
	}
	return newInstructions(append(docs, userDocuments(opts.UserHome, opts.Getenv)...), opts.Scanner), nil
}

func newInstructions(docs []*document, scanner *redact.Scanner) *Instructions {
	in := &Instructions{scanner: scanner, statements: statements(docs), reader: meaning.NewReader()}
	for _, s := range in.statements {
		m := in.reader.Read(s.says)
		in.meanings = append(in.meanings, m)
		in.index.Add(m)
	}
	return in
}

// Find returns the lines that say the same as a rule's wording, or the opposite,
// closest first. Its only error is the scanner's.
func (in *Instructions) Find(wording string) ([]Line, error) {
	var lines []Line
	for _, m := range in.matches(wording) {
		lines = append(lines, Line{m.doc.name, m.line, m.text, m.relation == meaning.Opposite})
	}
	return workspace.Masked(in.scanner, lines)
}

type match struct {
	statement
	relation meaning.Relation
	score    float64
}

func (in *Instructions) matches(wording string) []match {
	var matches []match
	rule := in.reader.Read(wording)
	for _, i := range in.index.Near(rule) {
		if relation, score := meaning.Compare(in.meanings[i], rule); relation != meaning.Different {
			matches = append(matches, match{in.statements[i], relation, score})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.doc.name, b.doc.name), a.line-b.line)
	})
	return matches
}
