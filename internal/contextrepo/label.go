package contextrepo

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/sluice/sluice/redact"
)

// Label says who may read a file, whom it concerns, and for how long.
type Label struct {
	Tier Tier
	// About is a [Subject], or empty for a file that loads for any.
	About string
	// Expires is the file's last day (YYYY-MM-DD), or empty.
	Expires string
}

// Label reads a file's label from the front matter of its decoded text. Without a
// tier there, the file has its folder's, else Private. With an error, it is Private.
func (m *Manifest) Label(name, text string) (Label, error) {
	fields, err := labelFields(text)
	label := Label{About: Subject(fields["about"]), Expires: fields["expires"]}
	tier, given := fields["tier"]
	if !given {
		tier = m.folderTier(name)
	}
	if _, bad := time.Parse(time.DateOnly, label.Expires); bad != nil && label.Expires != "" {
		err = fmt.Errorf("expires is %q, not a day such as 2026-12-31", label.Expires)
	}
	if err == nil {
		label.Tier, err = ParseTier(tier)
	}
	if err != nil {
		return Label{Tier: Private}, fmt.Errorf("%s: %w", name, err)
	}
	return label, nil
}

// labelFields returns the values of the front matter's tier, about and expires.
func labelFields(text string) (map[string]string, error) {
	front, body, err := SplitFrontMatter(redact.Clean(text))
	var nodes map[string]yaml.Node
	// The parser's own message could quote the file.
	if err != nil || yaml.Unmarshal([]byte(front), &nodes) != nil {
		return nil, errFrontMatter
	}
	fields, misspelt := map[string]string{}, false
	for key, node := range nodes {
		key = strings.ToLower(strings.TrimSpace(key))
		switch _, twice := fields[key]; {
		case key != "expires" && strings.HasPrefix(key, "expir"):
			return nil, errors.New("the front matter must give a last day under the key expires")
		case key != "tier" && key != "about" && key != "expires":
			misspelt = misspelt || meansTier(key, node.Value)
		case twice || node.Kind != yaml.ScalarNode:
			return nil, errors.New("the front matter must give each of tier, about and expires one value")
		default:
			fields[key] = strings.TrimSpace(node.Value)
		}
	}
	// Ignoring such a key would give the file its folder's tier, which may be lower.
	switch _, given := fields["tier"]; {
	case given:
	case misspelt:
		return nil, errors.New("the front matter names a tier under a key other than tier")
	case strayTier().MatchString(front + body[:min(len(body), strayTierBytes)]):
		return nil, errors.New("a tier counts only as a top-level key of front matter, between two lines of --- that start the file")
	}
	return fields, nil
}

// meansTier reports whether a key other than tier looks like an attempt to give one.
func meansTier(key, value string) bool {
	_, notTier := ParseTier(value)
	return notTier == nil || slices.Contains([]string{"tiers", "teir", "tire", "tir"}, key) ||
		key == string(Private) && !strings.EqualFold(value, "false")
}

// strayTierBytes is how far into a file front matter may have slipped.
const strayTierBytes = 400

// strayTier matches a tier that is nested, or whose front matter is misplaced or has other fences.
var strayTier = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^|\{)[^\pL\pN\n]*tier["'*]* *[:=：][^\pL\pN\n]*(?:work|priv)\pL*[^\pL\pN\n]*$`)
})

var errFrontMatter = errors.New("the front matter is not YAML keys and values between two lines of ---")

// SplitFrontMatter separates a file's front matter, if it has one, from the rest.
// Both have LF line ends.
func SplitFrontMatter(text string) (front, body string, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	first, rest, _ := strings.Cut(strings.TrimLeft(text, "\ufeff \t\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", text, nil
	}
	end := 0
	for line := range strings.Lines(rest) {
		if strings.TrimRightFunc(line, unicode.IsSpace) == "---" {
			return rest[:end], rest[end+len(line):], nil
		}
		end += len(line)
	}
	return "", text, errFrontMatter
}
