package publish

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/rules"
)

func TestManifestShapes(t *testing.T) {
	const entry = `"process/quality-bar.md"`
	for _, c := range []struct {
		name string
		// edit is the manifest, with what sluice adds between « and » and @ for the entry.
		edit string
		// lasting marks a top-level key, which is never taken out again.
		lasting bool
	}{
		{"one line", `{"z":1.0,"load_by_task":{"code":["a.md"«, @»]},"a":"\u00e9"}`, false},
		{"leading space", "\n " + `{"load_by_task": {"coding": ["a.md", "b.md"«, @»]}}` + "\n\n", false},
		{"tabs and CRLF", "{\r\n\t\"load_by_task\": {\r\n\t\t\"Code\": [\r\n\t\t\t\"a.md\"«,\r\n\t\t\t@»\r\n\t\t]\r\n\t}\r\n}", false},
		{"a byte order mark", "\ufeff" + `{"load_by_task": {"code": ["a.md"«, @»]}}`, false},
		{"a new task", "{\n  \"load_by_task\": {\n    \"code-review\": [\"a.md\"]«,\n    \"code\": [@]»\n  }\n}\n", false},
		{"no task yet", "{\n  \"load_by_task\": {«\n    \"code\": [@]\n  »}\n}\n", false},
		{"an exact name first", `{"load_by_task": {"code_search": ["a.md"], "coding": ["b.md"«, @»]}}`, false},
		{"tasks as objects", `{"load_by_task": {"code": {"tags": ["go"], "files": ["a.md"«, @»]}}}`, false},
		{"tasks in a list", `{"load_by_task": [{"task": "development", "load": ["a.md"«, @»]}]}`, false},
		{"nested", `{"loading": {"load_by_task": {"code": ["a.md"«, @»]}}}`, false},
		{"a task with no room", `{"alwaysLoad": ["a.md"«, @»], "load_by_task": {"code": "b.md"}}`, false},
		{"already named", `{"load_by_task": {"review": ["./process/quality-bar.md"]}}`, false},
		{"named by its folder", `{"always": {"files": ["process/"]}}`, false},
		{"named by a glob", `{"load_by_task": {"any": "process/*.md"}}`, false},
		{"only described", `{"about": "process/quality-bar.md"«, "load_by_task": {"code": [@]}»}`, true},
		{"null tasks", `{"load_by_task": null«, "always_load": [@]»}`, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			start, rest, _ := strings.Cut(c.edit, "«")
			added, end, _ := strings.Cut(rest, "»")
			w.write("ctx/context.json", start+end)
			id := w.approve("Test first.", rules.Personal, rules.QualityBar)
			w.publish(Context)
			if got, want := w.read("ctx/context.json"), start+strings.ReplaceAll(added, "@", entry)+end; got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			w.retire(id)
			w.publish(Context)
			if got := w.read("ctx/context.json"); !c.lasting {
				w.wantFiles(map[string]string{"ctx/context.json": start + end})
			} else if !json.Valid([]byte(got)) || strings.Count(got, entry) != strings.Count(start, entry) {
				t.Errorf("after retirement: %s", got)
			}
		})
	}
}

func TestARuleHasOneHome(t *testing.T) {
	w := newWorld(t)
	const text = "Ask before adding a dependency to any project."
	id := w.say("acme/api", "main", text)
	for _, c := range []struct {
		target  rules.Target
		expires string
		file    string
	}{
		{rules.CodeWorkflow, "", "process/code-workflow.md"},
		{rules.ContentWorkflow, "", "process/content-workflow.md"},
		{rules.ToolPreferences, "", "process/tool-preferences.md"},
		{rules.Decisions, "", "decisions/_active.md"},
		{rules.Decisions, "2026-12-01", "active/sprint-focus.md"},
		{rules.Instructions, "", "process/code-workflow.md"},
	} {
		d := approval(text, rules.Personal, c.target)
		d.Expires = c.expires
		w.decide(id, d)
		w.publish(Context)
		w.wantIn(w.read("ctx/"+c.file), text, c.expires)
		if manifest := w.read("ctx/context.json"); len(w.files()) != 2 || strings.Count(manifest, ".md") != 1 || !strings.Contains(manifest, c.file) {
			t.Errorf("%s: the files are %q", c.target, w.files())
		}
	}
	w.decide(id, approval(text, rules.Personal, rules.Core))
	if plan := w.publish(Context); len(plan.Suggestions) != 1 || plan.Suggestions[0] != (Suggestion{RuleFile{id, w.path("ctx/" + contextrepo.BoundariesFile)}, "- " + text}) {
		t.Errorf("the suggestions are %v", plan.Suggestions)
	}
	w.wantFiles(nil)
	w.write("ctx/core/role.md", "* "+text)
	if plan := w.publish(Context); len(plan.Suggestions) > 0 {
		t.Errorf("a line that is there is suggested: %v", plan.Suggestions)
	}
}

