package publish

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

func TestARecordsLife(t *testing.T) {
	w := newWorld(t)
	id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
	w.write("records/notes.md", "mine")
	live, used := "", map[string]bool{}
	// step publishes, and plays the commands as context-kit would.
	step := func(wantState string, wantLive bool) {
		t.Helper()
		plan, was, state := w.publish(Memory), live, ""
		for _, args := range plan.Commands {
			switch name := strings.TrimSuffix(args[1][strings.LastIndex(args[1], "sluice-"):], ".md"); {
			case args[0] == "record-state" && name == was:
				state = args[3] + ": " + args[5]
				live = strings.TrimPrefix(live, was)
			case args[0] == "capture" && (name == live || !used[name]):
				live, used[name] = name, true
			default:
				t.Fatalf("context-kit would refuse or ignore %q", args)
			}
		}
		if !strings.HasPrefix(state, wantState) || (state == "") != (wantState == "") || (live != "") != wantLive {
			t.Fatalf("the state is %q, and the live record %q", state, live)
		}
		if files := w.files(); len(files) != 1+len(plan.Rules) || files["records/notes.md"] != "mine" {
			t.Fatalf("the files are %q", files)
		}
	}
	step("", true)
	w.say("acme/api", "later", "Use pnpm.")
	step("", true)
	w.check(os.Remove(w.path("records/" + live + ".md")))
	step("", true)
	w.decide(id, approval("Use pnpm only.", "acme/api", rules.Instructions))
	step("superseded: replaced by sluice-", true)
	w.retire(id)
	step("revoked: retired", false)
	history := w.publisher().Decisions
	w.check(os.Remove(w.ws.Store.Path(store.DecisionFile(history[len(history)-1]))))
	step("", true)
	w.retire(id)
	step("revoked: retired", false)
	w.decide(id, rules.Decision{Action: rules.Undo})
	step("", true)
	passing := approval("Use pnpm.", "acme/api", rules.Instructions)
	passing.Expires = "2026-03-20"
	w.decide(id, passing)
	step("superseded", true)
	w.now = w.now.AddDate(0, 1, 0)
	w.check(os.Remove(w.path("records/" + live + ".md")))
	step("revoked: expired", false)
}

func TestARecordsSourceIsTheApproval(t *testing.T) {
	w := newWorld(t)
	w.approve("Use pnpm.", "acme/api", rules.Instructions)
	text := w.read("records/" + w.publish(Memory).held[0].File)
	source, err := os.ReadFile(lineAfter(text, "\nsource: "))
	w.check(err)
	w.wantIn(string(source), "action: approve")
	w.wantIn(text, fmt.Sprintf("\nsource_hash: %x\n", sha256.Sum256(source)), "\nrepository: acme/api\nbranch: main\nhead: 3f2a9c1\n")
}

func TestRulesThatARecordCannotHold(t *testing.T) {
	for _, c := range []struct{ repository, branch, scope, text, reason string }{
		{"acme/api", "main", rules.Personal, "Use pnpm.", "personal"},
		{"acme/team/api", "main", "acme/team/api", "Use pnpm.", "plain owner/name"},
		{"local/my app", "main", "local/my app", "Use pnpm.", "plain owner/name"},
		{"acme/api", "main", "acme/web", "Use pnpm.", "no stored session said it there"},
		{"acme/api", "fix/[redacted:x]", "acme/api", "Use pnpm.", "branch"},
		{"acme/api", "main", "acme/api", strings.Repeat("é", 601), "601 characters"},
	} {
		w := newWorld(t)
		w.decide(w.say(c.repository, c.branch, c.text), approval(c.text, c.scope, rules.Instructions))
		if plan := w.publish(Memory); len(plan.Changes) > 0 || len(plan.Skipped) != 1 || !strings.Contains(plan.Skipped[0].Reason, c.reason) {
			t.Errorf("%s: skipped %v", c.reason, plan.Skipped)
		}
	}
}

func TestRecordsThatSluiceDidNotWriteStay(t *testing.T) {
	w := newWorld(t)
	id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
	name := "records/" + w.publish(Memory).held[0].File
	text := w.read(name)

	other := newWorld(t)
	other.write(name, text)
	if plan := other.publish(Memory); len(plan.Changes) > 0 || len(plan.Warnings) != 1 {
		t.Errorf("another store plans %+v", plan)
	}
	w.write(name, strings.ReplaceAll(text, "\n", "\r\n"))
	if plan := w.publish(Memory); len(plan.Changes) > 0 {
		t.Error("a record that git converted is replaced")
	}
	w.write(name, text+"mine\n")
	w.retire(id)
	w.wantRefusal(Memory, "did not write")
}

func TestCommandsComeAgainUntilTheyArePrinted(t *testing.T) {
	w := newWorld(t)
	id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
	for _, command := range []string{"capture", "record-state"} {
		w.tick()
		if err := Run(w.Context(), w.ws, writing(func([]*Plan) error { return os.ErrClosed }), w.target(Memory)); !errors.Is(err, os.ErrClosed) {
			t.Fatal(err)
		}
		if plan := w.publish(Memory); len(plan.Changes) > 0 || len(plan.Commands) != 1 || plan.Commands[0][0] != command {
			t.Errorf("want %s, got %q", command, plan.Commands)
		}
		w.retire(id)
	}
}
