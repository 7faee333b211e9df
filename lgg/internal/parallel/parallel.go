// Package parallel runs loops on every core, in blocks whose bounds do not
// depend on how many cores there are.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Block is the part [Lo, Hi) of a loop.
type Block struct {
	Index  int // Position among the blocks: the key for a random stream or a partial sum.
	Lo, Hi int
	Worker int // Below [Workers]; no two blocks run at once on one worker. The key for scratch space.
}

// Workers returns how many blocks may run at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Count returns how many blocks of the given size cover n items.
func Count(n, size int) int { return (n + size - 1) / size }

// For cuts [0, n) into blocks of the given size and calls do on each. Once ctx
// ends it starts no further block, and returns the context's error.
func For(ctx context.Context, n, size int, do func(Block)) error {
	Each(n, size, func(b Block) {
		if ctx.Err() == nil {
			do(b)
		}
	})
	return ctx.Err()
}

// Each is [For] for work too brief to need stopping.
func Each(n, size int, do func(Block)) {
	blocks := Count(n, size)
	var next atomic.Int64
	work := func(worker int) {
		for {
			i := int(next.Add(1)) - 1
			if i >= blocks {
				return
			}
			do(Block{Index: i, Lo: i * size, Hi: min(n, (i+1)*size), Worker: worker})
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(Workers(), blocks); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
}

// Sum adds the results of term over the blocks of [0, n), in block order, so
// that rounding is the same on any number of cores.
func Sum(n, size int, term func(Block) float64) float64 {
	terms := make([]float64, Count(n, size))
	Each(n, size, func(b Block) { terms[b.Index] = term(b) })
	sum := 0.0
	for _, t := range terms {
		sum += t
	}
	return sum
}
