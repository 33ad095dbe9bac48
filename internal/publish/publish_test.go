package publish

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// world is a real store and a home folder, with a clock that ticks by the hour.
type world struct {
	*testing.T
	home string
	ws   *workspace.Workspace
	now  time.Time
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	var err error
	w.home, err = filepath.EvalSymlinks(t.TempDir())
	w.check(err)
	w.ws, err = workspace.Open(workspace.Options{Dir: t.TempDir(), UserHome: w.home, Now: func() time.Time { return w.now }})
	w.check(err)
	return w
}

func (w *world) check(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) tick() time.Time {
	w.now = w.now.Add(time.Hour)
	return w.now
}

func (w *world) path(name string) string { return filepath.Join(w.home, name) }

// say stores a session in which the person states a rule, and returns the observation's id.
func (w *world) say(repository, branch, text string) string {
	session := w.tick().Format("s-0102-15")
	o := observe.Observation{
		ID: observe.NewID(session), Kind: observe.Constraint, SessionID: session, Agent: "copilot", Verified: true, TurnID: "t" + session,
		Time: w.now, Quote: text, Anchor: anchor.Anchor{Repository: repository, Branch: branch, Head: "3f2a9c1", Source: anchor.FromLog},
	}
	f, err := store.ObservationFile{SessionID: session, Repository: repository, Verified: true, Observations: []observe.Observation{o}}.Encode()
	w.check(err)
	w.check(w.ws.Update(w.Context(), func(tx *workspace.Tx) error { return tx.Put(f) }))
	return o.ID
}

// decide records a decision that knows of the rule's last one.
func (w *world) decide(id string, d rules.Decision) {
	r, err := w.publisher().Rules().Find(id)
	w.check(err)
	d.Observations, d.By, d.At = r.Members, "dev", w.tick()
	if len(r.History) > 0 {
		d.Replaces = []string{r.History[len(r.History)-1].ID}
	}
	w.check(w.ws.Update(w.Context(), func(tx *workspace.Tx) error { return tx.RecordAll([]rules.Decision{d}) }))
}

func approval(text, scope string, target rules.Target) rules.Decision {
	return rules.Decision{Action: rules.Approve, Text: text, Scope: scope, Target: target}
}

// approve makes an approved rule that was said in acme/api.
func (w *world) approve(text, scope string, target rules.Target) string {
	id := w.say("acme/api", "main", text)
	w.decide(id, approval(text, scope, target))
	return id
}

func (w *world) retire(id string) { w.decide(id, rules.Decision{Action: rules.Retire}) }

func (w *world) publisher() *publisher {
	snapshot, err := w.ws.Read()
	if w.check(err); len(snapshot.Problems) > 0 {
		w.Fatal(snapshot.Problems)
	}
	return &publisher{Snapshot: snapshot, ws: w.ws, getenv: noVariables}
}

func (w *world) target(kind Kind) Target {
	return map[Kind]Target{
		Context:      {Kind: kind, Path: w.path("ctx")},
		Skill:        {Kind: kind, Path: w.path("api"), Scope: "acme/api"},
		Memory:       {Kind: kind, Path: w.path("records")},
		Instructions: {Kind: kind, Path: w.path("AGENTS.md"), Scope: "acme/api"},
	}[kind]
}

func (w *world) plan(kind Kind) (*Plan, error) {
	return w.publisher().plan(w.Context(), w.target(kind))
}

func (w *world) publish(kind Kind) *Plan { return w.publishTo(w.target(kind)) }

func noVariables(string) string { return "" }

func writing(report func([]*Plan) error) Options {
	return Options{Write: true, Getenv: noVariables, Label: filepath.Base, Report: report}
}

// publishTo does what --write does, and requires that a second time would change nothing.
func (w *world) publishTo(target Target) (plan *Plan) {
	w.Helper()
	w.tick()
	w.check(Run(w.Context(), w.ws, writing(func(plans []*Plan) error { plan = plans[0]; return nil }), target))
	again, err := w.publisher().plan(w.Context(), target)
	w.check(err)
	if _, isNew, _ := w.publisher().publication(again); isNew || len(again.Commands) > 0 {
		w.Fatalf("publishing twice makes %d changes and the commands %q", len(again.Changes), again.Commands)
	}
	return plan
}

func (w *world) write(name, text string) {
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	w.check(os.WriteFile(w.path(name), []byte(text), 0o600))
}

func (w *world) read(name string) string { return w.files()[name] }

func (w *world) link(name, target string) {
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	if err := os.Symlink(target, w.path(name)); err != nil {
		w.Skip("this system makes no links: ", err)
	}
}

