package embed

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const tinyVocabulary = "[PAD]\n[UNK]\n[CLS]\n[SEP]\nrun\n##ning\nthe\ntest\n##s\ncafe\n!\n_\n日\n本\n"

// tinyModel writes a model with random weights, whose sizes are no multiples of a tile's.
func tinyModel(t testing.TB, seed uint64) string {
	t.Helper()
	const width, wide, positions = 48, 70, 20
	words := strings.Count(tinyVocabulary, "\n")
	random, entries := rand.New(rand.NewPCG(seed, 0)), map[string]tensorEntry{}
	var data []byte
	add := func(name string, shape ...int) {
		start, count := len(data), 1
		for _, n := range shape {
			count *= n
		}
		for range count {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(random.NormFloat64()/3)))
		}
		entries[name] = tensorEntry{"F32", shape, [2]int64{int64(start), int64(len(data))}}
	}
	pair := func(name string, shape ...int) {
		add(name+".weight", shape...)
		add(name+".bias", shape[0])
	}
	add("embeddings.word_embeddings.weight", words, width)
	add("embeddings.position_embeddings.weight", positions, width)
	add("embeddings.token_type_embeddings.weight", 2, width)
	pair("embeddings.LayerNorm", width)
	for _, layer := range []string{"encoder.layer.0.", "encoder.layer.1."} {
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			pair(layer+"attention."+name, width, width)
		}
		pair(layer+"attention.output.LayerNorm", width)
		pair(layer+"intermediate.dense", wide, width)
		pair(layer+"output.dense", width, wide)
		pair(layer+"output.LayerNorm", width)
	}
	header, err := json.Marshal(entries)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write(t, dir, weightsFile, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data))
	write(t, dir, vocabularyFile, []byte(tinyVocabulary))
	write(t, dir, configFile, fmt.Appendf(nil, `{"model_type": "bert", "hidden_act": "gelu", "hidden_size": %d, "intermediate_size": %d,
		"num_attention_heads": 4, "num_hidden_layers": 2, "vocab_size": %d, "type_vocab_size": 2, "max_position_embeddings": %d,
		"layer_norm_eps": 1e-12}`, width, wide, words, positions))
	return dir
}

func write(t testing.TB, dir, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *Model {
	t.Helper()
	m, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

func TestTilesMultiplyAsTheDefinitionDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 40)
		rows, depth, cols := size.Draw(t, "rows"), size.Draw(t, "depth"), size.Draw(t, "cols")
		// Small whole numbers add up exactly, in any order.
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var a, right, got, plain matrix
		a.resize(rows, depth)
		right.resize(depth, cols)
		for _, data := range [][]float32{a.data, right.data} {
			for i := range data {
				data[i] = float32(random.IntN(19) - 9)
			}
		}
		var b packed
		b.resize(depth, cols)
		for k := range depth {
			b.setRow(k, right.row(k)[:cols])
		}
		got.resize(rows, cols)
		plain.resize(rows, cols)
		multiply(got, a, b)
		tilePlain(plain.data, plain.stride, a.data, a.stride, b.data[:depth*tileCols])
		for i := range rows {
			for j := range cols {
				var want float32
				for k := range depth {
					want += a.row(i)[k] * right.row(k)[j]
				}
				if got.row(i)[j] != want || i < tileRows && j < tileCols && plain.row(i)[j] != want {
					t.Fatalf("at %d, %d: got %v and plainly %v, want %v", i, j, got.row(i)[j], plain.row(i)[j], want)
				}
			}
		}
	})
}

func TestTablesAreClose(t *testing.T) {
	for x := -30.0; x < 30; x += 0.0137 {
		values := []float32{float32(x)}
		gelu(values)
		if want := x * math.Erfc(-x/math.Sqrt2) / 2; math.Abs(float64(values[0])-want) > 1e-5 {
			t.Fatalf("gelu(%v) = %v, want %v", x, values[0], want)
		}
		if got := expTable().at(float32(x)); x <= 0 && math.Abs(float64(got)-math.Exp(x)) > 1e-5 {
			t.Fatalf("exp(%v) = %v", x, got)
		}
	}
}

func TestTokenizer(t *testing.T) {
	tokens, err := newTokenizer(strings.ReplaceAll(tinyVocabulary, "\n", "\r\n"), true)
	if err != nil {
		t.Fatal(err)
	}
	names := strings.Fields(tinyVocabulary)
	for text, want := range map[string]string{
		"":                          "",
		"Running\u00a0the TESTS!":   "run ##ning the test ##s !",
		"Café run_test":             "cafe run _ test",
		"日本test":                    "日 本 test",
		"runx te\u200bst \xff":      "[UNK] test",
		strings.Repeat("the ", 100): "the the the the the the",
	} {
		var got []string
		for _, id := range tokens.encode(text, 8) {
			got = append(got, names[id])
		}
		if !slices.Equal(got, strings.Fields("[CLS] "+want+" [SEP]")) {
			t.Errorf("%.30q gives %v, want %s", text, got, want)
		}
	}
}

func TestAVectorDoesNotDependOnItsBatch(t *testing.T) {
	m := open(t, tinyModel(t, 1))
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"running", "the", "tests", "!", "日"}), 0, 25), func(words []string) string {
		return strings.Join(words, " ")
	})
	rapid.Check(t, func(r *rapid.T) {
		texts := rapid.SliceOfN(text, 1, 12).Draw(r, "texts")
		together, err := m.Embed(t.Context(), texts)
		if err != nil {
			r.Fatal(err)
		}
		for i := range texts {
			if alone, err := m.Embed(t.Context(), texts[i:i+1]); err != nil || !slices.Equal(alone[0], together[i]) {
				r.Fatalf("%q differs alone: %v", texts[i], err)
			}
		}
	})
}

func TestIDFollowsTheWeightsAndNotTheFolder(t *testing.T) {
	a, same, other := open(t, tinyModel(t, 1)), open(t, tinyModel(t, 1)), open(t, tinyModel(t, 2))
	if a.ID() != same.ID() || a.ID() == other.ID() {
		t.Errorf("ids: %s, %s, %s", a.ID(), same.ID(), other.ID())
	}
}

func TestEmbedStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := open(t, tinyModel(t, 1)).Embed(ctx, []string{"the"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	replace := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
	}
	for _, c := range []struct {
		file   string
		change func([]byte) []byte
		want   string
	}{
		{weightsFile, func(data []byte) []byte { return data[:len(data)/2] }, "cut short"},
		{weightsFile, func([]byte) []byte { return []byte("version https://git-lfs.github.com/spec/v1\n") }, "not a safetensors file"},
		{weightsFile, replace("F32", "F16"), "only F32"},
		{configFile, replace(`"bert"`, `"mpnet"`), "only standard BERT"},
		{configFile, replace("70", "64"), "has the shape"},
		{configFile, replace(`layers": 2`, `layers": 3`), "lacks encoder.layer.2"},
		{configFile, replace(`heads": 4`, `heads": 0`), "sizes"},
		{configFile, replace("{", "<"), "config.json: invalid"},
		{vocabularyFile, replace("[CLS]", "<s>"), "lacks the token [CLS]"},
	} {
		dir := tinyModel(t, 1)
		data, err := os.ReadFile(filepath.Join(dir, c.file))
		if err != nil {
			t.Fatal(err)
		}
		write(t, dir, c.file, c.change(data))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := Open(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty folder gives %v", err)
	}
}
