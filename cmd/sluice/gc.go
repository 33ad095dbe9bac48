package main

import (
	"os"
	"runtime/debug"
)

// tuneGC suits the garbage collector to a batch, which holds its results
// to the end: a large one peaks lower, and a small one is interrupted less.
//
// The caller keeps the ballast alive. It is never touched, so it takes no memory,
// but the collector counts it and does not run over and over on a small heap.
func tuneGC() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(50)
	return make([]byte, 24<<20)
}
