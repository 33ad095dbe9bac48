package meaning

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/english"
)

func Example() {
	r := NewReader()
	rule := r.Read("use pnpm, not npm")
	for _, text := range []string{"we're on pnpm here, stop running npm", "we use yarn", "use ruff, not flake8"} {
		relation, _ := Compare(rule, r.Read(text))
		fmt.Println(relation)
	}
	// Output:
	// same
	// opposite
	// different
}

func pairs(t *testing.T) [][]string {
	t.Helper()
	data, err := os.ReadFile("testdata/pairs.txt")
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, " | "))
		}
	}
	return rows
}

func relationOf(a, b string) Relation {
	r := NewReader()
	relation, _ := Compare(r.Read(a), r.Read(b))
	return relation
}

func TestPairs(t *testing.T) {
	for _, row := range pairs(t) {
		want, missed := strings.CutPrefix(row[0], "?")
		got := relationOf(row[1], row[2])
		if (got.String() == want) == missed || missed && got == Same {
			t.Errorf("%s | %s | %s: got %v", row[0], row[1], row[2], got)
		}
	}
}

func TestForms(t *testing.T) {
	for _, test := range []struct {
		name, a, b string
		want       Relation
	}{
		{"lost letter", "validate the environment on boot", "validate the envirnment on boot", Same},
		{"swapped letters", "document every migration", "document every migartion", Same},
		{"typo in grammar", "use vite instead of webpack", "use webpack insted of vite", Opposite},
		{"short neighbours", "use pip", "use a pipe", Different},
		{"curly apostrophe", "don’t vendor modules", "vendor modules", Opposite},
		{"double negative", "don't forget to sign tags", "always sign tags", Same},
		{"interjection", "no, sign your tags", "always sign tags", Same},
		{"negated list", "no banners, badges or slogans", "add badges, banners and slogans", Different},
		{"quoted negator", `log "not found" for missing keys`, `never log "not found" for missing keys`, Opposite},
		{"order", "seed the database before migrating", "seed the database after migrating", Opposite},
		{"order reversed", "lint before testing", "test before linting", Opposite},
		{"gate", "never release without a changelog", "write a changelog before releasing", Same},
		{"leading setting", "in tests, use sqlite", "in production, use postgres", Different},
		{"no lead after a verb", "put it in vault, not the wiki", "put it in the wiki, not vault", Opposite},
		{"settings crossed", "tabs in makefiles, spaces in yaml", "spaces in makefiles, tabs in yaml", Opposite},
		{"shared ban, other choice", "don't use foolib, use barlib", "don't use foolib, use bazlib", Different},
		{"replacement", "replace moment with dayjs", "replace dayjs with moment", Opposite},
		{"one word of a long sentence", "sign every nightly artifact checksum with the amber key", "sign every nightly artifact checksum with the violet key", Different},
		{"slight opposites", "put new imports at the start", "put new imports at the end", Opposite},
		{"optional", "a changelog is required", "a changelog is optional", Opposite},
		{"bounds", "names have at most 8 chars", "names have at least 8 chars", Opposite},
		{"use, and what to do with it", "use golden fixtures", "split the golden fixtures into folders", Different},
		{"a shared verb", "never remove it", "don't remove those lines", Different},
		{"nothing said", "never do that", "don't do it", Different},
		{"a short flag", "commit with `-s`", "commit", Different},
		{"a shortened never", "use pnpm for scripts", "nvr use pnpm for scripts", Opposite},
		{"a ban with a bad word", "add banner comments", "dont add useless banner comments", Opposite},
		{"a verb that is also a noun", "send emails from staging", "block emails from staging", Different},
		{"not English", "常にテストを実行する", "常にテストを実行する", Same},
	} {
		if got := relationOf(test.a, test.b); got != test.want {
			t.Errorf("%s: %q and %q are %v, want %v", test.name, test.a, test.b, got, test.want)
		}
	}
}

func TestRetraction(t *testing.T) {
	for _, test := range []struct {
		rule, retraction string
		want             Relation
	}{
		{"always squash feature branches", "forget what I said about squashing", Opposite},
		{"never squash", "forget what I said about never squashing", Opposite},
		{"never squash", "the squash rule no longer applies", Opposite},
		{"we use yarn", "we no longer use yarn", Opposite},
		{"never push to main", "you can push to main again", Opposite},
		{"indent with spaces", "forget what I said about tabs", Different},
		{"sign your tags", "scrap the rule about squashing", Different},
	} {
		r := NewReader()
		if got, _ := Compare(r.Read(test.rule), r.ReadRetraction(test.retraction)); got != test.want {
			t.Errorf("%q, then %q: got %v, want %v", test.rule, test.retraction, got, test.want)
		}
	}
}

