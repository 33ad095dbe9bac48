package meaning

import _ "embed" // The word lists.

// role is what a word does in a sentence.
type role uint8

const (
	content role = iota
	filler
	comma
	stop
	and
	or
	negator
	not
	instead
	disapproval
	without
	reason
	purpose
	pronoun
	withdraw
	setting
	to
	over
	before
	after
	first
	then
	last
	copula
	modal
	choose
	prefer
	replace
	place
	keep
	reverser
)

// opensClause says whether a word of this role starts an instruction of its own.
func (r role) opensClause() bool {
	return r == negator || r == not || r == modal || r == choose || r == prefer || r == place || r == keep
}

// followsVerb says whether a word of this role can open a verb's object.
func (r role) followsVerb() bool { return r == content || r == filler || r == pronoun }

// roles names the roles in words/grammar.txt.
var roles = map[string]role{
	"filler": filler, "stop": stop, "and": and, "or": or, "negator": negator, "not": not, "instead": instead,
	"disapproval": disapproval, "without": without, "reason": reason, "purpose": purpose, "pronoun": pronoun,
	"setting": setting, "to": to, "over": over, "before": before, "after": after, "first": first, "then": then,
	"last": last, "copula": copula,
	"modal": modal, "choose": choose, "prefer": prefer, "replace": replace, "place": place, "keep": keep, "reverser": reverser,
}

var (
	//go:embed words/grammar.txt
	grammarTable string
	//go:embed words/phrases.txt
	phraseTable string
	//go:embed words/rivals.txt
	rivalTable string
	//go:embed words/qualities.txt
	qualityTable string
)
