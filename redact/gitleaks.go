package redact

import (
	"iter"
	"math"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/rs/zerolog"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/logging"
	"github.com/zricethezav/gitleaks/v8/report"
)

// forChat loosens the two ends that gitleaks' patterns share. In a source file
// a key lies between quotes or spaces; in a sentence any punctuation ends it.
var forChat = strings.NewReplacer(
	`(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[^a-zA-Z0-9]|$)`,
	`(?:$|[\\'"\x60\s<),])`, `(?:[^a-zA-Z0-9]|$)`,
	`(?:^|[\\'"\x60\s>=:(,)])`, `(?:^|[^a-zA-Z0-9])`,
)

const genericRule = "generic-api-key"

// labelGap is in those of gitleaks' patterns that read "label = value".
const labelGap = `(?:[ \t\w.-]{0,20})`

// gitleaksRules returns gitleaks' default rules, without its global allowlist,
// which passes any token that contains "false".
func gitleaksRules() []*rule {
	var file rulesFile
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic(err)
	}
	var rules []*rule
	for i := range file.Rules {
		spec := &file.Rules[i]
		if spec.Path != "" {
			continue // It applies to files of some name, and a turn has none.
		}
		r := &rule{name: spec.ID, keywords: spec.Keywords, pattern: spec.Regex, stock: spec, accept: notPlaceholder}
		if strings.Contains(spec.Regex, labelGap) {
			r.before, r.after = 48, 48
		}
		adapt(r)
		rules = append(rules, r)
	}
	return rules
}

// adapt holds what is particular to single rules.
func adapt(r *rule) {
	const anywhere = math.MaxInt32 / 2
	switch r.name {
	case genericRule:
		r.before, r.after, r.gate, r.accept = 0, 32, assignsToken, isToken
	case "curl-auth-header":
		r.after, r.accept = 2048, isToken
	case "curl-auth-user":
		r.after, r.accept = 2048, isLiteral
	case "private-key":
		r.after, r.accept = 8<<10, isMostlyKey
	case "jwt-base64":
		r.after = 8 << 10
	case "airtable-personnal-access-token", "facebook-access-token":
		r.before, r.after = anywhere, anywhere
	case "sourcegraph-access-token":
		// The pattern's third alternative matches any commit hash in a text that names the company.
		r.accept = func(value string) bool { return !hexes.all(value) && notPlaceholder(value) }
	case "vault-service-token":
		r.gate, r.accept = startsToken, isToken
	case "square-access-token":
		r.accept = isToken
	}
}

var (
	labelBytes    = setOf(alnumChars + "_.- \t\r\n\f'\"")
	operatorBytes = setOf("=>:|?,")
	paddingBytes  = setOf("=>:|?,`'\" \t\r\n\f")
	genericBytes  = setOf(alnumChars + "_.=+/-")
)

// assignsToken is true wherever generic-api-key can match an acceptable value. That
// pattern is by far the slowest, and its keywords are everyday words.
func assignsToken(text string, keyword span) bool {
	operator := labelBytes.skip(text, keyword.end, 23)
	if !operatorBytes.at(text, operator) {
		return false
	}
	start := paddingBytes.skip(text, operator, 9)
	return genericBytes.skip(text, start, 10) == start+10 && isOpaqueToken(valueAt(text, start).of(text))
}

// silence stops gitleaks' logger, whose messages can quote what it found.
var silence = sync.OnceFunc(func() { logging.Logger = zerolog.Nop() })

func newDetector(cfg config.Config) *detect.Detector {
	silence()
	detector := detect.NewDetector(cfg)
	detector.IgnoreGitleaksAllow = true
	return detector
}

func (r *rule) compileStock() {
	spec := *r.stock
	// With a loose end, generic-api-key would stop at a slash inside a value.
	if r.name != genericRule {
		spec.Regex = forChat.Replace(spec.Regex)
	}
	if rest, ok := strings.CutPrefix(spec.Regex, `\b(`); ok {
		spec.Regex = keyStart + `(` + rest
	}
	spec.Keywords = nil // The window has one.
	compiled, err := spec.compile()
	if err != nil {
		panic(err)
	}
	r.detector = newDetector(config.Config{Rules: map[string]config.Rule{r.name: compiled}})
}

func (r *rule) appendDetected(finds []find, text string, window span) []find {
	r.compiled.Do(r.compileStock)
	for _, m := range detected(r.detector, text, window) {
		if value, ok := r.acceptedValue(text, m); ok {
			finds = append(finds, find{value, r})
		}
	}
	return finds
}

// match is where a pattern matched, and the part that is the secret.
type match struct{ whole, value span }

// detected runs gitleaks on a window and places its findings in text. It counts
// columns differently on a first line and on others, so they are searched for.
func detected(detector *detect.Detector, text string, window span) iter.Seq2[report.Finding, match] {
	return func(yield func(report.Finding, match) bool) {
		done := map[string]int{}
		for _, f := range detector.DetectString(window.of(text)) {
			from := max(window.start, done[f.RuleID])
			start := from + strings.Index(text[from:window.end], f.Match)
			done[f.RuleID] = start + len(f.Match)
			value := start + strings.LastIndex(f.Match, f.Secret)
			if !yield(f, match{span{start, start + len(f.Match)}, span{value, value + len(f.Secret)}}) {
				return
			}
		}
	}
}

// acceptedValue returns what to mask of a match of gitleaks', or false for a false alarm.
func (r *rule) acceptedValue(text string, m match) (span, bool) {
	value := m.value
	switch r.name {
	case "microsoft-teams-webhook", "jwt-base64":
		value = m.whole // Their groups are not the secret.
	case "sentry-org-token":
		value.end = value.start + len(strings.TrimRightFunc(value.of(text), func(c rune) bool { return c > 'z' || !base64s[c] }))
	case "curl-auth-user":
		value.start += strings.IndexByte(value.of(text), ':') + 1 // The name is no secret.
		value = valueAt(text, value.start).span
	case genericRule:
		if !acceptGeneric(text, m) {
			return span{}, false
		}
	}
	if inBase64(text, value.start) {
		return span{}, false
	}
	value.end = value.start + len(strings.TrimRight(value.of(text), "."))
	if alnums.at(text, value.end) {
		value.end = nameBytes.skip(text, value.end, maxValue) // The key is longer than the rule knows.
	}
	return value, r.accept(value.of(text))
}
