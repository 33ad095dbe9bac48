package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/store"
)

// turnWidth is the most characters of a turn that are quoted.
const turnWidth = 600

type recallArguments struct {
	Query   string `json:"query"`
	Results int    `json:"results"`
}

// recalled is context-kit's answer to a search, with sluice's rules and turns added.
type recalled struct {
	Rules []rule `json:"rules"`
	contextkit.Found
	Turns []turn `json:"turns,omitzero"`
	// StoreError says why rules and turns are missing. The records are still given.
	StoreError string `json:"store_error,omitempty"`
}

type rule struct {
	ID string `json:"id"`
	// Scope is a repository, or "personal" for a rule that holds in all.
	Scope string `json:"scope"`
	Text  string `json:"text"`
}

type turn struct {
	Role string `json:"role"`
	// Unverified marks a prompt whose log does not say that a person typed it.
	Unverified bool      `json:"unverified,omitempty"`
	Text       string    `json:"text"`
	Time       time.Time `json:"time,omitzero"`
	SessionID  string    `json:"session_id"`
	Branch     string    `json:"branch"`
	Head       string    `json:"head"`
}

func (s *Server) recall(ctx context.Context, project string, in recallArguments) (recalled, error) {
	if strings.TrimSpace(in.Query) == "" {
		return recalled{}, errors.New("the query must not be blank")
	}
	q := contextkit.Query{Text: in.Query, Results: cmp.Or(in.Results, contextkit.DefaultResults), ReviewedOnly: true}
	found, err := s.records(ctx, project, q)
	if err != nil {
		return recalled{}, err
	}
	out := recalled{Rules: []rule{}, Found: found}
	if err := s.searchStore(ctx, project, q, &out); err != nil {
		out.StoreError = err.Error()
	}
	return out, nil
}

func (s *Server) records(ctx context.Context, project string, q contextkit.Query) (contextkit.Found, error) {
	if s.Project == "" && !anchor.PlainRepository(project) {
		// A checkout such as host/group/name can have rules, but no records.
		return contextkit.Found{Provider: "local", Project: store.ProjectKey(project), Records: []contextkit.Match{}}, nil
	}
	p, err := s.Memory.Project(project, s.Provider)
	if err != nil {
		return contextkit.Found{}, err
	}
	found, err := p.Search(ctx, q)
	if errors.Is(err, contextkit.ErrNotReconciled) {
		// Any new record outdates the index, even the agent's own, and the agent cannot rebuild it.
		return p.SearchDegraded(q, err)
	}
	return found, err
}

// searchStore adds the rules and, if the person allowed them, the turns.
func (s *Server) searchStore(ctx context.Context, project string, q contextkit.Query, out *recalled) error {
	approved, err := s.Workspace.Approved()
	if err != nil {
		return err
	}
	scopes := map[string]string{}
	for _, r := range approved {
		if s.Tier.MayReadRule(r.Tier, r.About) {
			scopes[r.ID] = r.Scope
		}
	}
	var matching recall.Result
	if len(approved) > 0 {
		if matching, err = recall.Search(ctx, s.Workspace, recall.Query{Text: q.Text, Project: project, Limit: len(approved)}); err != nil {
			return err
		}
	}
	for _, h := range matching.Hits {
		if scope, ok := scopes[h.ID]; ok && len(out.Rules) < q.Results {
			out.Rules = append(out.Rules, rule{h.ID, scope, h.Text})
		}
	}
	if s.Turns {
		// The same rules are found again, and must not take the turns' places.
		out.Turns, err = s.turns(ctx, recall.Query{Text: q.Text, Project: project, Limit: q.Results + len(matching.Hits), Turns: true}, q.Results)
	}
	return err
}

func (s *Server) turns(ctx context.Context, q recall.Query, most int) ([]turn, error) {
	result, err := recall.Search(ctx, s.Workspace, q)
	hits := slices.DeleteFunc(result.Hits, func(h recall.Hit) bool { return h.Kind != recall.Turn })
	turns := []turn{}
	for _, h := range hits[:min(len(hits), most)] {
		turns = append(turns, turn{
			Role: h.Role, Unverified: h.Role == store.User && !h.Verified, Text: h.Excerpt(turnWidth, func(words string) string { return words }),
			Time: h.Time, SessionID: h.SessionID, Branch: h.Anchor.Branch, Head: h.Anchor.Head,
		})
	}
	return turns, err
}
