package contextrepo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/redact"
)

// DefaultBudget is the number of tokens that the format aims for.
const DefaultBudget = 1600

// The limits of a [Request].
const (
	MaxBudget = 1_000_000
	// MaxQuery is in characters, for the task and for the subject.
	MaxQuery = 2000
)

// Request says what to load, and for whom.
type Request struct {
	// Tier is the highest that the caller may read.
	Tier Tier
	// Task is a task's name, a sentence, or empty for what always loads.
	Task string
	// About names a subject. Empty is the [Owner].
	About string
	// Budget is in tokens. Zero is [DefaultBudget].
	Budget int
	Now    time.Time
}

// validate checks what a caller may get wrong. Its error quotes nothing.
func (q Request) validate() error {
	switch {
	case !slices.Contains(Tiers(), q.Tier):
		return errors.New("the tier must be public, work or private")
	case q.Budget < 0 || q.Budget > MaxBudget:
		return ErrBudget
	case max(utf8.RuneCountInString(q.Task), utf8.RuneCountInString(q.About)) > MaxQuery:
		return fmt.Errorf("the task and the subject may each have %d characters at most", MaxQuery)
	}
	return nil
}

// ErrBudget reports a budget out of range. A [Request] takes zero for the default, so a
// front returns this itself when a caller asks for zero.
var ErrBudget = errors.New("the budget must be a whole number of tokens from 1 to 1000000")

// Context is what a request loads. It is the same as from a repo that had no file
// above the request's tier, and it repeats nothing of the request's own text.
// Lists are never nil, and may be shared with other contexts.
type Context struct {
	Text string `json:"text"`
	// Tokens passes Budget only if the boundaries alone do.
	Tokens int  `json:"tokens"`
	Budget int  `json:"budget"`
	Tier   Tier `json:"tier"`
	// Task and About are what was chosen, and empty if nothing matched.
	Task    string       `json:"task"`
	About   string       `json:"about"`
	Files   []LoadedFile `json:"files"`
	Omitted []Omission   `json:"omitted"`
	// Tasks and Subjects are those that the caller can ask for.
	Tasks    []string `json:"tasks"`
	Subjects []string `json:"subjects"`
	Warnings []string `json:"warnings"`
}

// LoadedFile is a file that gave at least one entry.
type LoadedFile struct {
	Path   string `json:"path"`
	Layer  Layer  `json:"layer"`
	Tokens int    `json:"tokens"`
	// Masked is set if a credential in the file was masked.
	Masked bool `json:"masked,omitempty"`
}

// Omission is a file that was left out or, with a line, some of its entries.
type Omission struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
}

// Load answers one request, and reads only the files that the manifest leads to.
// Its error, too, holds nothing above the request's tier.
func Load(dir string, scanner *redact.Scanner, q Request) (*Context, error) {
	r, err := open(dir, scanner, false)
	// The parser quotes a character of the manifest, which is private.
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && q.Tier != Private {
		err = errors.New(strings.TrimSuffix(err.Error(), ": "+syntax.Error()))
	}
	if err != nil {
		return nil, err
	}
	return r.Load(q)
}

// Load answers a request. It fails only if the request is out of range.
func (r *Repo) Load(q Request) (*Context, error) {
	if err := q.validate(); err != nil {
		return nil, err
	}
	v := r.view(q.Tier)
	c := &Context{
		Budget: cmp.Or(q.Budget, DefaultBudget), Tier: q.Tier, Task: matchTask(v.tasks, q.Task),
		Files: []LoadedFile{}, Tasks: routeNames(v.tasks), Subjects: v.subjectNames(), Warnings: []string{},
	}
	if strings.TrimSpace(q.Task) != "" && c.Task == "" {
		c.Warnings = append(c.Warnings, "no task matches, so no task's files were loaded")
	}
	if about := Subject(cmp.Or(strings.TrimSpace(q.About), Owner)); about == Owner || slices.Contains(c.Subjects, about) {
		c.About = about
	} else {
		c.Warnings = append(c.Warnings, "nothing is filed under that subject")
	}
	if !r.hasManifest {
		c.Warnings = append(c.Warnings, "the repo has no "+ManifestFile+", so only the standard files were looked for")
	}

	s := r.selection(v, selectionKey{q.Tier, c.Task, c.About, q.Now.Format(time.DateOnly)})
	c.Omitted = append([]Omission{}, s.omitted...)
	c.Warnings = append(c.Warnings, s.warnings...)
	c.fill(s.sections)
	return c, nil
}

// fill adds entries in order until one does not fit. None after it is added, so
// a lower entry never takes the place of a higher one.
func (c *Context) fill(sections []section) {
	var text strings.Builder
	full := false
	for _, s := range sections {
		start, fitted := text.Len(), 0
		for _, e := range s.entries {
			full = full || s.file.Layer != Boundaries && c.Tokens+plain.Tokens(text.Len()-start+len(e.text)) > c.Budget
			if full {
				break
			}
			text.WriteString(e.text)
			fitted++
		}
		if fitted > 0 {
			tokens := plain.Tokens(text.Len() - start)
			c.Tokens += tokens
			c.Files = append(c.Files, LoadedFile{s.file.Name, s.file.Layer, tokens, s.file.Masked})
		}
		switch {
		case fitted == 0:
			c.Omitted = append(c.Omitted, Omission{Path: s.file.Name, Reason: "over the budget"})
		case fitted < len(s.entries):
			c.Omitted = append(c.Omitted, Omission{s.file.Name, s.entries[fitted].line, "over the budget from this line on"})
		}
	}
	if c.Tokens > c.Budget {
		c.Warnings = append(c.Warnings, "the boundaries alone pass the budget, and are never trimmed")
	}
	c.Text = text.String()
}
