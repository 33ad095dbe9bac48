package embed

import (
	"math"
	"sync"
)

// layer is one block of a BERT encoder.
type layer struct {
	query, key, value, attended, expand, reduce linear
	afterAttention, afterFeedForward            layerNorm
}

type linear struct {
	weights packed
	bias    []float32
}

func (l linear) apply(out *matrix, in matrix) {
	out.resize(in.rows, l.weights.cols)
	multiply(*out, in, l.weights)
	for i := range in.rows {
		add(out.row(i), l.bias)
	}
}

func add(sum, values []float32) {
	sum = sum[:len(values)]
	for i, v := range values {
		sum[i] += v
	}
}

type layerNorm struct {
	scale, bias []float32
	epsilon     float64
}

// apply adds residual to row, and normalises the sum.
func (n layerNorm) apply(row, residual []float32) {
	var sum, squares float64
	for i, v := range residual {
		row[i] += v
		x := float64(row[i])
		sum, squares = sum+x, squares+x*x
	}
	mean := sum / float64(len(row))
	factor := float32(1 / math.Sqrt(max(squares/float64(len(row))-mean*mean, 0)+n.epsilon))
	for i, v := range row {
		row[i] = (v-float32(mean))*factor*n.scale[i] + n.bias[i]
	}
}

// pass holds the buffers of one goroutine's passes through the encoder. The
// tokens of several texts go through together, one a row, so that the weights are
// read from memory once for them all.
type pass struct {
	// state is the encoder's input, and then its output.
	state matrix
	// ends holds the row after each text's last.
	ends []int

	query, key, value, attended, wide, update, scores, head matrix
	keys, values                                            packed
}

func (p *pass) run(l *layer, heads int) {
	l.query.apply(&p.query, p.state)
	l.key.apply(&p.key, p.state)
	l.value.apply(&p.value, p.state)
	p.attended.resize(p.state.rows, p.state.stride)
	start, width := 0, p.state.stride/heads
	for _, end := range p.ends {
		for head := range heads {
			p.attend(start, end-start, head*width, width)
		}
		start = end
	}
	l.attended.apply(&p.update, p.attended)
	p.merge(l.afterAttention)

	l.expand.apply(&p.wide, p.state)
	gelu(p.wide.data[:p.wide.rows*p.wide.stride])
	l.reduce.apply(&p.update, p.wide)
	p.merge(l.afterFeedForward)
}

func (p *pass) merge(n layerNorm) {
	for i := range p.state.rows {
		n.apply(p.state.row(i), p.update.row(i))
	}
}

// attend runs one head of attention, whose columns start at col, over one text.
func (p *pass) attend(start, tokens, col, width int) {
	p.keys.resize(width, tokens)
	p.values.resize(tokens, width)
	for i := range tokens {
		p.keys.setColumn(i, p.key.row(start + i)[col:col+width])
		p.values.setRow(i, p.value.row(start + i)[col:col+width])
	}
	p.scores.resize(tokens, tokens)
	multiply(p.scores, p.query.view(start, col, tokens), p.keys)
	for i := range tokens {
		softmax(p.scores.row(i)[:tokens], float32(1/math.Sqrt(float64(width))))
	}
	p.head.resize(tokens, width)
	multiply(p.head, p.scores, p.values)
	for i := range tokens {
		copy(p.attended.row(start + i)[col:col+width], p.head.row(i))
	}
}

func softmax(row []float32, scale float32) {
	highest, sum, exp := row[0], float32(0), expTable()
	for _, v := range row {
		if v > highest {
			highest = v
		}
	}
	for i, v := range row {
		row[i] = exp.at((v - highest) * scale)
		sum += row[i]
	}
	scaleBy(row, 1/sum)
}

func scaleBy(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}

func gelu(values []float32) {
	normal := normalTable()
	for i, v := range values {
		values[i] = v * normal.at(v)
	}
}

// table approximates a function between -tableReach and tableReach by straight
// lines, several times faster than package math. Outside, it is constant.
type table [2*tableReach*tableSteps + 2]float32

const (
	tableReach = 20
	tableSteps = 128
)

var (
	expTable    = tabulate(math.Exp)
	normalTable = tabulate(func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 })
)

func tabulate(f func(float64) float64) func() *table {
	return sync.OnceValue(func() *table {
		var t table
		for i := range t {
			t[i] = float32(f(float64(i)/tableSteps - tableReach))
		}
		return &t
	})
}

func (t *table) at(x float32) float32 {
	switch {
	case x > tableReach:
		x = tableReach
	case x >= -tableReach:
	default: // NaN too
		x = -tableReach
	}
	x = (x + tableReach) * tableSteps
	i := int(x)
	return t[i] + (x-float32(i))*(t[i+1]-t[i])
}
