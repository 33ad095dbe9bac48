package audit

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// checkExpiry reports the files and the sentences whose last day is before today.
func (a *auditor) checkExpiry(today string) {
	lastDay := regexp.MustCompile(`(?i)(\(?)\b(?:until|expires(?: on)?|valid through):? (\d{4}-\d\d-\d\d)(\)?)`)
	isPast := func(day string) bool {
		_, err := time.Parse(time.DateOnly, day)
		return err == nil && day < today
	}
	for _, d := range a.docs {
		if day := d.setting("expires"); isPast(day) {
			a.add(Finding{Kind: Expired, File: d.name, Line: lineOf(d.text, "expires:"), Target: day, Message: "the file expired on " + day, Certain: true})
		}
		for _, s := range d.sentences {
			m := lastDay.FindStringSubmatch(withoutCode(s.text))
			if m == nil || !isPast(m[2]) || hasWord(s.text, []string{"was", "were", "had", "did", "used", "ran", "e.g", "example"}) {
				continue
			}
			// Publish puts the day in brackets, and that form can be after the rule's full stop.
			marked := m[1] != "" && m[3] != ""
			message := fmt.Sprintf("“%s” expired on %s", s.text, m[2])
			if strings.HasPrefix(s.text, m[0]) {
				message = "this line expired on " + m[2]
			}
			a.add(Finding{Kind: Expired, File: d.name, Line: s.line, Target: m[2], Message: message, Certain: marked})
		}
	}
}
