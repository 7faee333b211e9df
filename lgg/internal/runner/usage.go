package runner

import (
	"context"
	"syscall"
	"time"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// costs is the name of the measure that every cell of time and memory has.
const costs = "costs"

// costMetrics are in the order of usage.values. The three that are ranked are
// those of LGGBench's Table 6.
var costMetrics = []result.Metric{
	{Key: "seconds", Title: "Time", Aspect: result.Scalability, Goal: result.Lower, Unit: "s", Decimals: 3},
	{Key: "fit_seconds", Title: "Time to fit", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "sample_seconds", Title: "Time to sample", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "load_seconds", Title: "Time to load", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "cpu_seconds", Title: "CPU time", Aspect: result.Scalability, Unit: "s", Decimals: 3},
	{Key: "peak_megabytes", Title: "Peak memory", Aspect: result.Scalability, Goal: result.Lower, Unit: "MB", Decimals: 1},
	{Key: "added_megabytes", Title: "Memory beyond loading", Aspect: result.Scalability, Unit: "MB", Decimals: 1},
	{Key: "gpu_megabytes", Title: "GPU memory", Aspect: result.Scalability, Goal: result.Lower, Unit: "MB"},
	{Key: result.InputEdges, Title: "Edges read", Aspect: result.Scalability},
	{Key: result.OutputNodes, Title: "Nodes made", Aspect: result.Scalability},
	{Key: result.OutputEdges, Title: "Edges made", Aspect: result.Scalability},
}

// usage is what making a stand-in cost.
type usage struct {
	Wall, CPU         time.Duration // Of fitting and sampling, without loading and saving.
	Fit, Sample, Load result.Value  // In seconds.
	Peak, Added, GPU  result.Value  // In megabytes. Added is how many more were resident than after loading.
}

func (u usage) values(input, output *graph.Graph) []result.Value {
	return []result.Value{
		seconds(u.Wall), u.Fit, u.Sample, u.Load, seconds(u.CPU), u.Peak, u.Added, u.GPU,
		result.Count(input.NumEdges()), result.Count(output.NumNodes()), result.Count(output.NumEdges()),
	}
}

func seconds(d time.Duration) result.Value { return result.Number(d.Seconds()) }

func megabytes(bytes int64) result.Value { return result.Number(float64(bytes) / 1e6) }

// generateMeasured runs a generator in this process. Its memory figures mean
// something only if the process has done nothing else but load g.
func generateMeasured(ctx context.Context, generator gen.Generator, g *graph.Graph, n int, seed uint64) (*graph.Graph, usage, error) {
	if command, ok := generator.(bench.Command); ok {
		return runCommand(ctx, command, g, n, seed)
	}
	loaded, _ := sys.PeakMemory() // If this fails, so does the call below.
	start := cpuTime()
	standIn, timing, err := gen.Generate(ctx, generator, g, n, random.Seed(seed))
	u := usage{Wall: timing.Fit + timing.Sample, CPU: cpuTime() - start, Fit: seconds(timing.Fit), Sample: seconds(timing.Sample)}
	if peak, problem := sys.PeakMemory(); problem != nil {
		u.Peak, u.Added = result.Undefined(problem.Error()), result.Undefined(problem.Error())
	} else {
		u.Peak, u.Added = megabytes(peak), megabytes(peak-loaded)
	}
	return standIn, u, err
}

func cpuTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // It fails only on bad arguments.
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
