package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/rules"
)

// block is the part of a file that sluice owns for one scope:
//
//	<!-- sluice:begin SCOPE (…) -->
//	BODY
//	<!-- sluice:end sum=SUM rules=ID,ID added=WHAT,WHAT -->
//
// It says all that is needed to take it out again, so any machine can.
type block struct {
	scope string
	body  string
	ids   []string
	// sum is what the end marker claims of the rest.
	sum string
	// added lists what sluice added outside the block to make room for it.
	added []string
}

// What sluice may add outside a block.
const (
	addedFile    = "file"
	addedNewline = "newline"
	// addedEntry is the file's entry in context.json.
	addedEntry = "entry"
)

func newBlock(scope, heading string, chosen []approved, render func(approved) string) block {
	b := block{scope: scope, body: "## " + heading + "\n\n"}
	for _, r := range chosen {
		b.body += render(r)
		b.ids = append(b.ids, r.ID)
	}
	b.body = strings.TrimSpace(b.body)
	b.sum = b.checksum()
	return b
}

func bullet(r approved) string { return "- " + sentence(r.Rule) + "\n" }

// checksum leaves out what git and formatters change: line ends, blank lines
// and the spaces around a line.
func (b block) checksum() string {
	hash := sha256.New()
	fmt.Fprintln(hash, strings.ToLower(b.scope), b.ids)
	for line := range strings.Lines(b.body) {
		if line = strings.TrimSpace(line); line != "" {
			fmt.Fprintln(hash, line)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// intact reports whether the block has the lines that were written.
func (b block) intact() bool { return b.sum == b.checksum() }

// says reports whether b is next, as written or as a formatter left it. A formatter
// that decoded the entities of SafeLine has made imports possible, so that is a difference.
func (b block) says(next block) bool {
	entities := func(b block) int { return strings.Count(b.body, "&#64;") + strings.Count(b.body, "&#96;") }
	return b.sum == next.sum && (b.intact() ||
		slices.Equal(b.ids, next.ids) && rendered(b.body) == rendered(next.body) && entities(b) == entities(next) &&
			strings.Count(b.body, "`@") == strings.Count(next.body, "`@"))
}

// holds reports whether the block has an entry, as written or as a formatter left it.
func (b block) holds(entry string) bool {
	if b.intact() {
		return strings.Contains(strings.ReplaceAll(b.body, "\r\n", "\n"), entry)
	}
	return strings.Contains(rendered(b.body), rendered(entry)) && !strings.Contains(b.body, `\@`)
}

func (b block) holdsRule(r rules.Rule) bool {
	return b.holds("- "+sentence(r)+"\n") || b.holds(decisionLabel+sentence(r)+"\n")
}

func (b block) has(addition string) bool { return slices.Contains(b.added, addition) }

// render keeps ids out of the body, since some agents skip whole-line comments
// and so pay no tokens for them.
func (b block) render(eol string) string {
	fields := "sum=" + b.sum + " rules=" + joinEscaped(b.ids, ",")
	if len(b.added) > 0 {
		fields += " added=" + strings.Join(b.added, ",")
	}
	text := fmt.Sprintf("<!-- sluice:begin %s (written by sluice publish; edit outside this block) -->\n\n%s\n\n<!-- sluice:end %s -->\n",
		joinEscaped(strings.Split(b.scope, "/"), "/"), b.body, fields)
	return strings.ReplaceAll(text, "\n", eol)
}

// joinEscaped leaves no word a way to end a marker: a folder's name can be a scope.
func joinEscaped(words []string, separator string) string {
	escaped := make([]string, len(words))
	for i, word := range words {
		escaped[i] = url.QueryEscape(word)
	}
	return strings.Join(escaped, separator)
}

var markerLine = lazyRegexp(`^((?:[\s>]|[-*+] |\d+[.)] )*)<!-- *sluice:(begin|end)\b(?:([^<>]*)-->\s*$)?`)

// marker is a line that opens or closes a block.
type marker struct {
	begins bool
	// nested is set if the marker is indented as code, quoted, or in a list.
	nested bool
	// words is empty if the marker is mangled.
	words []string
}

func parseMarker(line string) (marker, bool) {
	if !strings.Contains(line, "sluice:") {
		return marker{}, false
	}
	m := markerLine().FindStringSubmatch(line)
	if m == nil {
		return marker{}, false
	}
	// A formatter may indent the end marker under the last rule.
	begins := m[2] == "begin"
	return marker{begins, begins && m[1] != "" || len(m[1]) > 3 || strings.Trim(m[1], " ") != "", strings.Fields(m[3])}, true
}

// alteredEnd matches an end marker that an editor escaped, or put behind other marks.
var alteredEnd = lazyRegexp(`(?i)^(?:[^\pL\x60]|&\w+;)*sluice:end sum=[0-9a-f]{12} `)

// read takes what a marker says. A bad escape needs no error of its own, since
// it fails the checksum.
func (b *block) read(m marker) {
	if m.begins {
		b.scope, _ = url.QueryUnescape(m.words[0])
		return
	}
	for _, word := range m.words {
		key, value, _ := strings.Cut(word, "=")
		values := strings.Split(value, ",")
		for i := range values {
			values[i], _ = url.QueryUnescape(values[i])
		}
		switch key {
		case "sum":
			b.sum = value
		case "rules":
			b.ids = values
		case "added":
			b.added = slices.DeleteFunc(values, func(v string) bool { return v != addedFile && v != addedNewline && v != addedEntry })
		}
	}
}
