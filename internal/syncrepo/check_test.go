package syncrepo

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

func utf16LE(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestCheckScansFilesAsPeopleSaveThem(t *testing.T) {
	secret := token("saved")
	start, end := secret[:10], secret[10:]
	arguments, _ := json.Marshal(map[string]string{"command": "ls\n" + secret})
	const day = "2026-07-13T11-02-45Z"
	for _, c := range []struct{ why, name, text, want string }{
		{"plain", "notes.md", "one\ntwo " + secret + "\n", "credential notes.md:2"},
		{"CRLF and a BOM", "notes.md", "\ufeffone\r\n" + secret + "\r\n", "credential notes.md:2"},
		{"UTF-16", "notes.md", utf16LE("one\r\ntwo\r\n" + secret), "credential notes.md:3"},
		{"UTF-16 with no BOM", "notes.md", utf16LE("one\n" + secret)[2:], "credential notes.md:2"},
		{"UTF-8 appended to UTF-16", "notes.md", utf16LE("one\n") + " " + secret + "\n", "credential notes.md:2"},
		{"other line ends do not count", "notes.md", "a\u2028b\rc\n" + secret, "credential notes.md:2"},
		{"split by colour", "notes.md", start + "\x1b[0m" + end, "credential notes.md:1"},
		{"inside a terminal's hyperlink", "notes.md", "\x1b]8;;https://example.com/?" + secret + "\alink", "credential notes.md:1"},
		{"in binary", "image.png", "\x89PNG\x00\xff " + secret + " \x00", "credential image.png:1"},
		{"after an escaped line end", day + "-a.yaml", capture("s", `"see\n`+secret+`"`), "credential " + day + "-….yaml:3"},
		{"split by an escaped colour", day + "-a.yaml", capture("s", `"`+start+`\e[0m`+end+`"`), "credential " + day + "-….yaml:3"},
		{"spelled as a code point", day + "-a.yaml", capture("s", `"\u0067`+secret[1:]+`"`), "credential " + day + "-….yaml:3"},
		{"in a folded string", day + "-a.yaml", capture("s", `"`+start+"\\\n  "+end+`"`), "credential " + day + "-….yaml:3"},
		{"in a tool's arguments", "any-name.yaml", capture("s", "hi") + "tools:\n  - arguments: " + strconv.Quote(strings.Replace(string(arguments), "g", `\u0067`, 1)), "credential ….yaml:7"},
		{"in a name", "old/" + secret + ".txt", "", "credential old/[redacted:github-token].txt:0"},
		{"in a capture's name", day + "-ghp-" + strings.ToLower(secret[4:30]) + ".yaml", capture("s", "masked"), "credential " + day + "-….yaml:0"},
		{"a log by its name", "logs/events.jsonl", "", "raw-log logs/events.jsonl:0"},
		{"a log by its content", "notes.txt", copilotLog, "raw-log notes.txt:0"},
		{"a log in UTF-16", "notes.txt", utf16LE(copilotLog), "raw-log notes.txt:0"},
		{"a compressed log", "rollout.jsonl.zst", "", "raw-log rollout.jsonl.zst:0"},
		{"an archive", "backup.tgz", "\x1f\x8b\x08", "unscannable backup.tgz:0"},
		{"a mistake in the settings", store.SettingsFile, "\nexlude: a/b\n", "damaged sluice.yaml:2"},

		{"a clean capture", day + "-ask-hf-transformers2-about-it.yaml", capture("5a1c0de0-0000-4000-8000-000000000002", `"C:\\new\\table"`), ""},
		{"a mask", "notes.md", "GITHUB_TOKEN=[redacted:github-pat]", ""},
		{"other JSON lines", "data.jsonl", `{"a":1}` + "\n", ""},
		{"a rule that matches its own text", store.SecretRulesFile, "[[rules]]\nid = 'acme'\nregex = '''acme_\\S+'''\n", ""},
		{"a credential among the rules", store.SecretRulesFile, "# " + secret + "\n", "credential gitleaks.toml:1"},
	} {
		t.Run(c.why, func(t *testing.T) {
			m := newFolder(t)
			m.write(c.name, c.text)
			encoded, _ := json.Marshal(m.check(slices.DeleteFunc([]string{c.want}, func(want string) bool { return want == "" })...))
			report := string(encoded)
			if strings.Contains(strings.ToLower(report), strings.ToLower(secret[4:12])) {
				t.Errorf("the report quotes the credential: %s", report)
			}
		})
	}
}

func TestDecodingsUndoAnyQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const word = "pässwörd😀"
		above := rapid.IntRange(0, 3).Draw(t, "lines above")
		text := rapid.String().Draw(t, "before") + "\n" + word + "\n" + rapid.String().Draw(t, "after")
		for range rapid.IntRange(1, maxEscapeDepth).Draw(t, "depth") {
			text = strconv.QuoteToASCII(text)
		}
		for _, r := range decodings(strings.Repeat("a\\n\u2028\r\n", above) + text) {
			if before, _, found := strings.Cut(r.text, word); found {
				if line := r.line(strings.Count(before, "\n") + 1); line != above+1 {
					t.Fatalf("line %d, want %d", line, above+1)
				}
				return
			}
		}
		t.Fatal("no decoding has the word")
	})
}

