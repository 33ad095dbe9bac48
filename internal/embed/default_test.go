package embed

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
)

// defaultModel opens the real model, which `make test-model` downloads.
func defaultModel(t testing.TB) *Model {
	t.Helper()
	dir := os.Getenv("SLUICE_TEST_MODEL")
	if dir == "" {
		t.Skip("SLUICE_TEST_MODEL does not name the default model's folder")
	}
	return open(t, dir)
}

func TestDefaultModelMatchesTheReference(t *testing.T) {
	m := defaultModel(t)
	var reference []struct {
		Text   string
		Vector []float32
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil || json.Unmarshal(data, &reference) != nil || len(reference) == 0 {
		t.Fatalf("no reference: %v", err)
	}
	for _, want := range reference {
		got, err := m.Embed(t.Context(), []string{want.Text})
		if err != nil {
			t.Fatal(err)
		}
		if c := cosine(got[0], want.Vector); !(c > 0.9999) {
			t.Errorf("%.40q: the cosine is %v", want.Text, c)
		}
	}
}

func BenchmarkDefaultModel(b *testing.B) {
	m := defaultModel(b)
	texts := slices.Repeat([]string{"Move the retry loop out of the handler, and add a test for the case in which the second attempt times out."}, 64)
	for b.Loop() {
		if _, err := m.Embed(b.Context(), texts); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleDefault() {
	model := Default()
	fmt.Println(model.Repository, model.Size()/1e6, "MB")
	// Output: sentence-transformers/all-MiniLM-L6-v2 91 MB
}
