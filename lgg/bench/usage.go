package bench

import (
	"cmp"
	"context"
	"os"
	"syscall"
	"time"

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
	cost("seconds", "Time", "s", 3, result.Lower),
	cost("fit_seconds", "Time to fit", "s", 3, ""),
	cost("sample_seconds", "Time to sample", "s", 3, ""),
	cost("load_seconds", "Time to load", "s", 3, ""),
	cost("cpu_seconds", "CPU time", "s", 3, ""),
	cost("peak_megabytes", "Peak memory", "MB", 1, result.Lower),
	cost("added_megabytes", "Memory beyond loading", "MB", 1, ""),
	cost("gpu_megabytes", "GPU memory", "MB", 0, result.Lower),
	cost(result.InputEdges, "Edges read", "", 0, ""),
	cost(result.OutputNodes, "Nodes made", "", 0, ""),
	cost(result.OutputEdges, "Edges made", "", 0, ""),
}

func cost(key, title string, unit result.Unit, decimals int, goal result.Goal) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Scalability, Goal: goal, Unit: unit, Decimals: decimals}
}

// usage is what making a synthetic graph cost.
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

// generate runs a job's generator in this process. The memory figures mean
// something only if the process has done nothing else but load the input.
func (j job) generate(ctx context.Context) jobResult {
	if command, ok := j.Generator.(Command); ok {
		synthetic, u, err := command.run(ctx, j.input, j.nodes, j.seed)
		return jobResult{synthetic, u, commandFailure(err)}
	}
	if c, ok := j.Generator.(control); ok && j.input.Typed() {
		src := random.Seed(j.seed)
		synthetic, err := c.sampleTyped(j.input, cmp.Or(j.nodes, j.input.NumNodes()), src)
		if err != nil {
			return jobResult{failure: failureOf(err)}
		}
		return jobResult{synthetic: synthetic.EnsureSplit(j.input.Shares(), src.For("stand-in split"))}
	}
	if !seesTypes(j.Generator, j.input) {
		j.input = j.input.Plain() // The experiment has said so once.
	}

	loaded, _ := sys.PeakMemory() // If this fails, so does the call below.
	start := cpuTime()
	out, err := gen.Run(ctx, gen.Job{Generator: j.Generator, Original: j.input, Nodes: j.nodes}, random.Seed(j.seed))
	fit, sample := out.Timing.Fit, out.Timing.Sample
	u := usage{Wall: fit + sample, CPU: cpuTime() - start, Fit: seconds(fit), Sample: seconds(sample)}
	if peak, problem := sys.PeakMemory(); problem != nil {
		u.Peak, u.Added = result.Undefined(problem.Error()), result.Undefined(problem.Error())
	} else {
		u.Peak, u.Added = megabytes(peak), megabytes(peak-loaded)
	}
	return jobResult{out.Graph, u, failureOf(err)}
}

// usageOf returns the usage of a command that has ended.
func usageOf(process *os.ProcessState, wall time.Duration) usage {
	whole := result.Undefined("a command is measured as a whole")
	u := usage{
		Wall: wall, CPU: process.UserTime() + process.SystemTime(),
		Fit: whole, Sample: whole, Load: whole, Added: whole,
		Peak: result.Undefined("the command ended too soon for its memory to be seen"),
	}
	if peak, known := sys.PeakMemoryOfChild(process); known {
		u.Peak = megabytes(peak)
	}
	return u
}

func cpuTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // It fails only on bad arguments.
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