// rehash names a file after its new bytes, as only a forger or a faulty sluice would.
func (m machine) rehash(name string) string {
	renamed := fmt.Sprintf("%s-%.6x%s", name[:strings.LastIndexByte(name, '-')], sha256.Sum256([]byte(m.read(name))), path.Ext(name))
	m.must(os.Rename(m.Path(name), m.Path(renamed)))
	return renamed
}

func TestCheckScansStoreFilesByField(t *testing.T) {
	secret := token("field")
	m := newFolder(t)
	// This rule would match every id, head and hash.
	m.write(store.SecretRulesFile, "[[rules]]\nid = 'hex'\nregex = '^[0-9a-f-]{12,}$'\n")
	clean := m.mine("5a1c0de0-0000-4000-8000-00000000000a", "Use pnpm.")
	m.decide(rules.Approve, clean.observation)
	m.mine("pasted", "Why does my log say this?\n"+copilotLog)
	m.check()

	leaky := m.mine("leaky", "# Use this:\n<"+secret+">")
	decision := m.record(rules.Decision{Action: rules.Reject, Observations: []string{leaky.observation}, Reason: "it had " + secret})
	m.update(func(tx *workspace.Tx) error {
		return tx.Publish(store.Publication{Kind: "memory", Path: "~/" + secret, At: monday})
	})
	publication := m.snapshot().Names(store.PublicationsDir)[0]
	m.check(m.at(Credential, leaky.candidate, secret), m.at(Credential, decision, secret),
		m.at(Credential, leaky.observations, secret), m.at(Credential, publication, secret))
}

func TestCheckTrustsNoPartOfARehashedFile(t *testing.T) {
	secret, lastLine := token("rehashed"), "observer: "+strconv.Quote(observe.Version)+"\n"
	for _, edit := range [][2]string{
		{"agent: copilot\n", "agent: " + secret + "\nagent: copilot\n"}, {"agent: copilot\n", "agent: copilot\n" + secret + ": x\n"},
		{"## Provenance\n", "## Provenance\n" + secret + "\n"}, {"## Review Notes", "## Review Notes " + secret},
		{"| main |", "| " + secret + " |"}, {"source_hash: ", "source_hash: " + secret + " "},
		{"observations:\n", "later: " + secret + "\nobservations:\n"}, {"kind: preference", "kind: preference # " + secret},
		{lastLine, lastLine + "---\n" + secret + "\n"},
	} {
		m := newFolder(t)
		files := m.mine("s", "Use pnpm.")
		name := files.candidate
		if !strings.Contains(m.read(name), edit[0]) {
			name = files.observations
		}
		m.edit(name, edit[0], edit[1])
		m.check(m.at(Credential, m.rehash(name), secret))
	}
}

func TestCheckFindsDamage(t *testing.T) {
	m := newFolder(t)
	files := m.mine("s", "Use pnpm.")
	candidate, observations := m.read(files.candidate), m.read(files.observations)

	m.edit(files.candidate, "Use pnpm.", token("edit"))
	m.check("damaged "+files.candidate+":0", m.at(Credential, files.candidate, token("edit")))
	m.write(files.candidate, strings.Replace(candidate, "branch: main\n", "", 1))
	m.check("missing-anchor " + files.candidate + ":1")
	m.write(files.candidate, utf16LE(strings.ReplaceAll(candidate, "\n", "\r\n")))
	m.check()

	m.edit(files.observations, "    head: "+onMain.Head+"\n", "")
	m.check(m.at(MissingAnchor, files.observations, "- id:"))
	m.write(files.observations, strings.Replace(observations, "verified: true", "verified: [", 1))
	if p := m.check("damaged " + files.observations + ":5"); len(p) == 1 && p[0].Session != "s" {
		t.Errorf("the session is %q", p[0].Session)
	}

	m.write(files.observations, strings.Replace(observations, "-v1", "-v2", 1))
	if _, err := Check(t.Context(), m.workspace()); !errors.Is(err, store.ErrNewer) {
		t.Errorf("a newer file gave %v", err)
	}
}

