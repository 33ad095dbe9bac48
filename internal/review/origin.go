package review

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/english"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// findOrigin returns the person's turn that from names or, if from is only a
// session, the one that best matches text.
func (p *plan) findOrigin(from, text string) (rules.Origin, error) {
	session, which, hasTurn := strings.Cut(from, ":")
	turns, err := p.sessionTurns(session)
	if err != nil {
		return rules.Origin{}, err
	}
	var t workspace.Turn
	if hasTurn {
		t, err = namedTurn(turns, strings.TrimSpace(which))
	} else {
		t, err = closestTurn(turns, text)
	}
	if err != nil {
		return rules.Origin{}, err
	}
	return rules.Origin{
		SessionID: t.Candidate.SessionID, Agent: t.Candidate.Agent, Verified: t.Candidate.Verified, TurnID: t.ID, Time: t.Time, Anchor: *t.Anchor,
	}, nil
}

// sessionTurns returns the turns of one session, oldest first.
func (p *plan) sessionTurns(prefix string) ([]workspace.Turn, error) {
	id, err := p.snapshot.FindSession(prefix)
	if err != nil {
		return nil, err
	}
	if p.snapshot.Forgotten().Sessions[id] {
		return nil, fmt.Errorf("session %s was forgotten, so no rule can come from it", id)
	}
	return p.snapshot.Transcript(id).Turns, nil
}

// namedTurn finds a turn by its number in a transcript, or by the start of its id.
func namedTurn(turns []workspace.Turn, which string) (workspace.Turn, error) {
	number, err := strconv.Atoi(which)
	byNumber := err == nil && len(which) <= len(strconv.Itoa(store.MaxTurns))
	var found workspace.Turn
	var ids []string
	for _, t := range turns {
		matches := workspace.HasIDPrefix(t.ID, which)
		if byNumber {
			matches = number > 0 && int(t.Number) == number
		}
		if matches {
			found, ids = t, append(ids, t.ID)
		}
	}
	switch {
	case len(ids) == 0:
		return found, errors.New("the session has no such turn; " + yourTurns(turns))
	case len(ids) > 1 && byNumber:
		return found, fmt.Errorf("the session has several candidates, and %d of them have a turn %d; name it by its id: %s",
			len(ids), number, plain.List(ids))
	case len(ids) > 1:
		return found, fmt.Errorf("more than one turn has an id that starts that way: %s", plain.List(ids))
	case found.Role != store.User:
		return found, errors.New("that turn is the agent's reply, and a rule must come from you; " + yourTurns(turns))
	}
	return found, nil
}

// closestTurn returns the person's turn that shares the most with text. A word
// counts for less the more turns have it, and of equals the earliest wins.
func closestTurn(turns []workspace.Turn, text string) (workspace.Turn, error) {
	said := saidBy(turns)
	if len(said) == 1 {
		return said[0], nil
	}
	stemsOf, turnsWith := make([][]string, len(said)), map[string]int{}
	for i, t := range said {
		stemsOf[i] = stems(t.Whole())
		for _, stem := range stemsOf[i] {
			turnsWith[stem]++
		}
	}
	wanted := stems(text)
	var best workspace.Turn
	most := 0.0
	for i, t := range said {
		shared := 0.0
		for _, stem := range wanted {
			if slices.Contains(stemsOf[i], stem) {
				shared += float64(min(len(stem), stemLetters)) / float64(turnsWith[stem])
			}
		}
		// Dividing by length keeps a long paste from winning by chance.
		if score := shared / math.Log(float64(len(stemsOf[i]))+10); score > most {
			best, most = t, score
		}
	}
	if best.Candidate == nil {
		return best, errors.New("no turn of yours in the session shares a word with the text, so name one as SESSION:TURN; " + yourTurns(turns))
	}
	return best, nil
}

// stemLetters is how much of a stem is compared, so that "config" matches "configuration".
const stemLetters = 5

// stems returns the distinct starts of the stems of text's words.
func stems(text string) (all []string) {
	// Chinese has no spaces, so each character counts as a word.
	for word := range english.Words(regexp.MustCompile(`\p{Han}`).ReplaceAllString(text, " $0 ")) {
		all = append(all, fmt.Sprintf("%.*s", stemLetters, english.Stem(word)))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func saidBy(turns []workspace.Turn) []workspace.Turn {
	return slices.DeleteFunc(slices.Clone(turns), func(t workspace.Turn) bool { return t.Role != store.User })
}

// yourTurns names the person's turns: by number, unless numbers could be ambiguous.
func yourTurns(turns []workspace.Turn) string {
	oneCandidate := !slices.ContainsFunc(turns, func(t workspace.Turn) bool { return t.Candidate != turns[0].Candidate })
	var names []string
	for _, t := range saidBy(turns) {
		if oneCandidate && t.Number > 0 {
			names = append(names, strconv.Itoa(int(t.Number)))
		} else {
			names = append(names, t.ID)
		}
	}
	if len(names) == 0 {
		return "it holds no turn of yours"
	}
	return "yours are " + plain.List(names)
}
