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
	names := snapshot.SessionFiles(session)
	if !slices.ContainsFunc(names, func(name string) bool { return hasMask(e.ws.Store, name) }) {
		return false, nil
	}
	masks := map[string]string{}
	for text, source := range e.ws.Store.TextSources(names) {
		for value, mask := range maskedValues(text, source) {
			masks[value] = max(masks[value], mask) // the same in any order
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

func hasMask(s store.Store, name string) bool {
	c, _ := readFile(s, name)
	return store.MaskPattern.Match(c.data)
}

// maskedValues maps each value that plain shows and masked hides to its mask. Plain
// may be a part of the text, and each may have been cut at another place.
func maskedValues(plain, masked string) map[string]string {
	values := map[string]string{}
	if strings.Contains(masked, plain) {
		return values
	}
	// A part is placed by at least this much text beside a mask.
	const context = 8
	between, rest, placed := store.MaskPattern.Split(masked, -1), "", false
	for i, mask := range store.MaskPattern.FindAllString(masked, -1) {
		before, after := between[i], between[i+1]
		start := min(len(plain), len(before))
		for !strings.HasSuffix(before, plain[:start]) {
			start--
		}
		if !placed {
			rest = plain[start:]
		}
		end := valueEnd(rest, after, i+2 == len(between))
		placed = placed || i == 0 && start == len(before) && (end < len(rest) || after == "") || start+len(rest)-end >= context
		if !placed {
			continue
		}
		if value := rest[:end]; value != "" && !store.MaskPattern.MatchString(value) {
			values[value] = mask
		}
		if rest, placed = strings.CutPrefix(rest[end:], after); !placed {
			break
		}
	}
	return values
}

// valueEnd returns where, in text that starts with a value, the text after the value's mask begins.
func valueEnd(text, after string, last bool) int {
	if last && strings.HasSuffix(text, after) {
		return len(text) - len(after)
	}
	const enough = 32
	after = after[:min(len(after), enough)]
	for end := 1; end < len(text) && after != ""; end++ {
		if strings.HasPrefix(text[end:], after) || strings.HasPrefix(after, text[end:]) {
			return end
		}
	}
	return len(text)
}

// exposedSessions lists the sessions of which the commits delete a file that the
// remote has, in favour of a masked one.
func exposedSessions(s store.Store, snapshot *workspace.Snapshot, out outgoing) []string {
	sessions := []string{}
	for _, c := range out.changes {
		id, own := store.SessionOf(c.name)
		if own && c.deleted && slices.ContainsFunc(snapshot.SessionFiles(id), func(name string) bool {
			return path.Dir(name) == path.Dir(c.name) && hasMask(s, name)
		}) {
			sessions = append(sessions, id)
		}
	}
	slices.Sort(sessions)
	return slices.Compact(sessions)
}
