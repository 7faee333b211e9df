package bench

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// costMetrics are in the order of usage.values. The two that are ranked are
// those of LGGBench's Table 6.
var costMetrics = []result.Metric{
	{Key: "seconds", Title: "Time", Aspect: result.Scalability, Goal: result.Lower, Unit: "s", Decimals: 3},
	{Key: "fit_seconds", Title: "Time to fit", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "sample_seconds", Title: "Time to sample", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "cpu_seconds", Title: "CPU time", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "peak_megabytes", Title: "Peak memory", Aspect: result.Scalability, Goal: result.Lower, Unit: "MB", Decimals: 1},
	{Key: "added_megabytes", Title: "Memory beyond loading", Aspect: result.Scalability, Unit: "MB", Decimals: 1},
}

// usage is what fitting and sampling cost. Loading and saving are not timed.
type usage struct {
	gen.Timing
	CPU         time.Duration
	Peak, Added result.Value // Resident megabytes, and how many more than after loading.
}

func (u usage) values() []result.Value {
	seconds := func(d time.Duration) result.Value { return result.Number(d.Seconds()) }
	return []result.Value{seconds(u.Fit + u.Sample), seconds(u.Fit), seconds(u.Sample), seconds(u.CPU), u.Peak, u.Added}
}

// generateMeasured runs a generator in this process. Its memory figures mean
// something only if the process has done nothing else but load g.
func generateMeasured(ctx context.Context, generator gen.Generator, g *graph.Graph, n int, seed uint64) (standIn *graph.Graph, u usage, err error) {
	loaded, _ := memory.Peak() // If this fails, so does the call below.
	start := cpuTime()
	standIn, u.Timing, err = gen.Generate(ctx, generator, g, n, random.Seed(seed))
	u.CPU = cpuTime() - start
	if peak, problem := memory.Peak(); problem != nil {
		u.Peak, u.Added = result.Undefined(problem.Error()), result.Undefined(problem.Error())
	} else {
		u.Peak, u.Added = result.Number(float64(peak)/1e6), result.Number(float64(peak-loaded)/1e6)
	}
	return standIn, u, err
}

func (s *subject) generateHere(ctx context.Context, whyNoMemory string) {
	s.standIn, s.usage, s.failure = generateMeasured(ctx, s.method.Generator, s.shown, s.trial.Nodes, s.trial.seed)
	s.transient = errors.Is(s.failure, memory.ErrTooLarge)
	s.usage.Peak, s.usage.Added = result.Undefined(whyNoMemory), result.Undefined(whyNoMemory)
}

func cpuTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // It fails only on bad arguments.
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