func TestCheckFollowsTheLedger(t *testing.T) {
	m := newFolder(t)
	files := m.mine("s", "Use pnpm.")
	approval := m.decide(rules.Approve, files.observation)
	m.record(rules.Decision{
		Action: rules.Approve, Observations: []string{"added"}, Text: "Squash merges.", Scope: rules.Personal,
		Origin: &rules.Origin{SessionID: "s", TurnID: "t", Time: monday, Anchor: onMain},
	})
	retraction, err := store.ObservationFile{SessionID: "s", Repository: onMain.Repository, Replaces: []string{files.observations}}.Encode()
	m.must(err)
	m.write(retraction.Name, string(retraction.Data))
	m.check()

	rejection := m.decide(rules.Reject, files.observation)
	m.check(m.at(Disputed, max(approval, rejection), "action:"))

	m.must(errors.Join(os.Remove(m.Path(rejection)), os.Remove(m.Path(files.observations))))
	m.check(m.at(MissingEvidence, approval, files.observation))
}

func TestCheckSeesWhatGitWouldCommit(t *testing.T) {
	m := newMachine(t)
	m.mine("s", "Use pnpm.")
	m.write("logs/events.jsonl", copilotLog+token("ignored"))
	m.write(".sluice-tmp-1", token("ignored"))
	m.check()

	m.write("notes.md", token("staged"))
	m.git("add", "notes.md")
	m.check("credential notes.md:1")
	m.write("notes.md", "clean")
	if p := m.check("credential notes.md:1"); len(p) == 1 && !p[0].Staged {
		t.Error("the problem is not said to be staged")
	}

	m.git("add", "--force", "logs")
	m.commit("Track a log")
	m.git("checkout", "--detach")
	m.check("raw-log logs/events.jsonl:0")
	m.must(os.RemoveAll(m.Path("logs")))
	m.check()

	m.git("rm", "--quiet", ".gitattributes")
	m.commit("Let line ends change")
	windows := m.clone("--config=core.autocrlf=true")
	if !strings.Contains(windows.read("README.md"), "\r\n") {
		t.Fatal("the checkout has no CRLF")
	}
	windows.check()
}

func TestCheckOfASubfolder(t *testing.T) {
	outer := newMachine(t)
	outer.write("outside.md", token("outside"))
	inner := machine{t, store.Store{Dir: outer.Path("inner")}}
	inner.write("events.jsonl", copilotLog)
	inner.write("notes.md", token("inside"))
	outer.git("add", "--all")
	inner.check("credential notes.md:1")

	// A repository of dot files often ignores all else, which must not blind the check.
	outer.git("rm", "-r", "--cached", ".")
	outer.write(".gitignore", "*\n")
	inner.check("raw-log events.jsonl:0", "credential notes.md:1")
}

func TestCheckFailsWhatItCannotScan(t *testing.T) {
	m := newMachine(t)
	m.write("huge.txt", "")
	m.must(os.Truncate(m.Path("huge.txt"), maxScanSize+1))
	m.check("unscannable huge.txt:0")
	m.git("add", "huge.txt")
	m.must(os.Remove(m.Path("huge.txt")))
	m.check("unscannable huge.txt:0")

	m = newFolder(t)
	m.write("closed/notes.md", "")
	m.write("closed.md", "")
	m.must(errors.Join(os.Chmod(m.Path("closed"), 0), os.Chmod(m.Path("closed.md"), 0)))
	t.Cleanup(func() { _ = os.Chmod(m.Path("closed"), 0o700) })
	if _, err := os.ReadFile(m.Path("closed.md")); err != nil { // root reads anything
		m.check("unscannable closed:0", "unscannable closed.md:0")
	}
}

func BenchmarkCheck(b *testing.B) {
	m := newMachine(b)
	for i := range 1000 {
		m.mine("s"+strconv.Itoa(i), strings.Repeat("Keep the handlers thin, and run the tests before you push.\n", 30))
	}
	for b.Loop() {
		m.check()
	}
}