// files maps the name of each regular file in the home folder to its content.
func (w *world) files() map[string]string {
	files := map[string]string{}
	w.check(fs.WalkDir(os.DirFS(w.home), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(w.path(name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (w *world) wantFiles(want map[string]string) {
	if w.Helper(); !maps.Equal(w.files(), want) {
		w.Errorf("the files are\n%q, want\n%q", w.files(), want)
	}
}

func (w *world) wantIn(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (w *world) wantRefusal(kind Kind, message string) {
	w.Helper()
	if _, err := w.plan(kind); err == nil || !strings.Contains(err.Error(), message) {
		w.Errorf("got %v, want a refusal with %q", err, message)
	}
}

func TestOnlyApprovedRulesArePublished(t *testing.T) {
	for _, status := range []rules.Status{rules.Pending, rules.Rejected, rules.Retired, rules.Superseded, rules.Expired, rules.Disputed} {
		w := newWorld(t)
		w.approve("Use pnpm.", "acme/api", rules.Instructions)
		w.approve("Keep answers short.", rules.Personal, rules.CodeWorkflow)
		p := w.publisher()
		for i := range p.Rules() {
			p.Rules()[i].Status = status
		}
		file, errFile := p.instructions(w.path("AGENTS.md"), "acme/api")
		repo, errRepo := p.context(w.path("ctx"), "")
		records, errRecords := p.memory(w.path("records"))
		w.check(errors.Join(errFile, errRepo, errRecords))
		for _, plan := range []*Plan{file, repo, records} {
			if len(plan.Changes)+len(plan.Commands) > 0 || (len(plan.Skipped) > 0) != (status == rules.Disputed) {
				t.Errorf("a %s rule gives %+v", status, plan)
			}
		}
	}
}

func TestACredentialCostsOnlyItsRule(t *testing.T) {
	w := newWorld(t)
	w.approve("Use pnpm.", "acme/api", rules.Instructions)
	id := w.approve("Log in with "+secrettest.Token()+" always.", "acme/api", rules.Instructions)
	for _, kind := range []Kind{Instructions, Memory} {
		if plan := w.publish(kind); len(plan.Rules) != 1 || len(plan.Skipped) != 1 || plan.Skipped[0].ID != id {
			t.Errorf("%s: rules %v, skipped %v", kind, plan.Rules, plan.Skipped)
		}
	}
	for name, text := range w.files() {
		if strings.Contains(text, "Log in") {
			t.Errorf("%s holds the rule", name)
		}
	}
}

func TestFilesKeepTheirLinksAndMode(t *testing.T) {
	w := newWorld(t)
	id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
	w.link("AGENTS.md", filepath.Join("docs", "second"))
	w.link("docs/second", filepath.Join("..", "new", "RULES.md"))
	w.publish(Instructions)
	w.check(os.Chmod(w.path("new/RULES.md"), 0o640))
	w.decide(id, approval("Use pnpm only.", "acme/api", rules.Instructions))
	w.publish(Instructions)
	w.wantIn(w.read("new/RULES.md"), "- Use pnpm only.\n")
	if info, _ := os.Stat(w.path("AGENTS.md")); info.Mode() != 0o640 && runtime.GOOS != "windows" {
		t.Errorf("the mode became %v", info.Mode())
	}
	w.retire(id)
	w.publish(Instructions)
	w.wantFiles(nil)
	_, err := os.Readlink(w.path("AGENTS.md"))
	w.check(err)
}

func TestUnusableFilesAreRefused(t *testing.T) {
	for message, prepare := range map[string]func(*world){
		"not a regular file": func(w *world) { w.write("AGENTS.md/x", "") },
		"too many links":     func(w *world) { w.link("AGENTS.md", "gone/../AGENTS.md") },
		"neither UTF-8":      func(w *world) { w.write("AGENTS.md", "#\x00 \x00A\x00") },
		"whole UTF-16":       func(w *world) { w.write("AGENTS.md", "\xff\xfe#\x00\x00\xd8") },
		"limit of 16 MiB":    func(w *world) { w.write("AGENTS.md", strings.Repeat("a", maxFileSize+1)) },
	} {
		t.Run(message, func(t *testing.T) {
			w := newWorld(t)
			prepare(w)
			w.wantRefusal(Instructions, message)
		})
	}
}

func TestApplyChangesAllOrNothing(t *testing.T) {
	for message, interfere := range map[string]func(*world){
		"changed while": func(w *world) { w.write("ctx/context.json", `{"mine": 1}`) },
		"read-only":     func(w *world) { w.check(os.Chmod(w.path("ctx/context.json"), 0o400)) },
	} {
		w := newWorld(t)
		w.approve("Keep answers short.", rules.Personal, rules.CodeWorkflow)
		w.write("ctx/context.json", "{}")
		plan, err := w.plan(Context)
		w.check(err)
		interfere(w)
		before := w.files()
		if err := plan.apply(); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
		w.wantFiles(before)
	}
}

func TestTemporaryFilesStayOutOfTheWorkTree(t *testing.T) {
	w := newWorld(t)
	w.approve("Use pnpm.", "acme/api", rules.Instructions)
	w.write(".git/HEAD", "")
	plan, err := w.plan(Instructions)
	w.check(err)
	// A run is killed after staging, and an older release left a file too.
	temp, err := plan.Changes[0].stage(plan.folderMode())
	if w.check(err); filepath.Dir(temp) != w.path(".git") {
		t.Errorf("staged as %s", temp)
	}
	w.write(tempPrefix+"OLD", "")
	w.publish(Instructions)
	w.wantFiles(map[string]string{".git/HEAD": "", "AGENTS.md": w.read("AGENTS.md")})
}
