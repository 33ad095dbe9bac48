package contextkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// The number of records that a search returns.
const (
	DefaultResults = 8
	maxResults     = 50
)

var errNotReconciled = errors.New("the provider's index is not reconciled with the records: " +
	"run `sluice memory sync-provider --apply`, or search with --provider none")

var searchTerm = pattern(`[\p{L}\p{N}][\p{L}\p{M}\p{N}._/-]*`)

// Query says what to search a project's records for.
type Query struct {
	Text            string
	Results         int
	IncludeInactive bool
	// ForAgent searches by words if the provider's index is out of date, since an agent
	// cannot rebuild it, or if it holds parts of records that nobody reviewed.
	ForAgent bool
}

// Found is the answer to a query.
type Found struct {
	// Provider is "local" for a search by words.
	Provider string  `json:"provider"`
	Project  string  `json:"project"`
	Records  []Match `json:"records"`
	// Invalid and Inactive are the records that a search by words left out, matching or not.
	Invalid  []Invalid  `json:"invalid_records,omitzero"`
	Inactive []Inactive `json:"inactive_records,omitzero"`
	// Unmatched are a provider's hits that are no active record.
	Unmatched       []string `json:"unmatched_hits,omitzero"`
	IncludeInactive bool     `json:"include_inactive"`
	DegradedFrom    string   `json:"degraded_from,omitempty"`
	DegradedReason  string   `json:"degraded_reason,omitempty"`
	DegradedDetail  string   `json:"degraded_detail,omitempty"`
	// Output is the whole answer of a provider that prints for people, not programs.
	Output *string `json:"provider_output,omitempty"`
}

// Match is a record that was found.
type Match struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	State
	Primary     string      `json:"primary_memory"`
	Cues        []string    `json:"cue_anchors"`
	Source      string      `json:"source"`
	SourceHash  string      `json:"source_hash"`
	SourceState SourceState `json:"source_state"`
	Score       float64     `json:"score"`
	// The rest is a provider's: how it found the best part of the record, that
	// part's heading, and how many parts it found.
	Mode    string `json:"retrieval_mode,omitempty"`
	Heading string `json:"heading,omitempty"`
	Chunks  int    `json:"matched_chunks,omitempty"`
}

// Inactive names a record that is not told to agents. It has none of the record's text.
type Inactive struct {
	ID string `json:"id"`
	State
}

func (h Home) match(r Record, score float64) Match {
	return Match{
		ID: r.ID, Type: r.Type, State: r.State, Primary: r.Primary, Cues: r.Cues,
		Source: r.Source, SourceHash: r.SourceHash, SourceState: h.SourceState(r), Score: score,
	}
}

// Search asks the provider, if there is one. One that fails gives a search by
// words that says so; one whose index is out of date is an error.
func (p Project) Search(ctx context.Context, q Query) (Found, error) {
	if q.Results < 1 || q.Results > maxResults {
		return Found{}, fmt.Errorf("the number of results must be between 1 and %d", maxResults)
	}
	rs, err := p.Records()
	switch {
	case err != nil:
		return Found{}, err
	case p.Provider == nil:
		return p.searchWords(rs, q)
	case q.IncludeInactive:
		return Found{}, errors.New("--include-inactive needs --provider none: a provider's index is active-only")
	}
	cause := errNotReconciled
	switch reconciled := p.reconciled(rs.Active()); {
	case !reconciled && !q.ForAgent:
		return Found{}, cause
	case reconciled && (!q.ForAgent || isFile(filepath.Join(p.indexDir(), reviewedOnlyName))):
		found, err := p.searchProvider(ctx, rs.Active(), q)
		if cause = err; err == nil || ctx.Err() != nil {
			return found, err
		}
	}
	found, err := p.searchWords(rs, q)
	found.DegradedFrom, found.DegradedReason = p.Provider.String(), cause.Error()
	found.DegradedDetail = "these are lexical matches in the primary memories and cue anchors, not a search by meaning"
	return found, err
}

func (p Project) searchWords(rs Records, q Query) (Found, error) {
	terms := searchTerm().FindAllString(strings.ToLower(q.Text), -1)
	if len(terms) == 0 {
		return Found{}, errors.New("the query must have at least one searchable term")
	}
	for i := range terms {
		terms[i] = strings.TrimRight(terms[i], ".") // the end of a sentence
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)

	found := Found{Provider: "local", Project: p.Key, Records: []Match{}, Invalid: rs.Invalid, Inactive: []Inactive{}, IncludeInactive: q.IncludeInactive}
	var matching []Record
	scores := map[string]int{}
	for _, r := range rs.Valid {
		if !r.Active() && !q.IncludeInactive {
			found.Inactive = append(found.Inactive, Inactive{r.ID, r.State})
		} else if scores[r.ID] = 2*countIn(r.Primary, terms) + countIn(strings.Join(r.Cues, " "), terms); scores[r.ID] > 0 {
			matching = append(matching, r)
		}
	}
	slices.SortFunc(matching, func(a, b Record) int { return cmp.Or(scores[b.ID]-scores[a.ID], strings.Compare(a.ID, b.ID)) })
	for _, r := range matching[:min(len(matching), q.Results)] {
		found.Records = append(found.Records, p.match(r, float64(scores[r.ID])))
	}
	return found, nil
}

// countIn counts the terms that are part of text.
func countIn(text string, terms []string) (n int) {
	text = strings.ToLower(text)
	for _, term := range terms {
		if strings.Contains(text, term) {
			n++
		}
	}
	return n
}
