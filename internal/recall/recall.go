// Package recall searches what a store holds: turns, approved rules, and the
// memory records that it is given. It owns the ranking and the index, which is a
// cache that holds hashes and no turn's text. Every hit is read from the store, and masked.
package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/workspace"
)

// Kind says what a hit is.
type Kind string

// The kinds of hit.
const (
	Rule   Kind = "rule"
	Memory Kind = "memory"
	Turn   Kind = "turn"
)

// Record is something to be found: a memory record or, in a hit, a rule or a turn.
type Record struct {
	ID string
	// Project is the repository that it belongs to, or empty for all.
	Project string
	Text    string
	Time    time.Time
	// Tier and About are a rule's: who may read it, and whom it concerns.
	Tier, About string
	// Anchor, SessionID and TurnID say where it was said, if that is known.
	Anchor            anchor.Anchor
	SessionID, TurnID string
}

// Embedder turns texts into vectors.
type Embedder interface {
	// ID is the same for two embedders only if their vectors can be compared.
	ID() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// DefaultLimit is the number of hits of a [Query] that names none.
const DefaultLimit = 10

const maxQueryBytes = 32 << 10

// Query says what to search for.
type Query struct {
	// Text is plain words. No character has a special meaning. If it is blank,
	// the hits are the opening turns of the sessions that were last active.
	Text string
	// Limit is the most hits. The default is [DefaultLimit].
	Limit int
	// Project and Since, if set, keep what belongs to a repository, and what is no older.
	Project string
	Since   time.Time
	// SkipRule, if set, chooses the approved rules that are not searched.
	SkipRule func(Record) bool
	// Turns has the stored turns searched too.
	Turns bool
	// Memory are the active memory records.
	Memory []Record
	// Embedder, if set, adds a search by meaning. It is given only masked text.
	Embedder Embedder
	// Progress, if set, is told each time that n more of the texts without a vector were embedded.
	Progress func(n, total int64)
}

// Result is the answer to a query.
type Result struct {
	// Hits are best first.
	Hits []Hit
	// Degraded says why the hits are lexical only, although there was an embedder.
	// It may quote an endpoint, so it must be scanned before it is shown.
	Degraded error
	// LedgerDamaged says that no rule was searched, since a file that may retire one is unreadable.
	LedgerDamaged bool
	// Unsaved says why a cache could not be saved, which costs only time.
	Unsaved error
}

// Search answers a query from the store as it is now. It writes only caches.
func Search(ctx context.Context, ws *workspace.Workspace, q Query) (Result, error) {
	if len(q.Text) > maxQueryBytes {
		return Result{}, fmt.Errorf("the query is longer than the limit of %d KiB", maxQueryBytes>>10)
	}
	if q.Limit < 1 {
		q.Limit = DefaultLimit
	}
	// The scanner's first use loads its rules, which thus overlaps the reading of the index.
	scanner, text := ws.TurnScanner, q.Text
	masked := sync.OnceValues(func() (string, error) {
		err := scanner.Mask(&text)
		return text, err
	})
	go masked() //nolint:errcheck // the caller that needs the text gets the error
	catalog, err := ws.Catalog()
	for err == nil {
		s := &search{Query: q, maskedText: masked, ws: ws, catalog: catalog, forgotten: forgottenKey(catalog.Tombstones), records: map[Kind][]Record{}}
		if err = s.run(ctx); err != nil || !s.wrote {
			return s.Result, err
		}
		// The store is not locked, so a session may have been forgotten after it
		// was read and before a cache was saved.
		if catalog, err = ws.Catalog(); err == nil {
			if forgottenKey(catalog.Tombstones) == s.forgotten {
				return s.Result, nil
			}
			err = ws.DropCaches()
		}
	}
	return Result{}, err
}

// search is the state of one query, on one reading of the store.
type search struct {
	Query
	Result
	maskedText func() (string, error)
	ws         *workspace.Workspace
	catalog    *workspace.Catalog
	forgotten  string
	records    map[Kind][]Record
	// wrote says that a cache was written.
	wrote bool
	// cold says that there was no index, as after an upgrade, so other caches are likely gone too.
	cold bool
}

// saved records that a cache was written, and keeps the first error.
func (s *search) saved(err error) { s.wrote, s.Unsaved = true, cmp.Or(s.Unsaved, err) }

func (s *search) run(ctx context.Context) (err error) {
	terms := queryTerms(subject(s.Text))
	var sources []source
	if s.Turns {
		if sources, err = s.turnSources(ctx, terms); err != nil {
			return err
		}
		s.restoreVectors(sources)
	}
	if strings.TrimSpace(s.Text) == "" {
		s.Hits, err = s.hits(ctx, newCorpus(sources, s.Project, s.Since).openings(), nil)
		return err
	}
	approved, err := s.approvedRules()
	if err != nil {
		return err
	}
	if s.SkipRule != nil {
		approved = slices.DeleteFunc(approved, s.SkipRule)
	}
	sources = append(sources, s.recordSource(Rule, approved), s.recordSource(Memory, s.Memory))
	c := newCorpus(sources, s.Project, s.Since)
	scores := c.lexicalScores(terms)
	if s.Embedder != nil && c.size > 0 {
		similarities, err := s.similarities(ctx, c)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if s.Degraded = err; err == nil {
			c.fuse(scores, similarities)
		}
	}
	s.Hits, err = s.hits(ctx, c.rank(scores), terms)
	putRulesFirst(s.Hits)
	return err
}