// Two spellings can share a stem, which would silently give one the other's meaning.
func TestLexiconHasNoCollisions(t *testing.T) {
	r := NewReader()
	for meant, forms := range english.Table(phraseTable) {
		for form := range strings.SplitSeq(forms, ",") {
			var got []*word
			for _, token := range rewrite(nil, r.tokens(nil, form, false)) {
				got = append(got, token.word)
			}
			if !slices.Equal(got, r.words(meant)) {
				t.Errorf("%q is not read as %q", form, meant)
			}
		}
	}
	for _, list := range english.Table(rivalTable + qualityTable) {
		for name := range strings.FieldsSeq(list) {
			if read := rewrite(nil, r.tokens(nil, name, false)); len(read) != 1 || read[0].families == nil || read[0].role != content {
				t.Errorf("%q does not reach its family", name)
			}
		}
	}
}

func TestNegationIsNeverTheSame(t *testing.T) {
	r := NewReader()
	for _, row := range pairs(t) {
		for _, text := range row[1:] {
			if got, _ := Compare(r.Read(text), r.Read("never "+text)); got == Same && !strings.Contains(text, ",") {
				t.Errorf("%q is the same as its negation", text)
			}
		}
	}
}

func TestCompareIsSymmetric(t *testing.T) {
	var sentences []string
	for _, row := range pairs(t) {
		sentences = append(sentences, row[1:]...)
	}
	r := NewReader()
	text := rapid.OneOf(rapid.SampledFrom(sentences), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		shared := text.Draw(t, "shared")
		a, b := r.Read(shared+" "+text.Draw(t, "a")), r.Read(text.Draw(t, "b")+", "+shared)
		there, _ := Compare(a, b)
		if back, _ := Compare(b, a); back != there {
			t.Fatalf("%v one way and %v the other", there, back)
		}
	})
}

// slip draws word with one letter lost, doubled, changed or swapped with the next.
func slip(t *rapid.T, word string) string {
	i := rapid.IntRange(0, len(word)-2).Draw(t, "place")
	letter := rapid.StringMatching("[a-z]").Draw(t, "letter")
	return rapid.SampledFrom([]string{
		word[:i] + word[i+1:], word[:i] + letter + word[i:], word[:i] + letter + word[i+1:], word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:],
	}).Draw(t, "slip")
}

func TestNoSpellingOfANegationJoinsItsOpposite(t *testing.T) {
	orders := []string{
		"squash commits", "push to main", "use pnpm for scripts", "run the linter before committing", "edit generated files by hand",
		"add a changelog entry for every user-facing change in the billing service", "mock the clock in `worker` tests",
	}
	r := NewReader()
	rapid.Check(t, func(t *rapid.T) {
		negation := rapid.SampledFrom([]string{
			"never", "don't", "dont", "donot", "shouldn't", "mustn't", "cannot", "avoid",
			"do not", "do nto", "do-not", "don’t", "don´t", "don;t", "don`t", "don t", "dnt", "nvr", "*never*", "__never__", "must not",
		}).Draw(t, "negation")
		if isLetters(strings.ReplaceAll(negation, "'", "")) && len(negation) > 4 && rapid.Bool().Draw(t, "mistyped") {
			if negation = slip(t, negation); slices.Contains(strings.Fields("ever newer lever fever sever rever void ovoid avid cannon donor donut dolt"), negation) {
				t.Skip("the slip made another word")
			}
		}
		if rapid.Bool().Draw(t, "shouted") {
			negation = strings.ToUpper(negation)
		}
		order := rapid.SampledFrom(orders).Draw(t, "order")
		lead := rapid.SampledFrom([]string{"", "please ", "you ", "from now on, "}).Draw(t, "lead")
		if got, _ := Compare(r.Read("Always "+order), r.Read(lead+negation+" "+order)); got != Opposite {
			t.Fatalf("%q is %v to its opposite", lead+negation+" "+order, got)
		}
	})
}

func ExamplePairs() {
	for _, p := range Pairs([]string{"always sign tags", "use pnpm", "sign your tags", "we use yarn"}) {
		fmt.Println(p.A, p.B, p.Relation)
	}
	// Output:
	// 0 2 same
	// 1 3 opposite
}

func BenchmarkNewReader(b *testing.B) {
	for b.Loop() {
		NewReader()
	}
}
