package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// The headroom is what may be allocated between collections, on top of the growth.
	minHeadroom, maxHeadroom = 12 << 20, 1 << 30
	// headroomPerCacheByte covers what a command allocates to load a cached store
	// and derive its rules. Nearly all of that stays live, so collecting is wasted.
	headroomPerCacheByte = 10
	// largeHeap is the live heap past which peak memory matters more than time, as in
	// a first run over years of logs.
	largeHeap = 200 << 20
	// growth and largeGrowth are how far the heap may grow past what is live, in percent.
	growth, largeGrowth = 50, 15
	// softLimit makes the runtime return free pages at once, so that a first run stays
	// under 500 MiB. It is lifted past maxLiveInLimit, where it would only cost time.
	softLimit, maxLiveInLimit = 465 << 20, 430 << 20
)

// gcTuner suits the garbage collector to a batch, which holds its results to the
// end: a small one is interrupted less, and a large one peaks lower. Nil does nothing.
type gcTuner struct{ headroom atomic.Int64 }

// newGCTuner returns nil if the user has tuned the collector.
func newGCTuner() *gcTuner {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	t := &gcTuner{}
	t.headroom.Store(minHeadroom)
	t.applyAfterEachCycle()
	return t
}

func (t *gcTuner) applyAfterEachCycle() {
	t.apply()
	// The object is garbage at once, and too large to share its memory with another.
	runtime.AddCleanup(new([32]byte), (*gcTuner).applyAfterEachCycle, t)
}

func (t *gcTuner) apply() {
	const smallestHeap = 4 << 20 // the runtime's
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live, percent := max(int64(sample[0].Value.Uint64()), smallestHeap), growth
	if live > largeHeap {
		percent = largeGrowth
	}
	headroom, limit := t.headroom.Load(), int64(softLimit)
	if live > maxLiveInLimit || headroom > minHeadroom {
		limit = math.MaxInt64
	}
	debug.SetGCPercent(percent + int(100*headroom/live))
	debug.SetMemoryLimit(limit)
}

// expectStore makes room for a store whose caches have this size.
func (t *gcTuner) expectStore(cacheSize int64) {
	if headroom := min(headroomPerCacheByte*cacheSize, maxHeadroom); t != nil && headroom > t.headroom.Load() {
		t.headroom.Store(headroom)
		t.apply()
		useHugePages(int(headroom))
	}
}
