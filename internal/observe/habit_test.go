package observe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
)

func commandSession(lines ...string) Session {
	s := Session{ID: "s", Verified: true}
	for i, line := range lines {
		s.Commands = append(s.Commands, Command{ID: fmt.Sprint("c", i), Text: line, Anchor: anchor.Anchor{Repository: "acme/api"}})
	}
	return s
}

func stepsOfLine(line string) string {
	var steps []string
	for _, call := range new(commandReader).calls(line, 0) {
		steps = append(steps, string(call.step))
	}
	return strings.Join(steps, ", ")
}

func TestStepTools(t *testing.T) {
	for _, tool := range stepTools {
		for _, line := range tool.examples {
			if got := stepsOfLine(line); got != string(tool.step) {
				t.Errorf("%s: got %q, want %q", line, got, tool.step)
			}
		}
		if p := tool.step.Phrases(); strings.Contains(p.Do, "`") {
			t.Errorf("%s has no phrases of its own", tool.step)
		}
	}
}

func TestCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"cd app && (make fmt lint; go test ./...) | tee log":  "format, lint, full-suite",
		"for p in a b; do go vet ./$p; done":                  "lint",
		"env -u X CI=1 time sh -c 'npx eslint . && tsc'":      "lint, type-check",
		"pnpm vitest run src/cart.test.ts":                    "targeted-test",
		"npm ci && make ci && npm run storybook":              "script make ci, script npm run storybook",
		"python scripts/sync_schema.py --all":                 "script ./scripts/sync_schema.py",
		"go test ./...\nif then":                              "full-suite",
		"make 'a`b' \"$TARGET\"":                              "",
		"ls; git status; git diff; git log; git add .":        "",
		"grep -rn 'go test' . # make lint":                    "",
		"cat > ci.sh <<EOF\ngo test ./...\nEOF":               "",
		"check() { go vet ./...; }":                           "",
		"npm install; pnpm why x; npm run dev; make clean":    "",
		"git checkout main; git rebase --continue":            "",
		"cd db && FAST=1 squawk check --all | head":           "script squawk check",
		"squawk status; go env; /tmp/x/probe; python -c pass": "",
		"pytest --version":                                    "",
	} {
		if got := stepsOfLine(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestHabitOrders(t *testing.T) {
	for commands, want := range map[string]string{
		"ls; grep x y; git status":                      "",
		"go test ./...; go test ./...":                  "",
		"git add .; git commit; git push; gh pr create": "",
		"go test ./a; ls; go test ./...; go test ./b":   "targeted-test<full-suite",
		"eslint .; git commit; git push":                "lint<commit",
		"git commit; eslint .":                          "commit<lint",
		"git commit; eslint .; git commit":              "",
		"git pull; eslint .; git push":                  "lint<push pull<push",
	} {
		var got []string
		for _, o := range habits(commandSession(strings.Split(commands, "; ")...)) {
			got = append(got, string(o.First+"<"+o.Then))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", commands, got, want)
		}
	}
}

func TestHabitObservation(t *testing.T) {
	s := commandSession("npm run lint 2>&1 | tail", `git commit -m "a private message"`)
	o := habits(s)[0]
	if o.Quote != "npm run lint → git commit" || o.TurnID != "c0" || o.Anchor.Repository != "acme/api" {
		t.Errorf("got %+v", o)
	}
	fork := commandSession(s.Commands[0].Text, s.Commands[1].Text, "go build", "git commit")
	if fork.ID = "fork"; habits(fork)[0].ID != o.ID {
		t.Error("a longer copy of the session changed the id")
	}
	if s.Commands[1].Anchor.Repository = "acme/web"; len(habits(s)) != 0 {
		t.Error("steps in two repositories were ordered")
	}
}

func TestDocsOnly(t *testing.T) {
	for files, want := range map[string]bool{
		"": false, "README.md docs/a.png": true, `C:\app\docs\notes.txt`: true, "README.md main.go": false, "requirements.txt": false, "docs/conf.py": false,
	} {
		s := commandSession("vale .", "git commit")
		if s.Edited = strings.Fields(files); habits(s)[0].DocsOnly != want {
			t.Errorf("%q: want %v", files, want)
		}
	}
}

func TestDeepCommandsAreSurvived(t *testing.T) {
	for _, opener := range []string{"(", "$(", "$((", "{ ", "${x:-", "`", "if ", "a|", "[[ ( ", "sh -c ", "time "} {
		if got := stepsOfLine("go vet\n" + strings.Repeat(opener, 1<<20)); got != "lint" {
			t.Errorf("%q: got %q", opener, got)
		}
	}
}

func TestAnyCommandsGiveFewShortHabits(t *testing.T) {
	words := strings.Fields(`go test make npm run pnpm git commit push sh -c -m docker exec uv python node --test -- -C ./a.sh lint a b "" ' $x && ; | é`)
	line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6), func(w []string) string { return strings.Join(w, " ") })
	rapid.Check(t, func(t *rapid.T) {
		found := habits(commandSession(rapid.SliceOfN(line, 20, 60).Draw(t, "lines")...))
		long := func(o Observation) bool { return len(o.Quote) > 2*maxCallBytes+len(" → ") }
		if len(found) > maxHabits || slices.ContainsFunc(found, long) {
			t.Fatalf("got %+v", found)
		}
	})
}

// A third of the commands are steps, and no two are alike.
func BenchmarkHabits30kCommands(b *testing.B) {
	frames := []string{"grep -rn name%d internal | head -20", "git diff HEAD~%d --stat", "go test ./pkg/p%d -count=1 2>&1 | tail -30"}
	lines := make([]string, 30_000)
	for i := range lines {
		lines[i] = fmt.Sprintf(frames[i%len(frames)], i)
	}
	s := commandSession(lines...)
	for b.Loop() {
		habits(s)
	}
}
