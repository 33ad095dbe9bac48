package observe

import (
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/english"
)

// The kinds of row in words/requests.txt that name a practice.
const (
	practiceRow = "practice"
	faultRow    = "fault"
	banRow      = "ban"
)

// practice is one wording of a row.
type practice struct {
	// number is that of the row, from one.
	number int
	row    string
	// inverse marks a wording that names what the practice avoids.
	inverse bool
}

// practiceIndex holds wordings by their words, in either order. A wording of one word has
// it twice or, if it must open the clause, after a zero.
type practiceIndex map[[2]uint64]practice

// addPractice adds the wordings of a row.
func (r *keywordReader) addPractice(number int, row, wordings string) {
	index := r.practices
	switch row {
	case faultRow:
		_, wordings, _ = strings.Cut(wordings, "=")
	case banRow:
		index = r.bans
	}
	for wording := range strings.SplitSeq(wordings, ",") {
		wording, inverse := strings.CutPrefix(strings.TrimSpace(wording), "!")
		wording, opens := strings.CutPrefix(wording, "^")
		found := r.keywords(wording)
		a, b := found[0].Word(), found[len(found)-1].Word()
		if opens {
			a = 0
		}
		p := practice{number, row, inverse}
		index[[2]uint64{a, b}], index[[2]uint64{b, a}] = p, p
	}
}

// find returns the first practice that the keywords name, and whether they are against its words.
func (x practiceIndex) find(keywords []Keyword) (p practice, against bool) {
	for i, a := range keywords {
		for _, b := range keywords[i:min(len(keywords), i+PairDistance)] {
			if p = x[[2]uint64{a.Word(), b.Word()}]; p.number > 0 {
				return p, a.Against() || b.Against()
			}
		}
	}
	if len(keywords) == 0 {
		return practice{}, false
	}
	return x[[2]uint64{0, keywords[0].Word()}], keywords[0].Against()
}

// step returns the row of bans that has all of the telling keywords. "Don't push to main" bans less than a whole step.
func (r *keywordReader) step(keywords []Keyword) (p practice) {
	for i, k := range keywords {
		own := r.bans[[2]uint64{k.Word(), k.Word()}]
		if i == 0 {
			p = own
		}
		if p.number == 0 || own != p && k.Weight() == TellingWeight {
			return practice{}
		}
	}
	return p
}

// notePractice sets the practice that a clause asks for. Just to bring up a fault
// asks for its end, if the clause is about code and not about what the product does.
func (r *keywordReader) notePractice(found *Clause, c *clause) {
	p, against := r.practices.find(found.Keywords)
	if step := r.step(found.Keywords); step.number > 0 && p.number == 0 && found.Role > Asks {
		found.Practice, found.Against = step.number, found.Keywords[0].Against()
		if !found.Against || found.Role != Reminds && !isForbidden(c) {
			found.Role = Remarks
		}
		return
	}
	switch {
	case p.number == 0:
	case p.row == faultRow && found.Role < Instructs:
		if !p.inverse || found.Role >= Suggests || c.has(workWord&^styleWord) && !c.has(screenWord|productWord) {
			found.Practice, found.Role = p.number, max(found.Role, Suggests)
		}
	case p.row == faultRow && p.inverse:
		// "Hardcode the port" wants the fault, and "check for hardcoded ports" does not.
		verb, _ := r.practices.find(found.Keywords[:1])
		found.Practice, found.Against = p.number, !against && verb == p && !c.at(c.verb).is(pastForm|taskVerb)
	default:
		found.Practice, found.Against = p.number, against != p.inverse
		if found.Role == Remarks && c.mood != nil {
			// An errand, or an order for the present only.
			found.Role = Suggests
		}
	}
}

var remedies = sync.OnceValue(func() []string {
	all := []string{""}
	for row, text := range english.Table(requestTable) {
		if slices.Contains([]string{practiceRow, faultRow, banRow}, row) {
			remedy, _, found := strings.Cut(text, "=")
			if !found {
				remedy = ""
			}
			all = append(all, strings.TrimSpace(remedy))
		}
	}
	return all
})

// Remedy returns the rule against a common fault, or "" if the clause is not about one.
func (c *Clause) Remedy() string {
	if c.Against {
		return ""
	}
	return remedies()[c.Practice]
}
