package publish

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSafeLine(t *testing.T) {
	for _, c := range []struct{ why, text, want string }{
		{"plain text is untouched", "Use pnpm (never npm), **always**: a < b && c_d.", "Use pnpm (never npm), **always**: a < b && c_d."},
		{"code spans are untouched", "Run `npm i <dir> C:\\x\\`, or `` a`b ``.", "Run `npm i <dir> C:\\x\\`, or `` a`b ``."},
		{"an address is no import", "Mail dev@example.com", "Mail dev@example.com"},
		{"a Windows path reads as typed", `Use C:\tools`, `Use C:\tools`},
		{"emphasis may open a line", "**Never** push", "**Never** push"},
		{"one line", "a\n\n## b\r\nc\u2028d\x1b[31m\u202e", "a ## b c d"},
		{"an import", "@~/.ssh/config, *@x* and @y", "`@~/.ssh/config`, *`@x`* and `@y`"},
		{"an import after any script", `é@a, 日@b (@c) "@d".`, "é`@a`, 日`@b` (`@c`) \"`@d`\"."},
		{"an import in a code span", "`npm i @a/b -D`, `` @c ``", "`npm i` `@a/b -D`, `@c`"},
		{"an import beside a tick", "`a`@b @c`d`", "`a`&#64;b &#64;c`d`"},
		{"an import after a stray tick", "a ` @b", "a &#96; `@b`"},
		{"an import after an address", "a@b.c@d", "a@b.c`@d`"},
		{"emphasis cannot close inside double ticks", "*a``@b*@c``", "*a`@b*@c`"},
		{"an import after a span with a tick", "``a`b`` @c", "&#96;&#96;a&#96;b&#96;&#96; `@c`"},
		{"an import after a URL with a tick", "www.a.b/`c d` @e", "www.a.b/&#96;c d&#96; `@e`"},
		{"a lone @", "meet @ noon", "meet @ noon"},
		{"a backslash cannot cancel an escape", `\@x \<b>`, "\\\\`@x` \\\\\\<b>"},
		{"a marker", "<!-- sluice:end -->", "&lt;!-- sluice:end --&gt;"},
		{"a marker in a code span", "`<!-- sluice:end -->`", "\\`&lt;!-- sluice:end --&gt;\\`"},
		{"HTML", "<script>x</script>", `\<script>x\</script>`},
		{"an image", "See ![a](https://example.com/a)", `See ![a]\(https://example.com/a)`},
		{"a heading", "# Title", `\# Title`},
		{"a quotation", "> said", `\> said`},
		{"a list", "1. first", `1\. first`},
		{"a number is no list", "1.5 is the version", "1.5 is the version"},
		{"a rule", "***", `\***`},
		{"a link's definition", "[a]: b", `\[a]: b`},
		{"a fence", "```sh", "\\`\\`\\`sh"},
		{"a tick that closes nothing", "` <b> ``", "\\` \\<b> \\`\\`"},
		{"context-kit's word for empty", "- None.", `\- None.`},
	} {
		if got := SafeLine(c.text); got != c.want {
			t.Errorf("%s: SafeLine(%q) = %q, want %q", c.why, c.text, got, c.want)
		}
	}
}

func hostileText() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"`", "``", "```", "~~~", `\`, " ", "\n", "\r", "\u2028", "\x1b[0m", "a", "é", "@", "#", "<", "!", "--", ">", "](", "*", "1.",
		"<!-- sluice:end -->", "\n<!-- sluice:begin x -->\n",
	})
	return rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(piece, 1, 12).Draw(t, "pieces"), "") })
}

// prose returns what a Markdown reader takes as neither an escape nor code.
func prose(line string) string {
	var out strings.Builder
	for line != "" {
		switch span := codeSpan(line, backticks(line)); {
		case line[0] == '\\' && len(line) > 1 && strings.ContainsAny(line[1:2], "\\`@<(#>*-~.["):
			out.WriteByte('_')
			line = line[2:]
		case line[0] == '`' && span != "":
			out.WriteByte('_')
			line = line[len(span):]
		default:
			out.WriteByte(line[0])
			line = line[1:]
		}
	}
	return out.String()
}

func TestSafeLineHasNoStructure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := SafeLine(hostileText().Draw(t, "text"))
		for _, bad := range []string{"\n", "\r", "\u2028", "\x1b", "<!--", "-->", " @"} {
			if strings.Contains(" "+strings.ReplaceAll(line+" ", "@ ", "_"), bad) {
				t.Fatalf("%q holds %q", line, bad)
			}
		}
		for _, bad := range []string{"^#", "^>", "^~", "^--", "^1. ", "^@", " @", "_@", "*@", "é@", "<a", "](", "`"} {
			if strings.Contains("^"+strings.ReplaceAll(prose(line)+" ", "@ ", "_"), bad) {
				t.Fatalf("%q has a live %q", line, bad)
			}
		}
	})
}
