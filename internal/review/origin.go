package review

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// ErrNoSession reports a session of which the store holds no candidate.
var ErrNoSession = errors.New("no stored candidate has that session id")

// storedTurn is a turn and the candidate that holds it.
type storedTurn struct {
	store.Turn
	in *store.Candidate
}

// findOrigin returns the person's turn that from names or, if from is only a
// session, the one that best matches text.
func (p *plan) findOrigin(from, text string) (rules.Origin, error) {
	session, which, hasTurn := strings.Cut(from, ":")
	turns, err := p.sessionTurns(strings.TrimSpace(session))
	if err != nil {
		return rules.Origin{}, err
	}
	var t storedTurn
	if hasTurn {
		t, err = namedTurn(turns, strings.TrimSpace(which))
	} else {
		t, err = likestTurn(turns, text)
	}
	if err != nil {
		return rules.Origin{}, err
	}
	return rules.Origin{
		SessionID: t.in.SessionID, Agent: t.in.Agent, Verified: t.in.Verified, TurnID: t.ID, Time: t.Time, Anchor: t.Anchor,
	}, nil
}

// sessionTurns returns the turns of every candidate of one session, oldest first.
func (p *plan) sessionTurns(prefix string) ([]storedTurn, error) {
	candidates, problems, err := p.desk.Store.Candidates()
	if err != nil {
		return nil, err
	}
	p.desk.warn(problems)
	forgotten := p.contents.Forgotten()
	sessions := maps.Clone(forgotten.Sessions)
	for _, c := range candidates {
		sessions[c.SessionID] = true
	}
	id, err := findSession(sessions, prefix)
	if err != nil {
		return nil, err
	}
	if forgotten.Sessions[id] {
		return nil, fmt.Errorf("session %s was forgotten, so no rule can come from it", id)
	}
	var turns []storedTurn
	for _, listed := range candidates {
		if listed.SessionID != id {
			continue
		}
		c, err := p.desk.Store.Candidate(listed.Name)
		if err != nil {
			return nil, err
		}
		for _, t := range c.Turns {
			if !forgotten.Turns[t.ID] {
				turns = append(turns, storedTurn{t, &c})
			}
		}
	}
	// Where a session has a log, the log decides and its captures are ignored.
	if slices.ContainsFunc(turns, func(t storedTurn) bool { return t.in.Verified }) {
		turns = slices.DeleteFunc(turns, func(t storedTurn) bool { return !t.in.Verified })
	}
	slices.SortStableFunc(turns, func(a, b storedTurn) int { return a.Time.Compare(b.Time) })
	return turns, nil
}

func findSession(sessions map[string]bool, prefix string) (string, error) {
	if sessions[prefix] {
		return prefix, nil
	}
	found := slices.DeleteFunc(slices.Sorted(maps.Keys(sessions)), func(id string) bool { return !startsWith(id, prefix) })
	switch len(found) {
	case 0:
		return "", ErrNoSession
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("more than one session has an id that starts that way: %s", someOf(found))
}

// namedTurn finds a turn by its number in a transcript, or by the start of its id.
func namedTurn(turns []storedTurn, which string) (storedTurn, error) {
	number, err := strconv.Atoi(which)
	byNumber := err == nil && len(which) <= len(strconv.Itoa(store.MaxTurns))
	var found storedTurn
	var ids []string
	for _, t := range turns {
		matches := startsWith(t.ID, which)
		if byNumber {
			matches = number > 0 && t.Number == number
		}
		// Two machines may each have stored the turn.
		if matches && !slices.Contains(ids, t.ID) {
			found, ids = t, append(ids, t.ID)
		}
	}
	switch {
	case len(ids) == 0:
		return found, errors.New("the session has no such turn; " + yourTurns(turns))
	case len(ids) > 1 && byNumber:
		return found, fmt.Errorf("the session has several candidates, and %d of them have a turn %d; name it by its id: %s",
			len(ids), number, someOf(ids))
	case len(ids) > 1:
		return found, fmt.Errorf("more than one turn has an id that starts that way: %s", someOf(ids))
	case found.Role != store.User:
		return found, errors.New("that turn is the agent's reply, and a rule must come from you; " + yourTurns(turns))
	}
	return found, nil
}

// likestTurn returns the person's turn that shares the most with text. A word
// counts for less the more turns have it, and of equals the earliest wins.
func likestTurn(turns []storedTurn, text string) (storedTurn, error) {
	said := saidBy(turns)
	if len(said) == 1 {
		return said[0], nil
	}
	stemsOf, spread := make([][]string, len(said)), map[string]int{}
	for i, t := range said {
		stemsOf[i] = stems(t.Text)
		for _, stem := range stemsOf[i] {
			spread[stem]++
		}
	}
	wanted := stems(text)
	var best storedTurn
	most := 0.0
	for i, t := range said {
		shared := 0.0
		for _, stem := range wanted {
			if slices.Contains(stemsOf[i], stem) {
				shared += float64(min(len(stem), stemLetters)) / float64(spread[stem])
			}
		}
		// A long paste shares some words with anything.
		if score := shared / math.Log(float64(len(stemsOf[i]))+10); score > most {
			best, most = t, score
		}
	}
	if best.in == nil {
		return best, errors.New("no turn of yours in the session shares a word with the text, so name one as SESSION:TURN; " + yourTurns(turns))
	}
	return best, nil
}

const stemLetters = 5

// stems returns the distinct starts of text's words. A Han character is a word.
func stems(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	words := strings.Fields(spaced.String())
	for i, word := range words {
		letters := []rune(strings.TrimSuffix(word, "s"))
		words[i] = string(letters[:min(len(letters), stemLetters)])
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func saidBy(turns []storedTurn) []storedTurn {
	return slices.DeleteFunc(slices.Clone(turns), func(t storedTurn) bool { return t.Role != store.User })
}

// yourTurns names the person's turns: by number, unless numbers could be ambiguous.
func yourTurns(turns []storedTurn) string {
	oneCandidate := !slices.ContainsFunc(turns, func(t storedTurn) bool { return t.in != turns[0].in })
	var names []string
	for _, t := range saidBy(turns) {
		if oneCandidate && t.Number > 0 {
			names = append(names, strconv.Itoa(t.Number))
		} else {
			names = append(names, t.ID)
		}
	}
	if len(names) == 0 {
		return "it holds no turn of yours"
	}
	return "yours are " + someOf(names)
}

func startsWith(id, prefix string) bool {
	return prefix != "" && strings.HasPrefix(strings.ToLower(id), strings.ToLower(prefix))
}

func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
