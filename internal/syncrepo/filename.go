package syncrepo

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/redact"
)

// hasLogName matches the names that the agents give their logs, compressed or
// backed up too. Any other log is told by its content.
func hasLogName(name string) bool {
	base := strings.ToLower(path.Base(name))
	return base == "events.jsonl" || strings.HasPrefix(base, "events.jsonl.") || strings.HasSuffix(base, ".jsonl.zst")
}

// sluggedRule names the start of a token as a capture's name spells it: cut
// short, in lower case and with dashes. No scanner rule knows it in that form,
// and it stays in the name after someone has masked the capture's text.
const sluggedRule = "token-in-slug"

var sluggedToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:(?:gh[pousr]|github-pat|glpat|npm|hf|xox[abeprs]|[sr]k-(?:live|test|proj)|sk-ant-[a-z]+\d\d|sk)-|akia|asia|aiza)([a-z0-9]{12,})[a-z0-9-]*`)
})

// withoutSluggedTokens masks such tokens. A digit before a letter tells one from
// words that were run together.
func withoutSluggedTokens(name string) string {
	return sluggedToken().ReplaceAllStringFunc(name, func(match string) string {
		body := sluggedToken().FindStringSubmatch(match)[1]
		if !strings.ContainsAny(strings.TrimRight(body, "0123456789"), "0123456789") {
			return match
		}
		return "[redacted:" + sluggedRule + "]"
	})
}

func (ch *checker) scanName(name string) ([]Problem, error) {
	name = redact.Clean(name)
	_, findings, err := ch.scanner.Redact(name)
	rule := sluggedRule
	switch {
	case len(findings) > 0:
		rule = findings[0].Rule
	case err != nil || withoutSluggedTokens(name) == name:
		return nil, err
	}
	return []Problem{{Kind: Credential, Rule: rule, Message: "a credential (" + rule + ") in the file's name"}}, nil
}

// printable returns the form of a file's name that may be shown.
func (ch *checker) printable(name string) string {
	return withoutSluggedTokens(ch.mask(ingest.Label(name)))
}
