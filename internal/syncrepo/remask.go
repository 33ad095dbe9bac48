package syncrepo

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// remask masks, in a session's files, each value that one copy of a text shows
// and another hides. A machine that never saw a value's label stores it in clear,
// and a record of the value itself would leak it.
func (e editor) remask(snapshot *workspace.Snapshot, session string) (changed bool, err error) {
	names, dirs := snapshot.SessionFiles(session), map[string]bool{}
	for _, name := range names {
		dirs[path.Dir(name)] = true
	}
	if len(dirs) == len(names) {
		return false, nil // copies lie in one folder
	}
	masks := map[string]string{}
	for _, copies := range e.ws.Store.TextCopies(names) {
		for _, plain := range copies {
			for _, masked := range copies {
				maps.Copy(masks, maskedValues(plain, masked))
			}
		}
	}
	if len(masks) == 0 {
		return false, nil
	}
	// Masks match first, so that nothing is replaced within one.
	patterns := []string{store.MaskPattern.String()}
	for _, value := range slices.SortedFunc(maps.Keys(masks), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		pattern := regexp.QuoteMeta(value)
		if regexp.MustCompile(`^\w{1,7}$`).MatchString(value) {
			pattern = `\b` + pattern + `\b` // it may be a part of other words
		}
		patterns = append(patterns, pattern)
	}
	values, err := regexp.Compile(strings.Join(patterns, "|"))
	if err != nil {
		// The error would quote the values.
		return false, fmt.Errorf("cannot mask the copies of session %s alike", session)
	}
	_, removed, err := e.tx.Remask(names, func(texts []string) ([]string, error) {
		for i, text := range texts {
			texts[i] = values.ReplaceAllStringFunc(text, func(match string) string { return cmp.Or(masks[match], match) })
		}
		return texts, nil
	})
	return len(removed) > 0, err
}

// maskedValues maps each value that plain shows and masked hides to its mask. It
// stops where the texts part, since each may have been cut at another place.
func maskedValues(plain, masked string) map[string]string {
	masks := map[string]string{}
	between := store.MaskPattern.Split(masked, -1)
	plain, ok := strings.CutPrefix(plain, between[0])
	for i, mask := range store.MaskPattern.FindAllString(masked, -1) {
		const context = 32
		after := between[i+1]
		end := strings.Index(plain, after[:min(len(after), context)])
		if i+2 == len(between) && strings.HasSuffix(plain, after) {
			end = len(plain) - len(after)
		}
		if !ok || end <= 0 {
			break
		}
		if value := plain[:end]; !store.MaskPattern.MatchString(value) {
			masks[value] = mask
		}
		plain, ok = strings.CutPrefix(plain[end:], after)
	}
	return masks
}

// exposedSessions lists the sessions of which the commits delete a file that the
// remote has, in favour of a masked one.
func exposedSessions(s store.Store, snapshot *workspace.Snapshot, out outgoing) []string {
	sessions := []string{}
	for _, c := range out.changes {
		id, own := store.SessionOf(c.name)
		if own && c.deleted && slices.ContainsFunc(snapshot.SessionFiles(id), func(name string) bool {
			sibling, _ := readFile(s, name)
			return path.Dir(name) == path.Dir(c.name) && store.MaskPattern.Match(sibling.data)
		}) {
			sessions = append(sessions, id)
		}
	}
	slices.Sort(sessions)
	return slices.Compact(sessions)
}
