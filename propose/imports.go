package propose

import (
	"slices"

	"github.com/sluice/sluice/internal/store"
)

// prompts is the person's turns of one session, in order.
type prompts struct {
	sessionID, agent string
	texts            []string
}

// findOriginals maps each turn that an agent imported from another's log to the
// session that has the original, in the run or in the store. An import keeps no
// ids, so it is recognised by its text. Of two imports, the older is the original.
func (b *batch) findOriginals(sessions []*session) map[string]string {
	if !slices.ContainsFunc(sessions, (*session).hasImports) {
		return nil
	}
	byFirst := map[string][]prompts{}
	add := func(p prompts) {
		if len(p.texts) > 0 {
			byFirst[p.texts[0]] = append(byFirst[p.texts[0]], p)
		}
	}
	for _, s := range b.stored.Sessions() {
		p := prompts{sessionID: s.ID, agent: s.Turns[0].Candidate.Agent}
		for _, t := range s.Turns {
			if t.Role == store.User {
				p.texts = append(p.texts, t.Text)
			}
		}
		add(p)
	}
	for _, s := range sessions {
		add(prompts{s.ID, s.Agent, promptsOf(s.turns(false))})
	}

	originals := map[string]string{}
	for _, s := range sessions {
		imported := s.turns(true)
		texts := promptsOf(imported)
		if len(texts) == 0 {
			continue
		}
		original, ok := bestOriginal(texts, s.Agent, byFirst[texts[0]])
		if !ok {
			add(prompts{sessionID: s.ID, texts: texts})
			continue
		}
		// A reply is a copy if the prompt before it is.
		copied := true
		for _, t := range imported {
			if t.Role == store.User {
				copied = slices.Contains(original.texts, t.Text)
			}
			if copied {
				originals[t.ID] = original.sessionID
			}
		}
	}
	return originals
}

// bestOriginal picks another agent's session that holds more than half of the texts.
func bestOriginal(texts []string, importer string, choices []prompts) (best prompts, ok bool) {
	most := len(texts) / 2
	for _, p := range choices {
		shared := 0
		for _, text := range texts {
			if p.agent != importer && slices.Contains(p.texts, text) {
				shared++
			}
		}
		if shared > most {
			best, most, ok = p, shared, true
		}
	}
	return best, ok
}

func promptsOf(turns []*store.Turn) (texts []string) {
	for _, t := range turns {
		if t.Role == store.User {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

func (s *session) hasImports() bool { return len(s.imported) > 0 }

// turns returns the turns that were read and imported, or read and not imported.
func (s *session) turns(imported bool) (turns []*store.Turn) {
	for _, pt := range s.Parts {
		for i := range pt.turns {
			if t := &pt.turns[i]; s.imported[t.ID] == imported {
				turns = append(turns, t)
			}
		}
	}
	return turns
}
