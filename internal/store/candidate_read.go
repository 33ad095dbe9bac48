package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

// ErrForeign marks a candidate of context-kit's own, which may share a folder with sluice's.
var ErrForeign = errors.New("a context-kit candidate, which records no turn ids")

// frontMatter is a candidate's flat `key: value` lines.
type frontMatter map[string]string

func parseCandidate(name string, data []byte) (Candidate, error) {
	file := string(data)
	front, body, err := parseFrontMatter(file)
	if err != nil {
		return Candidate{}, err
	}
	if err := front.checkFormat(); err != nil {
		return Candidate{}, err
	}
	head := anchor.Anchor{
		Repository: front["repository"], Branch: front["branch"], Head: front["head"], Source: anchor.Source(front["anchor_source"]),
	}
	if err := head.Validate(); err != nil {
		return Candidate{}, err
	}
	c := front.candidate(name)
	if c.Turns, err = parseTurnTable(file, head.Repository); err != nil {
		return c, err
	}
	if err := checkName(name, sessionStem(CandidatesDir, head.Repository, c.SessionID), data); err != nil {
		return c, err
	}
	return c, parseTranscript(body, c.Turns)
}

func (c Candidate) ids() (turns, observations []string) {
	for _, t := range c.Turns {
		turns = append(turns, t.ID)
	}
	return turns, nil
}

func parseFrontMatter(file string) (frontMatter, string, error) {
	rest, opened := strings.CutPrefix(file, "---\n")
	block, body, closed := strings.Cut(rest, "\n---\n")
	if !opened || !closed {
		return nil, "", &lineError{1, "no front matter"}
	}
	front := frontMatter{}
	for i, line := range strings.Split(block, "\n") {
		key, value, ok := strings.Cut(line, ":")
		if !ok {
			return nil, "", &lineError{i + 2, "not a `key: value` line"}
		}
		value = strings.TrimSpace(value)
		if strings.HasPrefix(value, `"`) {
			var err error
			if value, err = strconv.Unquote(value); err != nil {
				return nil, "", &lineError{i + 2, "badly quoted value"}
			}
		}
		front[key] = value
	}
	return front, body, nil
}

func (f frontMatter) checkFormat() error {
	format, err := strconv.Atoi(f["sluice_format"])
	otherSchema := f["schema"] != candidateSchema
	switch {
	case format > candidateFormat, otherSchema && strings.HasPrefix(f["schema"], "context-kit/memory-candidate-v"):
		return ErrNewer
	case otherSchema:
		return fmt.Errorf("the schema is not %s", candidateSchema)
	case err != nil:
		return ErrForeign
	}
	return nil
}

// candidate ignores values that do not parse: the hash in the name rejects such a file.
// It copies strings, so that a candidate does not keep its whole file in memory.
func (f frontMatter) candidate(name string) Candidate {
	c := Candidate{
		Name: name, SessionID: strings.Clone(f["session_id"]), Agent: shared(f["agent"]), Producer: shared(f["producer"]),
		Verified: f["verified"] == "true", Source: strings.Clone(f["source"]), SourceHash: strings.Clone(f["source_hash"]),
	}
	c.ObservedAt, _ = time.Parse(time.RFC3339, f["observed_at"])
	c.ExtractedAt, _ = time.Parse(time.RFC3339, f["extracted_at"])
	c.Redactions, _ = strconv.Atoi(f["redactions"])
	return c
}

func parseTurnTable(file, repository string) ([]Turn, error) {
	start := strings.LastIndex(file, turnTableHeading) + len(turnTableHeading)
	if start < len(turnTableHeading) || start == len(file) {
		return nil, errors.New("the table of turns is missing")
	}
	table := file[start:]
	turns := make([]Turn, 0, strings.Count(table, "\n"))
	for row := range strings.Lines(table) {
		t, at, err := parseTurnRow(row, repository)
		if last := len(turns) - 1; last >= 0 && at == *turns[last].Anchor {
			t.Anchor = turns[last].Anchor
		} else if err == nil {
			t.Anchor, err = new(sharedAnchor(at)), at.Validate()
		}
		if err != nil {
			return nil, &lineError{strings.Count(file[:start], "\n") + len(turns) + 1, err.Error()}
		}
		turns = append(turns, t)
	}
	return turns, nil
}

func parseTurnRow(row, repository string) (t Turn, at anchor.Anchor, err error) {
	var cells [7]string
	rest, ok := strings.CutPrefix(row, "| ")
	for i := 0; ok && i < len(cells); i++ {
		cells[i], rest, ok = strings.Cut(strings.TrimPrefix(rest, " "), " |")
	}
	if !ok || rest != "\n" {
		return t, at, errors.New("not a row of the table of turns")
	}
	role := slices.Index(roleNames, cells[1])
	if role < int(User) {
		return t, at, errors.New("the turn's role is unknown")
	}
	number, _ := strconv.ParseInt(cells[0], 10, 32) // 0 for an omitted turn
	t = Turn{ID: strings.Clone(cells[2]), Number: int32(number), Role: Role(role)}
	if t.Time, err = time.Parse(time.RFC3339, cells[3]); err != nil {
		return t, at, errors.New("the turn's time is malformed")
	}
	return t, anchor.Anchor{Repository: repository, Branch: unescape(cells[4]), Head: cells[5], Source: anchor.Source(cells[6])}, nil
}

// parseTranscript fills in the text of the numbered turns. Escape guarantees
// that only sluice's own lines start with '#'.
func parseTranscript(body string, turns []Turn) error {
	_, rest, _ := strings.Cut(body, transcriptHeading)
	for i := range turns {
		t := &turns[i]
		if t.Number == 0 {
			continue
		}
		after, ok := strings.CutPrefix(rest, fmt.Sprintf("\n### %d. %s\n\n", t.Number, t.Role))
		end := strings.Index(after, "\n\n##")
		if !ok || end < 0 {
			return fmt.Errorf("turn %d is missing from the transcript", t.Number)
		}
		t.Text, t.Truncated = strings.CutSuffix(after[:end], truncatedNote)
		t.Text, rest = unescape(t.Text), after[end+1:]
	}
	return nil
}
