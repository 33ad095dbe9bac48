package embed

// A matrix product is computed in tiles that fit the processor's registers.
const (
	tileRows = 6
	tileCols = 16
)

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// matrix is a view of rows that start stride apart. Its storage runs on to a
// whole number of tiles, whose surplus a product reads and overwrites.
type matrix struct {
	data         []float32
	rows, stride int
}

// resize makes room for so many rows and columns. The values are undefined.
func (m *matrix) resize(rows, cols int) {
	m.rows, m.stride = rows, roundUp(cols, tileCols)
	// A view that starts at any row may be read for a whole tile.
	if size := (rows + tileRows) * m.stride; size > len(m.data) {
		m.data = make([]float32, size)
	}
}

func (m matrix) row(i int) []float32 { return m.data[i*m.stride : (i+1)*m.stride] }

// view returns so many rows, from the given row and column on.
func (m matrix) view(row, col, rows int) matrix {
	return matrix{m.data[row*m.stride+col:], rows, m.stride}
}

// packed is the right side of a product, as panels of tileCols columns. Each
// panel is contiguous, so that a tile reads it in order.
type packed struct {
	data        []float32
	depth, cols int
}

// resize makes room for depth rows. The values are undefined.
func (p *packed) resize(depth, cols int) {
	p.depth, p.cols = depth, cols
	if size := depth * roundUp(cols, tileCols); size > len(p.data) {
		p.data = make([]float32, size)
	}
}

func (p packed) setColumn(col int, values []float32) {
	panel := p.data[col/tileCols*tileCols*p.depth+col%tileCols:]
	for i, v := range values {
		panel[i*tileCols] = v
	}
}

func (p packed) setRow(row int, values []float32) {
	for col := 0; col < len(values); col += tileCols {
		copy(p.data[col*p.depth+row*tileCols:][:tileCols], values[col:])
	}
}

// multiply sets out to a×b.
func multiply(out, a matrix, b packed) {
	for col := 0; col < b.cols; col += tileCols {
		panel := b.data[col*b.depth:][:tileCols*b.depth]
		for row := 0; row < a.rows; row += tileRows {
			// The assembly checks no bounds, so these slices do.
			tile(out.data[row*out.stride+col:][:(tileRows-1)*out.stride+tileCols], out.stride,
				a.data[row*a.stride:][:(tileRows-1)*a.stride+b.depth], a.stride, panel)
		}
	}
}

// tilePlain sets one tile of out to the product of tileRows rows of a and a panel.
func tilePlain(out []float32, outStride int, a []float32, aStride int, panel []float32) {
	for row := range tileRows {
		values := a[row*aStride:][:len(panel)/tileCols]
		for col := 0; col < tileCols; col += 4 {
			var s0, s1, s2, s3 float32
			for i, v := range values {
				w := panel[i*tileCols+col:][:4]
				s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
			}
			copy(out[row*outStride+col:], []float32{s0, s1, s2, s3})
		}
	}
}
