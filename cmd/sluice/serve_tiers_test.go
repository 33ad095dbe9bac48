package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/serve"
	"github.com/sluice/sluice/redact"
)

// tieredFile is a file of a random repo. Its mark is in its text, and in each name that is its alone.
type tieredFile struct {
	name, mark, text string
	tier             contextrepo.Tier
	// linkTo is set for a link, which has no text.
	linkTo string
	// task and subject are its routes; with neither, always is its entry.
	task, subject, always string
}

type tieredRepo struct {
	files       []tieredFile
	folderTiers map[string]contextrepo.Tier
}

func drawTieredRepo(t *rapid.T) tieredRepo {
	pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
	tiers := rapid.SampledFrom(contextrepo.Tiers())
	repo := tieredRepo{folderTiers: map[string]contextrepo.Tier{}}
	for _, folder := range []string{"core", "decisions", "process", "active"} {
		repo.folderTiers[folder] = tiers.Draw(t, folder)
	}
	for i := range rapid.IntRange(2, 10).Draw(t, "files") {
		f := tieredFile{mark: fmt.Sprintf("mark%dx", i)}
		stem := pick("stem", "core/boundaries.", "decisions/_active.", "core/", "process/", "active/", "notes/")
		folder, _, _ := strings.Cut(stem, "/")
		f.name = stem + f.mark + ".md"
		f.tier, _ = contextrepo.ParseTier(string(repo.folderTiers[folder]))
		front := pick("about", "", "", "", "about: me\n", "about: parents\n", "about: "+f.mark+"\n") +
			pick("expires", "", "", "expires: 2999-01-01\n", "expires: 2001-01-01\n")
		switch how := pick("label", "folder", "own", "own", "broken", "link"); {
		case how == "own":
			f.tier = tiers.Draw(t, "tier")
			front += "tier: " + string(f.tier) + "\n"
		case how == "broken":
			f.tier = contextrepo.Private
			front += pick("fault", "tier: "+f.mark+"\n", "teir: private\n", "tier: [\n")
		case how == "link" && i > 0 && repo.files[i-1].linkTo == "":
			target := repo.files[i-1]
			if f.linkTo = target.name; f.tier.Below(target.tier) || strings.Contains(target.text, "tier:") {
				f.tier = target.tier
			}
		}
		f.text = "---\n" + front + "---\n# " + f.mark + "\n- Remember " + f.mark + ".\n"
		for range rapid.IntRange(0, 3).Draw(t, "entries") {
			f.text += "- " + pick("stance", "Always ", "Never ") + pick("act", "use pnpm.", "squash commits.", "push to main. (until 2001-01-01)") + "\n"
		}
		switch pick("route", "always", "folder", "task", "task", "subject", "none") {
		case "always":
			f.always = f.name
		case "folder":
			f.always = folder + "/"
		case "task":
			f.task = pick("task", "code", "writing", "code-"+f.mark)
		case "subject":
			f.subject = pick("subject", "parents", f.mark)
		}
		repo.files = append(repo.files, f)
	}
	return repo
}

// write leaves out the files above a tier, and the manifest's words for them.
func (r tieredRepo) write(t *rapid.T, dir string, upTo contextrepo.Tier) {
	always, tasks, subjects := []string{}, map[string][]string{}, map[string][]string{}
	for _, f := range r.files {
		// A folder's entry also leads to its other files.
		if f.always != "" && (f.always != f.name || !upTo.Below(f.tier)) {
			always = append(always, f.always)
		}
		if upTo.Below(f.tier) {
			continue
		}
		if f.task != "" {
			tasks[f.task] = append(tasks[f.task], f.name)
		}
		if f.subject != "" {
			subjects[f.subject] = append(subjects[f.subject], f.name)
		}
		path := filepath.Join(dir, f.name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if f.linkTo != "" {
			must(t, os.Symlink(filepath.Join("..", f.linkTo), path))
		} else {
			must(t, os.WriteFile(path, []byte(f.text), 0o600))
		}
	}
	if upTo == contextrepo.Private {
		always = append(always, "deadmark.md", "../deadmark.md")
	}
	manifest, err := json.Marshal(map[string]any{"always_load": always, "load_by_task": tasks, "load_by_subject": subjects, "tiers": r.folderTiers})
	must(t, err)
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, contextrepo.ManifestFile), manifest, 0o600))
}

