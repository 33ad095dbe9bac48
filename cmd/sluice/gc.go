package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The ballast is memory that is never touched, so it takes none, but that the
// collector counts as live. Half its size can be allocated before each collection.
const (
	minBallast = 24 << 20
	maxBallast = 1536 << 20
	// ballastPerCacheByte covers what a command allocates to load a cached store
	// and derive its rules. Nearly all of that stays live, so collecting is wasted.
	ballastPerCacheByte = 20
)

// tuneGC suits the garbage collector to a batch, which holds its results to the
// end: a large one peaks lower, and a small one is interrupted less.
func (a *app) tuneGC(cacheSize int64) {
	size := int(min(max(ballastPerCacheByte*cacheSize, minBallast), maxBallast))
	if os.Getenv("GOGC") == "" && size > len(a.ballast) {
		debug.SetGCPercent(50)
		a.ballast = make([]byte, size)
		if size > minBallast {
			useHugePages(size / 2)
		}
	}
}

// largeHeap is the live heap past which peak memory matters more than time.
const largeHeap = 200 << 20

// limitHeapGrowth makes the collector run more often once a batch holds much,
// as a first run over years of logs does. It watches until ctx ends.
func limitHeapGrowth(ctx context.Context) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	time.Sleep(5 * time.Second) // an everyday command is over by then
	for tick := time.Tick(time.Second); ctx.Err() == nil && os.Getenv("GOGC") == ""; <-tick {
		if metrics.Read(live); live[0].Value.Uint64() > largeHeap {
			debug.SetGCPercent(15)
			return
		}
	}
}
