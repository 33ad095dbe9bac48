package embed

import "golang.org/x/sys/cpu"

func tile(out []float32, outStride int, a []float32, aStride int, panel []float32) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		tileAVX2(out, outStride, a, aStride, panel)
	} else {
		tilePlain(out, outStride, a, aStride, panel)
	}
}

// tileAVX2 is tilePlain for a panel that is not empty.
//
//go:noescape
func tileAVX2(out []float32, outStride int, a []float32, aStride int, panel []float32)