func TestADecisionHasItsDocumentedForm(t *testing.T) {
	w := newWorld(t)
	old := w.approve("Store events in MongoDB.", rules.Personal, rules.Decisions)
	id := w.approve("Keep every new service's data in Postgres from now on.", rules.Personal, rules.Decisions)
	w.decide(old, rules.Decision{Action: rules.Supersede, SupersededBy: id})
	w.publish(Context)
	w.wantIn(w.read("ctx/"+contextrepo.DecisionsFile), "\n\n### [2026-03-02] Keep every new service's data in …\n\n- **Context:** Approved by dev;",
		"\n- **Decision:** Keep every new service's data in Postgres from now on.\n- **Supersedes:** rule "+old+"\n")
}

func TestContextRefusals(t *testing.T) {
	for _, c := range []struct {
		name, message string
		prepare       func(*world)
	}{
		{"a trailing comma", "context.json:3: not valid JSON", func(w *world) { w.write("ctx/context.json", "{\n\"a\": 1,\n}") }},
		{"an empty manifest", "context.json:1: not valid JSON", func(w *world) { w.write("ctx/context.json", "") }},
		{"a list", "not a JSON object", func(w *world) { w.write("ctx/context.json", "[]") }},
		{"no room", "always_load is not a list", func(w *world) { w.write("ctx/context.json", `{"always_load": 1, "load_by_task": 2}`) }},
		{"a file", "not a folder", func(w *world) { w.write("ctx", "") }},
		{"shared homes", "are one file", func(w *world) { w.link("ctx/process/quality-bar.md", "code-workflow.md") }},
		{"a file leads into core", "only you", func(w *world) { w.link("ctx/process/code-workflow.md", "../core/role.md"); w.write("ctx/core/a", "") }},
		{"a folder leads to a core yet to be", "only you", func(w *world) { w.link("ctx/process", "core") }},
		{"core is a link", "only you", func(w *world) { w.link("ctx/core", "process") }},
		{"core leads to a home", "only you", func(w *world) { w.link("ctx/core/role.md", "../process/code-workflow.md") }},
		{"the folder is another repo's core", "only you", func(w *world) {
			w.write("mine/context.json", contextrepo.EmptyManifest)
			w.link("ctx", "mine/core")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			w.approve("Test first.", rules.Personal, rules.CodeWorkflow)
			c.prepare(w)
			w.wantRefusal(Context, c.message)
		})
	}
}

func TestAHeavyTaskIsNamed(t *testing.T) {
	w := newWorld(t)
	w.write("ctx/context.json", `{"load_by_task": {"code": ["process/"], "writing": ["core/boundaries.md"]}}`)
	w.write("ctx/core/boundaries.md", strings.Repeat("word ", 800))
	w.write("ctx/process/mine.md", strings.Repeat("word ", 450))
	if plan := w.publish(Context); len(plan.Warnings) > 0 {
		t.Errorf("under the limit: %q", plan.Warnings)
	}
	w.approve("Test first.", rules.Personal, rules.CodeWorkflow)
	plan, err := w.plan(Context)
	if w.check(err); len(plan.Warnings) != 1 || !strings.Contains(plan.Warnings[0], `the task "code" loads about 16`) {
		t.Errorf("over the limit: %q", plan.Warnings)
	}
}

// approveFor makes a personal rule with a subject and a tier.
func (w *world) approveFor(text, about string, tier contextrepo.Tier) string {
	id, d := w.say("acme/api", "main", text), approval(text, rules.Personal, rules.CodeWorkflow)
	d.About, d.Tier = about, string(tier)
	w.decide(id, d)
	return id
}

