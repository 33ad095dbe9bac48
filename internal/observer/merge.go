package observer

import (
	"context"
	"slices"

	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/store"
)

// needsMerge reports whether there is a rule that no earlier pass compared with the others.
func (r *run) needsMerge() bool {
	known := fitting(r.known, r.batchSize)
	return len(known) > 1 && slices.ContainsFunc(known, func(k knownRule) bool { return !r.compared[k.first.ID] })
}

func (r *run) mergeRequest() *request {
	known := fitting(r.known, r.batchSize)
	return r.start(mergeQuestion(known), nil, known)
}

// merge asks which of the rules, as they stand after this run, are the same or opposed.
func (r *run) merge(ctx context.Context, asker model.Asker) error {
	s, err := r.ws.Read()
	if err != nil {
		return err
	}
	if err = r.loadRules(s); err != nil || !r.needsMerge() {
		return err
	}
	req := r.mergeRequest()
	var answer mergeAnswer
	if r.ask(ctx, asker, req); req.Err == nil {
		answer, req.Err = parseAnswer[mergeAnswer](req.answer)
	}
	if r.end(req); req.Err != nil {
		return ctx.Err()
	}

	var answers answerSet
	answerOf := func(k knownRule) *store.Answer { return answers.of(k.first.SessionID, k.first.Anchor.Repository) }
	record := answerOf(req.known[0])
	for _, k := range req.known {
		record.Compared = append(record.Compared, k.first.ID)
	}
	link := func(groups [][]string, opposite bool) (pairs int) {
		for _, keys := range groups {
			group := r.rulesNamed(keys, req.known)
			for i := 1; i < len(group); i++ {
				a := answerOf(group[i])
				a.Links = append(a.Links, store.Link{A: group[i].first.ID, B: group[0].first.ID, Opposite: opposite})
				pairs++
			}
		}
		return pairs
	}
	merged, opposed := link(answer.Same, false), link(answer.Opposed, true)
	if _, err = r.save(ctx, answers); err == nil {
		r.report.Merged, r.report.Opposed = merged, opposed
	}
	return err
}

// rulesNamed returns each rule that keys name once, and counts the keys that name none.
func (r *run) rulesNamed(keys []string, known []knownRule) []knownRule {
	var group []knownRule
	for _, key := range keys {
		named := func(k knownRule) bool { return k.key == keyOf(key) }
		if i := slices.IndexFunc(known, named); i < 0 {
			r.report.Discarded.Malformed++
		} else if !slices.ContainsFunc(group, named) {
			group = append(group, known[i])
		}
	}
	return group
}
