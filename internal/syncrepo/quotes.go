package syncrepo

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// queuePatterns match the file that `sluice review --export` writes. They work on
// lines, since its quotes are comments and a person may have left it invalid.
var queuePatterns = sync.OnceValue(func() (p struct{ schema, entry, id *regexp.Regexp }) {
	p.schema = regexp.MustCompile(`(?im)^["']?schema["']?[ \t]*:[ \t]*["']?sluice/review-v`)
	// The comments above a list item, the item, and the lines indented below it.
	p.entry = regexp.MustCompile(`(?m)(?:^[ \t]*(?:#.*)?\n)*^[ \t]*- .*\n?(?:^[ \t]+[^-#\s].*\n?|^[ \t]{4,}\S.*\n?)*`)
	// A rule's id, or the start of a session's id below a quote.
	p.id = regexp.MustCompile(`(?m)\b([0-9a-f]{12})\b|^[ \t]*#.*\), \S+ ([^\s,]+)`)
	return p
})

func isQueueFile(data []byte) bool { return queuePatterns().schema.MatchString(queueText(head(data))) }

// queueText undoes the line ends and spaces that an editor may have changed.
func queueText(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(decodeBOM(data))
}

// prunedQueue removes from a queue file each rule that cites a forgotten session, or
// lacks the mask that its quote now has. It returns false if it changes nothing.
func prunedQueue(data []byte, tombstones []store.Tombstone, maskedQuotes map[string]string) ([]byte, bool) {
	forgotten := map[string]bool{}
	for _, t := range tombstones {
		const shown = 8
		for _, id := range append(slices.Clip(t.Observations), t.SessionID[:min(shown, len(t.SessionID))]) {
			forgotten[id] = true
		}
	}
	text := queueText(data)
	kept := queuePatterns().entry.ReplaceAllStringFunc(text, func(entry string) string {
		for _, m := range queuePatterns().id.FindAllStringSubmatch(entry, -1) {
			if forgotten[m[1]+m[2]] || maskedQuotes[m[1]] != "" && !store.MaskPattern.MatchString(entry) {
				return ""
			}
		}
		return entry
	})
	return []byte(kept), kept != text
}

// pruneQueueFiles takes what was forgotten or masked out of the queue files that lie in the store.
func (e editor) pruneQueueFiles(snapshot *workspace.Snapshot) error {
	quotes := maskedQuotes(snapshot)
	if len(snapshot.Tombstones)+len(quotes) == 0 {
		return nil
	}
	for _, name := range walk(e.ws.Store) {
		if _, own := store.SessionOf(name); own || !isQueueFile(readHead(e.ws.Store.Path(name))) {
			continue
		}
		c, _ := readFile(e.ws.Store, name)
		if data, changed := prunedQueue(c.data, snapshot.Tombstones, quotes); changed && c.err == nil {
			if err := e.tx.Put(store.File{Name: name, Data: data}); err != nil {
				return err
			}
		}
	}
	return nil
}

// findQuotes notes, for each forgotten session, the person's own files that repeat
// its words, as a saved report does. The snapshot is from before it was forgotten.
func (e editor) findQuotes(ctx context.Context, snapshot *workspace.Snapshot, done []Forgotten) error {
	phrases := make([][]string, len(done))
	for i, f := range done {
		phrases[i] = sessionPhrases(snapshot, f.SessionID)
	}
	names, _, err := committable(ctx, e.ws.Store, "")
	for _, name := range slices.DeleteFunc(names, isStoreFile) {
		c, _ := readFile(e.ws.Store, name)
		if _, isCapture := captureSession(c.data); isCapture || isUnedited(name, string(c.data)) {
			continue // the same words from another session
		}
		all := decodings(decodeBOM(c.data))
		text := lettersOf(all[len(all)-1].text)
		for i := range done {
			if slices.ContainsFunc(phrases[i], func(phrase string) bool { return strings.Contains(text, phrase) }) {
				done[i].QuotedIn = append(done[i].QuotedIn, newChecker(e.ws.Scanner).printable(name))
			}
		}
	}
	return err
}

// sessionPhrases returns the starts of a session's turns and quotes, less those
// that are too short to identify it.
func sessionPhrases(snapshot *workspace.Snapshot, id string) (phrases []string) {
	const shortest, longest = 16, 48
	add := func(text string) {
		if letters := lettersOf(text); len(letters) >= shortest {
			phrases = append(phrases, letters[:min(len(letters), longest)])
		}
	}
	session, _ := snapshot.Session(id)
	for _, t := range session.Turns {
		add(t.Whole())
	}
	for owner, o := range storedObservations(snapshot) {
		if owner == id {
			add(o.Quote)
		}
	}
	return phrases
}

// lettersOf drops what wrapping, quoting and capitalizing change.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
