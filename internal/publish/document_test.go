package publish

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/rules"
)

// usersFile draws a file's bytes as people save them, or nil for no file.
func usersFile(t *rapid.T) []byte {
	if rapid.IntRange(0, 5).Draw(t, "absent") == 0 {
		return nil
	}
	text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"# Notes", "é😀", " ", "\n", "\n", "\r\n", "\r", "<!-- mine -->",
		"\n```\n<!-- sluice:begin personal -->\n```\n", "\n- ```sh\n  make\n  ```\n",
	}), 0, 8).Draw(t, "text"), "")
	switch rapid.IntRange(0, 5).Draw(t, "encoding") {
	case 0:
		text = "\xef\xbb\xbf" + text
	case 1:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("\ufeff" + text)
	case 2:
		text, _ = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String("\ufeff" + text)
	case 3:
		text = "caf\xe9 " + text
	}
	return append([]byte{}, text...)
}

// republish returns a file's bytes once scope has the given rules. It works in
// memory, so that a property can try many files.
func republish(t *rapid.T, data []byte, scope string, texts []string) []byte {
	f := file{exists: data != nil, data: data, encoding: encoding.Nop}
	var chosen []approved
	for _, text := range texts {
		chosen = append(chosen, approved{Rule: rules.Rule{ID: "abc", Text: text}})
	}
	p, plan := &publisher{force: true}, &Plan{}
	err := f.decode()
	d, parseErr := parseDocument(f)
	if err = errors.Join(err, parseErr, p.put(plan, d, newBlock(scope, "Rules", chosen, bullet))); err != nil {
		t.Fatal(err)
	}
	switch {
	case len(plan.Changes) == 0:
		return data
	case plan.Changes[0].Action == Delete:
		return nil
	}
	return append([]byte{}, plan.Changes[0].after.data...)
}

func TestAFileEndsAsItBegan(t *testing.T) {
	scopes := []string{rules.Personal, "acme/api", "local/my --> app"}
	rapid.Check(t, func(t *rapid.T) {
		began := usersFile(t)
		data := began
		for range rapid.IntRange(1, 8).Draw(t, "publishes") {
			scope, texts := rapid.SampledFrom(scopes).Draw(t, "scope"), rapid.SliceOfN(hostileText(), 0, 2).Draw(t, "rules")
			data = republish(t, data, scope, texts)
			if again := republish(t, data, scope, texts); !bytes.Equal(again, data) || !bytes.HasPrefix(data, began) {
				t.Fatalf("%q became %q, then %q", began, data, again)
			}
		}
		for _, scope := range rapid.Permutation(scopes).Draw(t, "retirements") {
			data = republish(t, data, scope, nil)
		}
		if !bytes.Equal(data, began) || (data == nil) != (began == nil) {
			t.Fatalf("%q ended as %q", began, data)
		}
	})
}

