package embed

// tile is tilePlain for a panel that is not empty.
//
//go:noescape
func tile(out []float32, outStride int, a []float32, aStride int, panel []float32)
