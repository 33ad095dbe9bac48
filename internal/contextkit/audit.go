package contextkit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Listing is every record of a project, without its text.
type Listing struct {
	Project string   `json:"project"`
	Records []Listed `json:"records"`
	// Audit and IncludeInactive are always true.
	Audit           bool `json:"audit"`
	IncludeInactive bool `json:"include_inactive"`
}

// Listed is a record's state, or the error that it has in place of one.
type Listed struct {
	ID          string      `json:"id,omitempty"`
	Path        string      `json:"artifact"`
	Freshness   Freshness   `json:"freshness,omitempty"`
	Review      Review      `json:"review,omitempty"`
	SourceState SourceState `json:"source_state"`
	// Active is "true" or "false", a string in context-kit's output.
	Active string `json:"active,omitempty"`
	Error  string `json:"error,omitempty"`
}

// List gives the state of every record.
func (p Project) List() (Listing, error) {
	rs, err := p.Records()
	listed := []Listed{}
	for _, r := range rs.Valid {
		listed = append(listed, Listed{
			ID: r.ID, Path: r.Path, Freshness: r.Freshness, Review: r.Review, SourceState: p.SourceState(r), Active: strconv.FormatBool(r.Active()),
		})
	}
	for _, bad := range rs.Invalid {
		listed = append(listed, Listed{Path: bad.Path, SourceState: "invalid-or-stale", Error: bad.Error})
	}
	slices.SortFunc(listed, func(a, b Listed) int { return strings.Compare(a.Path, b.Path) })
	return Listing{p.Key, listed, true, true}, err
}

// Audit reports the records whose sources are not as they were.
type Audit struct {
	Project  string              `json:"project"`
	Examined int                 `json:"records_examined"`
	Counts   map[SourceState]int `json:"counts"`
	// Findings has those of active records first, and Actionable counts those.
	Findings   []Finding `json:"findings"`
	Actionable int       `json:"actionable"`
	Invalid    []Invalid `json:"invalid_records"`
	Truncated  bool      `json:"truncated"`
	Note       string    `json:"note"`
}

// Finding is a record whose source has changed or gone.
type Finding struct {
	ID          string      `json:"id"`
	Source      string      `json:"source"`
	SourceState SourceState `json:"source_state"`
	State
	IsActive  bool   `json:"active"`
	Suggested string `json:"suggested"`
}

// Audit hashes every source, and gives at most limit findings. It writes nothing.
func (p Project) Audit(limit int) (Audit, error) {
	if limit < 1 {
		return Audit{}, errors.New("the limit must be at least 1")
	}
	rs, err := p.Records()
	a := Audit{
		Project: p.Key, Examined: len(rs.Valid) + len(rs.Invalid), Findings: []Finding{}, Invalid: rs.Invalid,
		Counts: map[SourceState]int{Verified: 0, Drifted: 0, Unavailable: 0, "invalid": len(rs.Invalid)},
		Note:   "nothing was changed; apply a suggestion with `sluice memory record-state`, then `sync-provider --apply` if there is a provider",
	}
	slices.SortFunc(rs.Valid, func(a, b Record) int { return strings.Compare(a.ID, b.ID) })
	var inactive []Finding
	for _, r := range rs.Valid {
		f := Finding{r.ID, r.Source, p.SourceState(r), r.State, r.Active(), "none: already inactive"}
		switch a.Counts[f.SourceState]++; {
		case f.SourceState == Verified:
		case f.IsActive:
			f.Suggested = fmt.Sprintf(`record-state %s --freshness stale --reason "Its source is %s."`, r.ID, f.SourceState)
			a.Findings = append(a.Findings, f)
		default:
			inactive = append(inactive, f)
		}
	}
	a.Actionable, a.Findings = len(a.Findings), append(a.Findings, inactive...)
	a.Truncated, a.Findings = len(a.Findings) > limit, a.Findings[:min(len(a.Findings), limit)]
	return a, err
}
