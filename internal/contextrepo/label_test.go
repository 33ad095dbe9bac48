package contextrepo

import "testing"

func TestLabel(t *testing.T) {
	m, err := ParseManifest("context.json", `{"tiers": {"process/": "Work", "process/open": "public", "active/*.md": "public", "odd": "pubic",
		"process/open/Plans/**": "private", "twice": "public", "process/**/own-notes": "private"}, "tiers": {"twice/": "work"}}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, text string
		want       Label
		fails      bool
	}{
		{"core/a.md", "# No tier\n", Label{Tier: Private}, false},
		{"process/a.md", "", Label{Tier: Work}, false},
		{"process/open/a.md", "", Label{Tier: Public}, false},
		{"process-notes/a.md", "", Label{Tier: Private}, false},
		{"active/a.md", "", Label{Tier: Public}, false},
		{"active/a.md", "---\ntier: private\n---", Label{Tier: Private}, false},
		{"active/a.md", "\ufeff\r\n--- \r\nTier: 'Work'\r\nabout: Mum & Dad\r\nexpires: 2026-12-31\r\n--- \r\n", Label{Work, "mum-dad", "2026-12-31"}, false},
		{"active/a.md", "---\rtier: work\r---\r", Label{Tier: Work}, false},
		{"process/open/plans/2026/a.md", "", Label{Tier: Private}, false},
		{"process/open/x/own-notes/a.md", "", Label{Tier: Private}, false},
		{"twice/a.md", "", Label{Tier: Work}, false},
		{"active/a.md", "\u200b---\ntier: work\n---\n", Label{Tier: Work}, false},
		{"active/a.md", "- The free tier: work within it.\n", Label{Tier: Public}, false},
		{"active/a.md", "# Title\n---\ntier: private\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "+++\ntier = \"private\"\n+++\n", Label{Tier: Private}, true},
		{"active/a.md", "—\ntier: work\n—\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nmeta:\n  tier: private\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nteir: privat\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nprivate: true\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nexpiry: 2026-12-31\n---\n", Label{Tier: Private}, true},
		{"odd/a.md", "", Label{Tier: Private}, true},
		{"active/a.md", "---\ntier: privat\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nteir: private\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\ntier:private\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\ntier:\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\ntier: private\n", Label{Tier: Private}, true},
		{"active/a.md", "---\ntier: public\nTIER: private\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nabout: [a, b]\n---\n", Label{Tier: Private}, true},
		{"active/a.md", "---\nexpires: soon\n---\n", Label{Tier: Private}, true},
	} {
		if got, err := m.Label(c.name, c.text); got != c.want || (err != nil) != c.fails {
			t.Errorf("%s %q: got %+v, %v", c.name, c.text, got, err)
		}
	}
}
