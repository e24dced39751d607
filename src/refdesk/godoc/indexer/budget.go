package main

import (
	"os"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// exitOverBudget tells the caller that the code is at fault, and not the indexer.
const exitOverBudget = 3

const mostHeapBytes = 1 << 30

// importDepth is above zero while imports are read, which may rightly take long.
var importDepth atomic.Int32

// isNewCheck is set as each type-check begins. Each has its own budget, since a package with many
// platforms and tags rightly takes many.
var isNewCheck atomic.Bool

// enforceBudget ends the process when the caller's own code has taken too much processor time or
// memory. A few lines of generic types can take exponentially much, and go/types cannot be stopped.
func enforceBudget(seconds float64) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	var spent time.Duration
	var grown int64
	lastTime, lastHeap := processorTime(), int64(0)
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(heap)
		now, size := processorTime(), int64(heap[0].Value.Uint64())
		if isNewCheck.Swap(false) {
			spent, grown = 0, 0
		}
		if importDepth.Load() == 0 {
			spent, grown = spent+now-lastTime, grown+size-lastHeap
		}
		lastTime, lastHeap = now, size
		if spent.Seconds() > seconds || min(grown, size) > mostHeapBytes {
			os.Exit(exitOverBudget)
		}
	}
}
