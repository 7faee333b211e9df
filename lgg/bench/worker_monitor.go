package bench

import (
	"context"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A monitor follows the memory of a child while it does one job.
type monitor struct {
	job
	child    int
	external bool // Whether the work is done by the child's descendants, as for a [Command].

	resident, onGPU int64 // The most bytes seen.
	gpuProblem      error
}

// Sampling the GPU starts a program, so it is done less often.
const firstSample, residentInterval, gpuInterval = 2 * time.Millisecond, 25 * time.Millisecond, time.Second

// until returns what replied gives, unless a limit is passed or ctx ends first.
func (m *monitor) until(ctx context.Context, replied <-chan bool) (exceeded *failure, answered bool) {
	deadline := time.After(m.limits.duration())
	var resident, gpu <-chan time.Time
	if m.limits.Gigabytes > 0 || m.external && m.measured { // Our own child reports its peak.
		resident = time.After(firstSample)
	}
	if m.limits.GPUGigabytes > 0 || m.external && m.measured {
		gpu = time.Tick(gpuInterval)
	}
	for interval := firstSample; ; {
		select {
		case answered := <-replied:
			return nil, answered
		case <-ctx.Done():
			return nil, false
		case <-deadline:
			return m.limits.outOfTime(), false
		case <-resident:
			m.resident = max(m.resident, sys.ResidentMemory(m.processes()))
			interval = min(2*interval, residentInterval)
			resident = time.After(interval)
		case <-gpu:
			m.sampleGPU(ctx)
		}
		if exceeded := m.exceeded(); exceeded != nil {
			return exceeded, false
		}
	}
}

func (m *monitor) processes() []int {
	if m.external {
		return sys.Descendants(m.child)
	}
	return []int{m.child}
}

func (m *monitor) sampleGPU(ctx context.Context) {
	var held int64
	held, m.gpuProblem = sys.GPUMemory(ctx, m.processes())
	m.onGPU = max(m.onGPU, held)
}

func (m *monitor) exceeded() *failure {
	return m.limits.exceededBy(float64(m.resident), float64(m.onGPU))
}

// complete adds what the monitor saw to what the child reported, and checks that peak, which may
// have come between two samples. XLA keeps what it takes of a GPU, so one sample now is enough for it.
func (m *monitor) complete(ctx context.Context, u *usage) *failure {
	if reported, ok := u.Peak.Float(); ok {
		m.resident = max(m.resident, int64(reported*1e6))
	}
	if m.resident > 0 {
		u.Peak = megabytes(m.resident)
	}
	if m.measured || m.limits.GPUGigabytes > 0 {
		m.sampleGPU(ctx)
	}
	u.GPU = megabytes(m.onGPU)
	if m.onGPU == 0 && m.gpuProblem != nil {
		u.GPU = result.Undefined(m.gpuProblem.Error())
	}
	return m.exceeded()
}