func TestASubjectHasAFileAndARoute(t *testing.T) {
	w := newWorld(t)
	const manifest = "{\n  \"load_by_task\": {}\n}\n"
	w.write("ctx/context.json", manifest)
	id := w.approveFor("They fly from Leeds.", "Mum & Dad", "")
	w.publish(Context)
	w.wantIn(w.read("ctx/subjects/mum-dad.md"), "---\nabout: \"mum-dad\"\ntier: private\n---\n\n<!-- sluice:begin", "- They fly from Leeds.\n")
	w.wantIn(w.read("ctx/context.json"), `"load_by_subject": {`, `"mum-dad": ["subjects/mum-dad.md"]`)
	if place := w.trace(id).Published[0]; place.State != Present || place.About != "mum-dad" || place.Tier != contextrepo.Private {
		t.Errorf("trace says %+v", place)
	}
	if plan := w.publishTo(Target{Kind: Instructions, Path: w.path("AGENTS.md"), Scope: rules.Personal}); len(plan.Rules) > 0 || len(plan.Skipped) != 1 {
		t.Errorf("an instructions file gets %+v", plan)
	}
	w.retire(id)
	w.publish(Context)
	w.wantFiles(map[string]string{"ctx/context.json": manifest})

	w.approveFor("No name.", "../", "")
	if plan := w.publish(Context); len(plan.Changes) > 0 || !plan.NeedsPerson() {
		t.Errorf("a subject with no letters gives %+v", plan)
	}
}

func TestTheTierOfARepoIsRemembered(t *testing.T) {
	w := newWorld(t)
	id := w.approveFor("Test first.", "", "")
	w.publishTo(Target{Kind: Context, Path: w.path("ctx"), Tier: contextrepo.Work})
	w.publish(Context)
	w.wantIn(w.read("ctx/process/code-workflow.work.md"), "---\ntier: work\n---\n", "Test first.")
	if place := w.trace(id).Published[0]; place.State != Present || place.Tier != contextrepo.Work || len(place.Tasks) != 1 {
		t.Errorf("trace says %+v", place)
	}
	w.write("ctx/process/code-workflow.work.md", strings.Replace(w.read("ctx/process/code-workflow.work.md"), "tier: work", "tier: public", 1))
	w.wantRefusal(Context, "does not suit the work rule")
}

func TestNoRuleLandsBelowItsTier(t *testing.T) {
	tiers := []contextrepo.Tier{"", contextrepo.Public, contextrepo.Work, contextrepo.Private, "team"}
	w := newWorld(t)
	own := map[string]contextrepo.Tier{}
	for i, tier := range tiers {
		own[w.approveFor("Keep "+[]string{"apples", "boats", "clocks", "doors", "engines"}[i]+" dry.", "", tier)] = tier
	}
	own[w.approveFor("They fly from Leeds.", "parents", contextrepo.Work)] = contextrepo.Work
	rapid.Check(t, func(t *rapid.T) {
		w.check(os.RemoveAll(w.path("ctx")))
		w.write("ctx/context.json", fmt.Sprintf(`{"tiers": {"process/": %q, "subjects": "public"}}`, rapid.SampledFrom(tiers).Draw(t, "folder")))
		for _, name := range []string{"process/code-workflow.md", "subjects/parents.md"} {
			w.write("ctx/"+name, rapid.SampledFrom([]string{
				"", "---\ntier: public\n---\n", "\ufeff---\r\nTier: Work\r\n---\r\n", "---\ntier: [\n", "---\nabout: parents\ntier: work\n---\n",
			}).Draw(t, name))
		}
		given := rapid.SampledFrom(tiers[:4]).Draw(t, "given")
		plan, err := w.publisher().context(w.path("ctx"), given)
		if err != nil || len(plan.held) != len(own) {
			t.Fatal(plan, err)
		}
		m, err := contextrepo.ParseManifest("", plan.after(file{path: w.path("ctx/context.json")}).text)
		w.check(err)
		for _, r := range plan.held {
			want, _ := contextrepo.ParseTier(string(cmp.Or(own[r.ID], given)))
			label, err := m.Label(r.File, plan.after(file{path: w.path("ctx/" + r.File)}).text)
			if err != nil || label.Tier != want || (label.About == "parents") != strings.HasPrefix(r.File, "subjects/") {
				t.Fatalf("a %s rule is in %s, labelled %+v: %v", want, r.File, label, err)
			}
		}
	})
}
