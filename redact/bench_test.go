package redact

import (
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"
)

// prose returns turns of about a kilobyte, in which one word in thirty is a rule's keyword.
func prose(turns int) []string {
	vocabulary := strings.Fields(strings.Repeat("the a to of in and is it that this we with for on when then handler request "+
		"retry test build file branch config cache error client server query index passes fails returns update ", 5) +
		"key token api auth access password `internal/store` `user_id` →")
	rng := seeded(1)
	fields := make([]string, turns)
	for i := range fields {
		sentence := make([]string, 200)
		for j := range sentence {
			sentence[j] = vocabulary[rng.IntN(len(vocabulary))]
		}
		fields[i] = strings.Join(sentence, " ") + "."
	}
	return fields
}

func BenchmarkRedact(b *testing.B) {
	const size = 1 << 20
	repeated := func(s string) []string { return []string{strings.Repeat(s, size/len(s))} }
	secrets := prose(1000)
	for i := range secrets {
		key, _ := expand(seeded(uint64(i)), " ghp_<alnum:36>")
		secrets[i] += key
	}
	for _, c := range []struct {
		name   string
		fields []string
	}{
		{"prose", prose(1000)},
		{"a secret in each turn", secrets},
		{"base64", []string{generate(seeded(1), "b64", size)}},
		{"minified JSON", repeated(fill(`{"key":"item-17","id":"<hex:32>","url":"https://example.com/api/v1"},`))},
		{"only keywords", repeated("password=token=key=")},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(c.fields, ""))))
			b.ReportAllocs()
			for b.Loop() {
				mustRedact(b, new(Scanner), c.fields...)
			}
		})
	}
}

func BenchmarkStockGitleaks(b *testing.B) {
	stock, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		b.Fatal(err)
	}
	fields := prose(100)
	b.SetBytes(int64(len(strings.Join(fields, ""))))
	for b.Loop() {
		for _, text := range fields {
			stock.DetectString(text)
		}
	}
}

// BenchmarkFirstScan is what a process pays once, before its first scan.
func BenchmarkFirstScan(b *testing.B) {
	for b.Loop() {
		newKeywordIndex(slices.Concat(ownRules(), gitleaksRules()))
	}
}

func BenchmarkClean(b *testing.B) {
	text := strings.Join(prose(100), "\n")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Clean(text)
	}
}