func TestChangesAroundABlock(t *testing.T) {
	replace := func(from, to string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, from, to) }
	}
	for _, c := range []struct {
		name    string
		change  func(string) string
		refusal string
		// left is the file once the rule is retired.
		left string
	}{
		{"git converts it", replace("\n", "\r\n"), "", "# Mine"},
		{"a formatter drops blank lines", replace("-->\n\n", "--> \n"), "", "# Mine"},
		{"a formatter respells it", strings.NewReplacer("- Use pnpm.", "*   Use\n    pnpm\\.", "## Rules for acme/api", "Rules for acme/api\n---").Replace, "", "# Mine"},
		{"it is indented", replace("\n", "\n    "), ":3: damaged markers: the marker is indented", ""},
		{"it is indented a little", replace("\n", "\n  "), ":3: damaged markers: the marker is indented", ""},
		{"a formatter indents its end", replace("<!-- sluice:end", "  <!-- sluice:end"), "", "# Mine"},
		{"it is indented by no-break spaces", replace("\n", "\n\u00a0"), ":9: damaged markers", ""},
		{"it is commented out", replace("\n", "\n# "), ":9: damaged markers", ""},
		{"it is a diff's added lines", replace("\n", "\n+"), ":9: damaged markers", ""},
		{"its markers are escaped", replace("<!--", `\<!--`), "the marker was escaped", ""},
		{"its markers become entities", replace("<!--", "&lt;!--"), "the marker was escaped", ""},
		{"it is indented by a tab", replace("\n", "\n\t"), "the marker is indented", ""},
		{"its lines end with CR", replace("\n", "\r"), "CR alone", ""},
		{"it is quoted", replace("\n", "\n> "), "the marker is indented, quoted", ""},
		{"it is one side of a conflict", func(s string) string { return "<<<<<<< HEAD\n" + s + "=======\n>>>>>>> b\n" }, "merge conflict", ""},
		{"it holds a conflict", replace("- Use pnpm.\n", "<<<<<<< HEAD\n- Use pnpm.\n=======\n>>>>>>> b\n"), ":7: the block is part of a merge", ""},
		{"a conflict follows it", func(s string) string { return s + "<<<<<<< a\n>>>>>>> b\n" }, "", "# Mine\n<<<<<<< a\n>>>>>>> b\n"},
		{"a comment is added", replace("pnpm.", "pnpm. <!-- why? -->"), "edited by hand", ""},
		{"a word becomes a link", replace("pnpm.", "[pnpm](x)."), "edited by hand", ""},
		{"the heading is reworded", replace("Rules for", "Laws for"), "edited by hand", ""},
		{"the rule is deleted", replace("- Use pnpm.", ""), "edited by hand", ""},
		{"lines follow it", func(s string) string { return s + "more\n" }, "", "# Mine\nmore\n"},
		{"lines precede it", replace("# Mine", "# Mine\n\nmore"), "", "# Mine\n\nmore"},
		{"a rule is reworded", replace("pnpm", "yarn"), "AGENTS.md:3: the block for acme/api was edited by hand", ""},
		{"a line is added", replace("pnpm.\n", "pnpm.\n```\n"), "edited by hand", ""},
		{"the ids are lost", replace("rules=", "x="), "edited by hand", ""},
		{"the end is lost", replace("sluice:end", ""), ":3: damaged markers: the block has no sluice:end", ""},
		{"the start is lost", replace("sluice:begin", ""), ":9: damaged markers: the block has no sluice:begin", ""},
		{"text follows a marker", replace("newline -->", "newline --> mine"), ":9: damaged markers", ""},
		{"it is pasted twice", func(s string) string { return s + s }, "a second block", ""},
		{"an open fence hides it", replace("# Mine", "~~~"), ":1: this code fence is never closed", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
			w.write("AGENTS.md", "# Mine")
			w.publish(Instructions)
			w.write("AGENTS.md", c.change(w.read("AGENTS.md")))
			if c.refusal != "" {
				w.wantRefusal(Instructions, c.refusal)
				return
			}
			if plan := w.publish(Instructions); len(plan.Changes) > 0 {
				t.Errorf("the file was rewritten as %q", plan.Changes[0].after.text)
			}
			w.retire(id)
			w.publish(Instructions)
			w.wantFiles(map[string]string{"AGENTS.md": c.left})
		})
	}
}

func TestFences(t *testing.T) {
	for text, open := range map[string]bool{
		"```\na\n":                    true,
		"````\n```\n":                 true,
		"```\n~~~\n":                  true,
		"```\n``` a\n":                true,
		"```\n    ```\n":              true,
		"```go\r\na\r\n```  \r\n":     false,
		"```a``` is code\n":           false,
		"    ```\n":                   false,
		"10. ```\n    a\n    ```\n":   false,
		"- ```\n  never closed\n":     false,
		"- ```\n  a\nprose\n~~~\nb\n": true,
	} {
		d, err := parseDocument(file{exists: true, text: text})
		if _, addErr := d.with(block{scope: "a/b"}); err != nil || (addErr != nil) != open {
			t.Errorf("%q: got %v and %v, want open to be %v", text, err, addErr, open)
		}
	}
}

func TestAnEditThatWasThenApprovedIsNoLoss(t *testing.T) {
	w := newWorld(t)
	id := w.approve("Use pnpm.", "acme/api", rules.Instructions)
	w.publish(Instructions)
	w.write("AGENTS.md", strings.Replace(w.read("AGENTS.md"), "pnpm", "yarn", 1))
	w.decide(id, approval("Use yarn.", "acme/api", rules.Instructions))
	w.publish(Instructions)
	w.wantIn(w.read("AGENTS.md"), "- Use yarn.\n")
}

func TestImportsInAWrittenBlockAreMended(t *testing.T) {
	const text = "*Never* commit @.env or `a`@b to https://example.com"
	for _, format := range map[string]*strings.Replacer{
		"as written": strings.NewReplacer(),
		"formatted":  strings.NewReplacer("*", "_", "https://example.com", "<https://example.com>"),
	} {
		w := newWorld(t)
		id := w.approve(text, "acme/api", rules.Instructions)
		old := block{scope: "acme/api", ids: []string{id}, body: "## Rules for acme/api\n\n- " + strings.ReplaceAll(text, "@", `\@`)}
		old.sum = old.checksum()
		w.write("AGENTS.md", format.Replace(old.render("\n")))
		w.publish(Instructions)
		w.wantIn(w.read("AGENTS.md"), "commit `@.env` or `a`&#64;b")
		w.write("AGENTS.md", strings.ReplaceAll(w.read("AGENTS.md"), "&#64;", "@"))
		w.publish(Instructions)
		w.wantIn(w.read("AGENTS.md"), "`a`&#64;b")
	}
}
