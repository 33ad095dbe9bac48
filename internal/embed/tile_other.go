//go:build !amd64 && !arm64

package embed

func tile(out []float32, outStride int, a []float32, aStride int, panel []float32) {
	tilePlain(out, outStride, a, aStride, panel)
}
