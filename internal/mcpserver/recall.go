package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/rules"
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
	q := contextkit.Query{Text: in.Query, Results: cmp.Or(in.Results, contextkit.DefaultResults), ForAgent: true}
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
	return p.Search(ctx, q)
}

// searchStore adds the rules and, if the person allowed them, the turns.
func (s *Server) searchStore(ctx context.Context, project string, q contextkit.Query, out *recalled) error {
	query := recall.Query{Text: q.Text, Project: project, Limit: q.Results}
	query.SkipRule = func(r recall.Record) bool { return !s.Tier.MayReadRule(r.Tier, r.About) }
	found, err := recall.Search(ctx, s.Workspace, query)
	if err != nil {
		return err
	}
	if found.LedgerDamaged {
		return errors.New("a ledger file is unreadable; `sluice check` names it")
	}
	for _, h := range found.Hits {
		out.Rules = append(out.Rules, rule{h.ID, cmp.Or(h.Project, rules.Personal), h.Text})
	}
	if !s.Turns {
		return nil
	}
	query.Turns, query.SkipRule, out.Turns = true, func(recall.Record) bool { return true }, []turn{}
	found, err = recall.Search(ctx, s.Workspace, query)
	for _, h := range found.Hits {
		text := h.Excerpt(turnWidth, func(words string) string { return words })
		out.Turns = append(out.Turns, turn{h.Role.String(), h.Unverified, text, h.Time, h.SessionID, h.Anchor.Branch, h.Anchor.Head})
	}
	return err
}