func must(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func askCommand(store, dir string, q contextrepo.Request, more ...string) (stdout, stderr string) {
	var out, errs strings.Builder
	a := &app{stdout: &out, stderr: &errs, getenv: func(string) string { return "" }, now: time.Now}
	a.run(context.Background(), append([]string{
		"context", dir, "--home", store, "--tier", string(q.Tier), "--task", q.Task, "--about", q.About, "--budget", strconv.Itoa(q.Budget),
	}, more...))
	return out.String(), errs.String()
}

func askBroker(broker *serve.Broker, token string, q contextrepo.Request) (rest, mcp string) {
	ask := func(method, path, body string) string {
		request := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body))
		request.Header = http.Header{
			"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		response := httptest.NewRecorder()
		broker.ServeHTTP(response, request)
		return response.Body.String()
	}
	query := url.Values{"task": {q.Task}, "about": {q.About}, "budget": {strconv.Itoa(q.Budget)}}
	return ask(http.MethodGet, "/v1/context?"+query.Encode(), ""), ask(http.MethodPost, "/mcp", fmt.Sprintf(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"load_context","arguments":{"task":%q,"about":%q,"budget":%d}}}`,
		q.Task, q.About, q.Budget))
}

// frontOutputs is all that one request gives: the broker's two replies, and the
// command's stdout and stderr with and without --json.
type frontOutputs struct{ rest, mcp, asJSON, refusal, text, report string }

func (o frontOutputs) requireAgreement(t *rapid.T, q contextrepo.Request) {
	t.Helper()
	result := gjson.Get(o.mcp, "result")
	if q.Budget < 0 {
		if o.refusal == "" || !gjson.Get(o.rest, "error").Exists() || !result.Get("isError").Bool() {
			t.Fatalf("a front took a negative budget: %+v", o)
		}
	} else if o.rest != o.asJSON || result.Get("content.0.text").Str != o.rest || result.Get("structuredContent.text").Str != o.text {
		t.Fatalf("the fronts differ: %+v", o)
	}
}

// TestTiersOnEveryFront requires that nothing of a higher tier is in any output,
// that such files do not even change the output, and that the fronts agree.
func TestTiersOnEveryFront(t *testing.T) {
	scanner, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	scratch, cases, withheld := t.TempDir(), 0, 0
	if err := os.Symlink("target", filepath.Join(scratch, "link")); err != nil {
		t.Skip(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		cases++
		dir := filepath.Join(scratch, strconv.Itoa(cases))
		whole, lower, store := filepath.Join(dir, "whole"), filepath.Join(dir, "lower"), filepath.Join(dir, "store")
		repo, tier := drawTieredRepo(t), rapid.SampledFrom(contextrepo.Tiers()).Draw(t, "caller")
		repo.write(t, whole, contextrepo.Private)
		repo.write(t, lower, tier)
		marks, hidden := []string{}, []string{}
		for _, f := range repo.files {
			if marks = append(marks, f.mark); tier.Below(f.tier) {
				hidden = append(hidden, f.mark)
			}
		}
		if tier != contextrepo.Private {
			hidden = append(hidden, "deadmark")
		}

		tokens := serve.Tokens{Dir: filepath.Join(dir, "tokens")}
		token, err := tokens.Create(serve.Caller{Name: "caller", Tier: tier})
		must(t, err)
		owner, err := tokens.Create(serve.Caller{Name: "owner", Tier: contextrepo.Private})
		must(t, err)
		broker, err := serve.New(serve.Options{Dir: whole, Scanner: scanner, Tokens: tokens, AuditLog: filepath.Join(dir, "audit"), Now: time.Now, Warn: func(error) {}})
		must(t, err)

		for range 2 {
			mark := rapid.SampledFrom(marks).Draw(t, "mark")
			q := contextrepo.Request{
				Tier:   tier,
				Task:   rapid.SampledFrom([]string{"code", "", "draft a post", "code-" + mark, "fix the " + mark + " bug"}).Draw(t, "task"),
				About:  rapid.SampledFrom([]string{"", "", "parents", mark}).Draw(t, "about"),
				Budget: rapid.SampledFrom([]int{1600, 90, 60, 30, 1, -1}).Draw(t, "budget"),
			}
			// The owner asks first, so that any cache holds the higher tiers' answer.
			everything, _ := askBroker(broker, owner, q)
			var got frontOutputs
			got.rest, got.mcp = askBroker(broker, token, q)
			got.asJSON, got.refusal = askCommand(store, whole, q, "--json")
			got.text, got.report = askCommand(store, whole, q)
			for _, mark := range hidden {
				if outputs := fmt.Sprint(got); strings.Contains(outputs, mark) {
					t.Fatalf("%s is above %s, and is in:\n%s", mark, tier, outputs)
				}
			}
			if slices.ContainsFunc(hidden, func(mark string) bool { return strings.Contains(gjson.Get(everything, "text").Str, mark) }) {
				withheld++
			}
			got.requireAgreement(t, q)
			if alone, _ := askCommand(store, lower, q, "--json"); alone != got.asJSON {
				t.Fatalf("files above %s changed the result:\n%s\nfrom:\n%s", tier, got.asJSON, alone)
			}
		}
	})
	if withheld < cases/10 {
		t.Errorf("only %d requests in %d repos had text to withhold", withheld, cases)
	}
}
