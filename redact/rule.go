package redact

import (
	"regexp"
	"slices"
	"sync"

	"github.com/zricethezav/gitleaks/v8/detect"
)

// maxRuleName bounds a rule's name, and so a mask.
const maxRuleName = 80

// rule finds one kind of credential near its keywords, with a pattern, a read
// function or a readAll function.
type rule struct {
	name, reason string
	// keywords are in lower case. One of them is in or beside every match.
	keywords []string
	// gate, if set, passes over a keyword that cannot lead to a match.
	gate func(text string, keyword span) bool

	// pattern is run on a window: the keyword, before and after it so many
	// bytes, and the rest of the words at both ends. Its first group that
	// matched is the value, or else the whole match is.
	pattern       string
	before, after int
	// accept tells a matched value from a false alarm.
	accept func(value string) bool

	// read returns the value that a keyword leads to, where a pattern would be
	// too slow or too blunt.
	read func(text string, keyword span) span
	// readAll is read for a keyword that can lead to several values.
	readAll func(text string, keyword span) []span
	// stride is set for a rule without keywords: its shortest value. The rule
	// is given every stride-th byte as a keyword.
	stride int

	// secret and benign are examples. <kind:N> stands for N random characters
	// that must be masked, <~kind:N> for ones that need not be, and <> for nothing.
	secret, benign []string

	// stock is set for gitleaks' own rules, which its engine runs.
	stock *ruleSpec
	rank  int

	parsed, compiled sync.Once
	needs            condition
	regexp           *regexp.Regexp
	detector         *detect.Detector
}

// ownRules returns the rules that are not gitleaks', in order of rank.
func ownRules() []*rule {
	return slices.Concat(firstRules, providerRules, webRules, fileRules, commandRules, proseRules, layoutRules, paymentRules)
}

// outranks reports whether r names a credential that both rules found.
func (r *rule) outranks(other *rule) bool {
	return r.rank < other.rank || r.rank == other.rank && r.name < other.name
}

// mayMatch is a quick test that spares compiling and running the pattern.
func (r *rule) mayMatch(window string) bool {
	r.parsed.Do(func() { r.needs = conditionOf(r.pattern) })
	return r.needs(window)
}

func (r *rule) appendMatches(finds []find, text string, window span) []find {
	if r.stock != nil {
		return r.appendDetected(finds, text, window)
	}
	r.compiled.Do(func() { r.regexp = regexp.MustCompile(r.pattern) })
	for _, match := range r.regexp.FindAllStringSubmatchIndex(window.of(text), -1) {
		value := span{match[0], match[1]}
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] >= 0 {
				value = span{group[0], group[1]}
				break
			}
		}
		if value = value.shift(window.start); !r.accept(value.of(text)) {
			continue
		}
		if value.end == window.end {
			value.end = nameBytes.skip(text, value.end, maxValue)
		}
		finds = append(finds, find{value, r})
	}
	return finds
}

// lazyRegexp compiles a pattern on first use, so that a command which needs none starts quickly.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
