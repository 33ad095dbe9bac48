package review_test

import (
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/secrettest"
)

func TestCheck(t *testing.T) {
	token := secrettest.Token()
	reviewer := reviewtest.NewReviewer(t.TempDir())
	for _, c := range []struct {
		field                review.Field
		typed, want, refusal string
	}{
		{review.Text, "  Use\tpnpm,\r\n\x1b[31mnever\u202e npm. ", "Use pnpm, never npm.", ""},
		{review.Text, strings.Repeat("語", review.MaxChars), strings.Repeat("語", review.MaxChars), ""},
		{review.Text, strings.Repeat("語", review.MaxChars+1), "", "the limit is 1000"},
		{review.Text, " \u200b\n", "", "empty"},
		{review.Text, "Log in with " + token, "", "credential (github-"},
		{review.Text, token[:9] + "\u200b" + token[9:], "", "credential"},
		{review.Reason, token, "", "credential"},
		{review.Reason, "", "", ""},
		{review.Scope, "acme/" + token, "", "credential"},
		{review.Scope, "Personal", "personal", ""},
		{review.Scope, "group/team/api", "group/team/api", ""},
		{review.Scope, "local/Ann's notes", "local/Ann's notes", ""},
		{review.Scope, "everywhere", "", "owner/name"},
		{review.Scope, "https://example.com/acme/api", "", "owner/name"},
		{review.Scope, "git@example.com:acme/api", "", "owner/name"},
		{review.Scope, "acme/api.git", "", "owner/name"},
		{review.Scope, "acme/*", "", "owner/name"},
		{review.Scope, "acme/api, acme/web", "", "owner/name"},
		{review.Scope, "../api", "", "owner/name"},
		{review.Target, "Quality Bar", "quality-bar", ""},
		{review.Target, token, "", "one of instructions"},
		{review.Expires, "NEVER", "never", ""},
		{review.Expires, "30d", "2026-04-09", ""},
		{review.Expires, "30 Days", "2026-04-09", ""},
		{review.Expires, "2026/4/9", "2026-04-09", ""},
		{review.Expires, "9 april 2026", "2026-04-09", ""},
		{review.Expires, "Apr 9, 2026", "2026-04-09", ""},
		{review.Expires, "2026-04-09T00:00:00Z", "2026-04-09", ""},
		{review.Expires, "04/09/2026", "", "ambiguous"},
		{review.Expires, "9.4.26", "", "ambiguous"},
		{review.Expires, "2026-02-30", "", "YYYY-MM-DD"},
		{review.Expires, "30", "", "YYYY-MM-DD"},
		{review.Expires, "-3d", "", "YYYY-MM-DD"},
		{review.Expires, "9999999d", "", "YYYY-MM-DD"},
	} {
		got, err := reviewer.Check(c.field, c.typed)
		if got != c.want || (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s %q: got %q, %v", c.field, c.typed, got, err)
		}
		if err != nil && strings.Contains(err.Error(), c.typed) && c.typed != "30" {
			t.Errorf("%s: the error quotes the value: %v", c.field, err)
		}
	}
}
