// Package embed turns text into vectors that lie close when the meanings do. It
// runs a BERT sentence model in the process, without cgo, and downloads the
// default one.
package embed

import (
	"context"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Model is a sentence model that runs in this process. It is safe for concurrent use.
type Model struct {
	config
	id        string
	file      *os.File
	tokenizer *tokenizer
	// words stays in the file: it is half of the model, and a text needs few of its rows.
	words               tensor
	positions, segments []float32
	inputNorm           layerNorm
	layers              []layer
	passes              sync.Pool
}

// ID is the same for two models only if their vectors can be compared.
func (m *Model) ID() string { return m.id }

// Close releases the model's file.
func (m *Model) Close() { m.file.Close() }

// batchTokens is about how many tokens go through the encoder together. More
// would push their rows out of the processor's cache.
const batchTokens = 96

// Embed returns a vector for each text, on all processors. Of a long text, only
// as many tokens count as the model was trained on.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for next := 0; next < len(texts) && ctx.Err() == nil; {
		var batch [][]int
		out := vectors[next:]
		for tokens := 0; tokens < batchTokens && next < len(texts); next++ {
			ids := m.tokenizer.encode(texts[next], m.MaxInputTokens)
			batch, tokens = append(batch, ids), tokens+len(ids)
		}
		group.Go(func() error { return m.encode(out, batch) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return vectors, ctx.Err()
}

// encode sets the first vectors of out to those of the batch's texts.
func (m *Model) encode(out [][]float32, batch [][]int) error {
	p, ok := m.passes.Get().(*pass)
	if !ok {
		p = &pass{}
	}
	defer m.passes.Put(p)
	if err := m.setInput(p, batch); err != nil {
		return err
	}
	for i := range m.layers {
		p.run(&m.layers[i], m.Heads)
	}
	for i, end := range p.ends {
		start := end - len(batch[i])
		if m.FirstToken {
			end = start + 1
		}
		out[i] = make([]float32, m.Width)
		for row := start; row < end; row++ {
			add(out[i], p.state.row(row))
		}
		scaleBy(out[i], 1/float32(end-start))
	}
	return nil
}

func (m *Model) setInput(p *pass, batch [][]int) (err error) {
	rows := 0
	p.ends = p.ends[:0]
	for _, ids := range batch {
		rows += len(ids)
		p.ends = append(p.ends, rows)
	}
	p.state.resize(rows, m.Width)
	var buffer []byte
	for i, ids := range batch {
		for position, id := range ids {
			row := p.state.row(p.ends[i] - len(ids) + position)
			if buffer, err = m.words.read(row, id, buffer); err != nil {
				return err
			}
			add(row, m.segments[:m.Width])
			m.inputNorm.apply(row, m.positions[position*m.Width:][:m.Width])
		}
	}
	return nil
}
