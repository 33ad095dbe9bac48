package contextkit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// providerHit is a part of a record that a provider found.
type providerHit struct {
	Path    string  `json:"path"`
	Score   float64 `json:"score"`
	Mode    string  `json:"retrieval_mode"`
	Heading string  `json:"heading"`
}

func (p Project) searchProvider(ctx context.Context, active []Record, q Query) (Found, error) {
	// The provider gives the query to a model.
	query := q.Text
	if err := p.Scanner.Mask(&query); err != nil {
		return Found{}, err
	}
	if strings.HasPrefix(query, "-") {
		query = " " + query // or it would be taken for an option
	}
	out, err := p.runProvider(ctx, searchTimeout, p.indexDir(), p.Provider.searchArgs(query, q.Results)...)
	if err != nil {
		return Found{}, err
	}
	found := Found{Provider: p.Provider.name, Project: p.Key, Records: []Match{}}
	if !p.Provider.printsHits {
		found.Output = &out.stdout
		return found, nil
	}
	var hits []providerHit
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(out.stdout), "[]")), &hits); err != nil {
		return Found{}, fmt.Errorf("%s printed what is not valid JSON, or no list of hits: %w", p.Provider, err)
	}
	found.Unmatched = []string{}
	for _, hit := range hits {
		id := strings.TrimSuffix(hit.Path, ".md")
		record := slices.IndexFunc(active, func(r Record) bool { return r.ID == id })
		switch seen := slices.IndexFunc(found.Records, func(m Match) bool { return m.ID == id }); {
		case record < 0:
			found.Unmatched = append(found.Unmatched, hit.Path)
		case seen >= 0:
			found.Records[seen].Chunks++
		case len(found.Records) < q.Results:
			m := p.match(active[record], hit.Score)
			m.Mode, m.Heading, m.Chunks = hit.Mode, hit.Heading, 1
			found.Records = append(found.Records, m)
		}
	}
	slices.Sort(found.Unmatched)
	found.Unmatched = slices.Compact(found.Unmatched)
	return found, nil
}
