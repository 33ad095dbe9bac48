package contextkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/plain"
)

// A digest takes context from the session that it starts, so it is kept small.
const (
	maxDigestRecords = 12
	maxDigestLength  = 2400
	// lineOverhead is the characters of a record's line that are not the record's own.
	lineOverhead = 8
)

// Digest is the newest active records, for the start of a session.
type Digest struct {
	Schema      string `json:"schema"`
	Project     string `json:"project"`
	ProjectKey  string `json:"project_key"`
	Provider    string `json:"provider"`
	GeneratedAt string `json:"generated_at"`
	Counts      struct {
		Active   int            `json:"active"`
		Inactive int            `json:"inactive"`
		ByType   map[string]int `json:"by_type"`
		Surfaced int            `json:"surfaced"`
	} `json:"counts"`
	Memories  []DigestRecord `json:"memories"`
	Attention []Attention    `json:"attention"`
	Truncated bool           `json:"truncated"`
	// Context is the digest as Markdown, or "" if no record is active.
	Context    string `json:"context"`
	Reconciled *bool  `json:"reconciled,omitempty"`
}

// DigestRecord is a record in a digest.
type DigestRecord struct {
	ID          string      `json:"id"`
	Type        string      `json:"type"`
	Primary     string      `json:"primary_memory"`
	ObservedAt  string      `json:"observed_at"`
	Source      string      `json:"source"`
	SourceState SourceState `json:"source_state"`
}

// Attention is a record in a digest whose source is not as it was.
type Attention struct {
	ID     string      `json:"id"`
	Issue  SourceState `json:"issue"`
	Source string      `json:"source"`
}

// Wake makes the digest. It runs no provider, and hashes only the sources of the records that it shows.
func (p Project) Wake() (Digest, error) {
	rs, err := p.Records()
	if err != nil {
		return Digest{}, err
	}
	d := Digest{
		Schema: "context-kit/memory-wake-v1", Project: p.Name, ProjectKey: p.Key, Provider: p.Provider.String(),
		GeneratedAt: p.timestamp(), Memories: []DigestRecord{}, Attention: []Attention{},
	}
	active := rs.Active()
	if p.Provider != nil {
		d.Reconciled = new(p.reconciled(active))
	}
	slices.SortFunc(active, func(a, b Record) int { return cmp.Or(b.Observed.Compare(a.Observed), strings.Compare(b.ID, a.ID)) })
	d.Counts.Active, d.Counts.Inactive, d.Counts.ByType = len(active), len(rs.Valid)-len(active), map[string]int{}
	length := 0
	for i, r := range active {
		d.Counts.ByType[r.Type]++
		length += utf8.RuneCountInString(r.Primary+r.ID+r.Type) + lineOverhead
		if d.Truncated = i >= maxDigestRecords || length > maxDigestLength; d.Truncated {
			continue
		}
		// Masked before its lines are joined, since some secret rules need them.
		if err := p.Scanner.Mask(&r.Primary); err != nil {
			return Digest{}, err
		}
		source := p.SourceState(r)
		d.Memories = append(d.Memories, DigestRecord{r.ID, r.Type, r.Primary, r.ObservedAt, r.Source, source})
		if source != Verified {
			d.Attention = append(d.Attention, Attention{r.ID, source, r.Source})
		}
	}
	d.Counts.Surfaced, d.Context = len(d.Memories), d.markdown()
	return d, nil
}

// markdown gives each record one line, so that none can pass for another or for a heading.
func (d Digest) markdown() string {
	if len(d.Memories) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## Durable project memory — %s\n\nA person accepted these records, but the code may have changed since. "+
		"Check a record's source before you rely on it.\n", d.Project)
	for _, m := range d.Memories {
		fmt.Fprintf(&out, "\n- [%s] %s (%s)", m.Type, plain.OneLine(m.Primary), m.ID)
		if m.SourceState != Verified {
			out.WriteString(" [source changed]")
		}
	}
	if d.Truncated {
		fmt.Fprintf(&out, "\n\nShowing %d of %d. `sluice memory search` finds the others.", len(d.Memories), d.Counts.Active)
	}
	if len(d.Attention) > 0 {
		out.WriteString("\n\n`sluice memory audit` lists the sources that have changed or gone.")
	}
	return out.String()
}
