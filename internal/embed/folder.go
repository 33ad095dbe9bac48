package embed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/sluice/sluice/internal/disk"
)

// The files that a model's folder must have.
const (
	configFile     = "config.json"
	vocabularyFile = "vocab.txt"
	weightsFile    = "model.safetensors"
)

// config gathers a model's settings from the files that sentence-transformers saves.
type config struct {
	Type             string  `json:"model_type"`
	Activation       string  `json:"hidden_act"`
	Positions        string  `json:"position_embedding_type"`
	Width            int     `json:"hidden_size"`
	FeedForwardWidth int     `json:"intermediate_size"`
	Heads            int     `json:"num_attention_heads"`
	Layers           int     `json:"num_hidden_layers"`
	Words            int     `json:"vocab_size"`
	Segments         int     `json:"type_vocab_size"`
	MaxPositions     int     `json:"max_position_embeddings"`
	Epsilon          float64 `json:"layer_norm_eps"`

	LowerCase      bool `json:"do_lower_case"`
	MaxInputTokens int  `json:"max_seq_length"`
	FirstToken     bool `json:"pooling_mode_cls_token"`
}

func readConfig(dir string) (config, error) {
	c := config{Positions: "absolute", LowerCase: true}
	// The order matters: the tokenizer's own do_lower_case is the one that holds.
	for _, name := range []string{configFile, "1_Pooling/config.json", "sentence_bert_config.json", "tokenizer_config.json"} {
		if name == "tokenizer_config.json" {
			c.LowerCase = true
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = json.Unmarshal(data, &c)
		}
		if err != nil && (name == configFile || !errors.Is(err, fs.ErrNotExist)) {
			return c, fmt.Errorf("%s: %w", name, disk.Cause(err))
		}
	}
	c.MaxInputTokens = min(cmp.Or(c.MaxInputTokens, c.MaxPositions), c.MaxPositions)
	const mostLayers = 100
	switch {
	case c.Type != "bert" || c.Activation != "gelu" || c.Positions != "absolute":
		return c, fmt.Errorf("only standard BERT models run in the process, and this is %q with %q; serve it from an endpoint", c.Type, c.Activation)
	case min(c.Width, c.FeedForwardWidth, c.Heads, c.Layers, c.Words, c.Segments) < 1 || c.MaxInputTokens < 3 || c.Layers > mostLayers ||
		c.Width%c.Heads != 0 || c.Width%tileCols != 0:
		return c, errors.New(configFile + " has sizes that are missing or not supported")
	}
	return c, nil
}

// Open loads a BERT sentence model, such as all-MiniLM-L6-v2, from its folder.
// A missing file gives an error that wraps [fs.ErrNotExist].
func Open(dir string) (*Model, error) {
	m := &Model{}
	if err := m.load(dir); err != nil {
		m.Close()
		return nil, fmt.Errorf("the model in %s: %w", dir, err)
	}
	return m, nil
}

func (m *Model) load(dir string) (err error) {
	if m.config, err = readConfig(dir); err != nil {
		return err
	}
	vocabulary, err := os.ReadFile(filepath.Join(dir, vocabularyFile))
	if err != nil {
		return fmt.Errorf("%s: %w", vocabularyFile, disk.Cause(err))
	}
	if m.file, err = os.Open(filepath.Join(dir, weightsFile)); err != nil {
		return fmt.Errorf("%s: %w", weightsFile, disk.Cause(err))
	}
	weights, err := readTensors(m.file)
	if err != nil {
		return err
	}

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() (err error) {
		m.tokenizer, err = newTokenizer(string(vocabulary), m.LowerCase)
		return err
	})
	m.layers = make([]layer, m.Layers)
	sums := make([]uint32, m.Layers)
	for i := range m.layers {
		group.Go(func() error {
			l := loader{config: m.config, weights: weights, prefix: fmt.Sprintf("encoder.layer.%d.", i)}
			m.layers[i] = l.layer()
			sums[i] = l.sum
			return l.err
		})
	}
	l := loader{config: m.config, weights: weights, prefix: "embeddings."}
	m.words = l.find("word_embeddings.weight", m.Words, m.Width)
	m.positions = l.values("position_embeddings.weight", m.MaxPositions, m.Width)
	m.segments = l.values("token_type_embeddings.weight", m.Segments, m.Width)
	m.inputNorm = l.layerNorm("LayerNorm")
	err = cmp.Or(group.Wait(), l.err)
	m.id = fmt.Sprint(m.config, sums, l.sum, crc32.ChecksumIEEE(vocabulary))
	return err
}

// loader reads tensors, and keeps the first error.
type loader struct {
	config
	weights *tensors
	prefix  string
	buffer  []byte
	// sum is a checksum of all that was read.
	sum uint32
	err error
}

func (l *loader) layer() layer {
	return layer{
		query:            l.linear("attention.self.query", l.Width, l.Width),
		key:              l.linear("attention.self.key", l.Width, l.Width),
		value:            l.linear("attention.self.value", l.Width, l.Width),
		attended:         l.linear("attention.output.dense", l.Width, l.Width),
		afterAttention:   l.layerNorm("attention.output.LayerNorm"),
		expand:           l.linear("intermediate.dense", l.Width, l.FeedForwardWidth),
		reduce:           l.linear("output.dense", l.FeedForwardWidth, l.Width),
		afterFeedForward: l.layerNorm("output.LayerNorm"),
	}
}

func (l *loader) find(name string, shape ...int) (t tensor) {
	if l.err == nil {
		t, l.err = l.weights.find(l.prefix+name, shape...)
	}
	return t
}

func (l *loader) read(values []float32, t tensor, row int) {
	if l.err == nil {
		l.buffer, l.err = t.read(values, row, l.buffer)
		l.sum = crc32.Update(l.sum, crc32.IEEETable, l.buffer)
	}
}

func (l *loader) values(name string, shape ...int) []float32 {
	t := l.find(name, shape...)
	if l.err != nil {
		return nil
	}
	values := make([]float32, t.data.Size()/floatSize)
	l.read(values, t, 0)
	return values
}

func (l *loader) layerNorm(name string) layerNorm {
	return layerNorm{l.values(name+".weight", l.Width), l.values(name+".bias", l.Width), l.Epsilon}
}

// linear reads a panel's worth of weights at a time, which stays in the processor's cache.
func (l *loader) linear(name string, in, out int) linear {
	result, t := linear{bias: l.values(name+".bias", out)}, l.find(name+".weight", out, in)
	if l.err != nil {
		return result
	}
	result.weights.resize(in, out)
	columns := make([]float32, tileCols*in)
	for first := 0; first < out; first += tileCols {
		count := min(tileCols, out-first)
		l.read(columns[:count*in], t, first)
		for i := range count {
			result.weights.setColumn(first+i, columns[i*in:(i+1)*in])
		}
	}
	return result
}
