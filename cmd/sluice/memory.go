package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. The collector counts it, and
// so does not run again and again while the heap is small.
var ballast []byte

// paceCollector suits the garbage collector to a batch, which holds its results
// to the end: a large one peaks lower, and a small one is interrupted less.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
		ballast = make([]byte, 24<<20)
	}
}
