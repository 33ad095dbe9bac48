package syncrepo

import (
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/store"
)

func TestAQueueFileLosesOnlyForgottenRules(t *testing.T) {
	entry := func(text, session string) string {
		return "\n  #   > " + text + "\n  #     2026-07-13 acme/api main 3f2a9c1 (log), copilot " + session +
			"\n  - id: \"c30750a898d9\"\n    decision: approve\n    text: >-\n      " + text + "\n"
	}
	const top = "schema: sluice/review-v1\nrules:\n"
	rest := entry("Use pnpm.", "7b2d0de1") + "\n# Leave this.\nseen: \"a b\"\n"
	file := top + entry("Never mention Biscuit.", "5a1c0de0") + rest
	for _, saved := range []string{
		file, utf16LE(strings.ReplaceAll(file, "\n", "\r\n")), strings.ReplaceAll(file, "\n", "\r"), strings.ReplaceAll(file, ": ", ":\u00a0"),
	} {
		if got, _ := prunedQueue([]byte(saved), []store.Tombstone{{SessionID: "5a1c0de0-0000"}}, nil); string(got) != top+rest {
			t.Errorf("%q became %q", saved, got)
		}
	}
}
