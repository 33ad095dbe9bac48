package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages asks for the next size bytes of the heap to be backed by huge
// pages, which most distributions give only on request. Faulting in small ones
// is a third of the time that it takes to load a large store.
func useHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // it is only advice
	runtime.GC()                                             // the range is free again, and is the next to be used
}
