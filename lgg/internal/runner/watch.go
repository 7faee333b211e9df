package runner

import (
	"context"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A watch follows the memory of a child while it fills one order.
type watch struct {
	order
	child    int
	external bool // Whether the work is done by the child's descendants, as for a [bench.Command].

	resident, onGPU int64 // The most bytes seen.
	gpuProblem      error
}

func newWatch(child int, o order, external bool) *watch {
	return &watch{order: o, child: child, external: external}
}

// Looking at the GPU starts a program, so it is done less often.
const firstLook, residentInterval, gpuInterval = 2 * time.Millisecond, 25 * time.Millisecond, time.Second

// until returns what replied gives, unless a limit is passed or ctx ends first.
func (w *watch) until(ctx context.Context, replied <-chan bool) (exceeded *failure, answered bool) {
	deadline := time.After(w.limits.duration())
	var resident, gpu <-chan time.Time
	if w.limits.Gigabytes > 0 || w.external && w.measured { // Our own child reports its peak.
		resident = time.After(firstLook)
	}
	if w.limits.GPUGigabytes > 0 || w.external && w.measured {
		gpu = time.Tick(gpuInterval)
	}
	for interval := firstLook; ; {
		select {
		case answered := <-replied:
			return nil, answered
		case <-ctx.Done():
			return nil, false
		case <-deadline:
			return w.limits.outOfTime(), false
		case <-resident:
			w.resident = max(w.resident, sys.ResidentMemory(w.processes()))
			interval = min(2*interval, residentInterval)
			resident = time.After(interval)
		case <-gpu:
			w.lookAtGPU(ctx)
		}
		if exceeded := w.exceeded(); exceeded != nil {
			return exceeded, false
		}
	}
}

func (w *watch) processes() []int {
	if w.external {
		return sys.Descendants(w.child)
	}
	return []int{w.child}
}

func (w *watch) lookAtGPU(ctx context.Context) {
	var held int64
	held, w.gpuProblem = sys.GPUMemory(ctx, w.processes())
	w.onGPU = max(w.onGPU, held)
}

func (w *watch) exceeded() *failure {
	return w.limits.exceededBy(float64(w.resident), float64(w.onGPU))
}

// complete adds what the watch saw to what the child reported, and checks that peak,
// which may have come between two looks. XLA keeps what it takes of a GPU, so one look now is enough for it.
func (w *watch) complete(ctx context.Context, u *usage) *failure {
	if reported, ok := u.Peak.Float(); ok {
		w.resident = max(w.resident, int64(reported*1e6))
	}
	if w.resident > 0 {
		u.Peak = megabytes(w.resident)
	}
	if w.measured || w.limits.GPUGigabytes > 0 {
		w.lookAtGPU(ctx)
	}
	if u.GPU = megabytes(w.onGPU); w.onGPU == 0 && w.gpuProblem != nil {
		u.GPU = result.Undefined(w.gpuProblem.Error())
	}
	return w.exceeded()
}
