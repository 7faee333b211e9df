package private_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

var (
	methods = flag.String("methods", "", "the generators that BenchmarkEdgePrivate runs, between commas (default: all)")
	runs    = flag.Int("runs", 5, "its runs of each")
	epsilon = flag.Float64("epsilon", 1, "its ε")
)

type rival struct {
	name      string
	generator gen.Generator
}

func rivals() []rival {
	all := []rival{
		{"mosaic-dp", mosaic.Private{Epsilon: *epsilon}},
		{"topm", private.TopM{Epsilon: *epsilon}},
		{"privgraph", private.PrivGraph{Epsilon: *epsilon}},
		{"nodeedgedp", private.NodeEdgeDP{Epsilon: *epsilon, Tight: true}},
		{"dpdk", private.DPdK{Epsilon: *epsilon}},
		{"dpdk-2", private.DPdK{Epsilon: *epsilon, D: 2}},
		{"privskg", private.PrivSKG{Epsilon: *epsilon}},
		{"dgg", private.DGG{Epsilon: *epsilon}},
		{"ldpgen", private.LDPGen{Epsilon: *epsilon}},
		{"privhrg", private.PrivHRG{Epsilon: *epsilon}},
	}
	return slices.DeleteFunc(all, func(r rival) bool {
		return *methods != "" && !slices.Contains(strings.Split(*methods, ","), r.name)
	})
}

// pgbMeasures are some of PGB's, of which the first four are the chief. All but the degrees' KL are relative errors.
var pgbMeasures = []string{
	"triangles", "clustering", "mean path", "degree KL", "edges", "modularity", "assortativity", "transitivity",
}

const chiefMeasures, degreeKL = 4, 3

// mostFlips bounds the false edges of nodeedgedp, whose triangles take too long to count beyond that.
const mostFlips = 2.5e6

// BenchmarkEdgePrivate prints, for each edge-private generator, the median errors on a graph's structure, its mean
// ranks over the four chief measures and over all, and its median time. Paths are measured from 512 random nodes.
// A value that is undefined counts as an infinite error.
func BenchmarkEdgePrivate(b *testing.B) {
	testgraph.Data(b)
	for _, name := range []string{
		"facebook-combined", "ca-grqc", "lastfm-asia", "chameleon-filtered", "p2p-gnutella08", "facebook-page",
	} {
		b.Run(name, func(b *testing.B) {
			g := structureOf(b, name)
			for b.Loop() {
				printRanks(b, name, g)
			}
		})
	}
}

// BenchmarkEdgePrivateOnAMillionEdges times each generator on ogbn-arxiv.
func BenchmarkEdgePrivateOnAMillionEdges(b *testing.B) {
	testgraph.Data(b)
	g := structureOf(b, "ogbn-arxiv")
	for _, r := range rivals() {
		if r.flipsTooMany(g) {
			continue
		}
		if chain, ok := r.generator.(private.PrivHRG); ok {
			chain.Sweeps = 177 // The most that it takes for so many nodes.
			r.generator = chain
		}
		b.Run(r.name, func(b *testing.B) {
			for b.Loop() {
				synthetic, _, err := gen.Generate(b.Context(), r.generator, g, 0, random.Seed(1))
				check.OK(b, err)
				b.ReportMetric(float64(synthetic.NumEdges()), "edges")
			}
		})
	}
}

func structureOf(b *testing.B, name string) *graph.Graph {
	b.Helper()
	return check.Must(dataset.Open(b.Context(), name, graphio.Options{})).Plain().Skeleton()
}

func (r rival) flipsTooMany(g *graph.Graph) bool {
	flipper, ok := r.generator.(private.NodeEdgeDP)
	return ok && flipper.Flips(g.NumNodes()) > mostFlips
}

func printRanks(b *testing.B, name string, g *graph.Graph) {
	b.Helper()
	truth := pgbValues(b, g)
	var names []string
	var seconds []float64
	medians := make([][]float64, len(pgbMeasures)) // By measure, and then by generator.
	for _, r := range rivals() {
		if r.flipsTooMany(g) {
			fmt.Printf("%s is left out on %s: it would add too many edges.\n", r.name, name)
			continue
		}
		errors, times := make([][]float64, len(pgbMeasures)), []float64{}
		for seed := range uint64(*runs) {
			start := time.Now()
			synthetic, _, err := gen.Generate(b.Context(), r.generator, g, 0, random.Seed(seed+1))
			check.OK(b, err)
			times = append(times, time.Since(start).Seconds())
			for i, value := range pgbValues(b, synthetic) {
				gap := math.Abs(value/truth[i] - 1)
				if i == degreeKL {
					gap = orInfinite(stats.DegreeKL(g, synthetic))
				}
				errors[i] = append(errors[i], gap)
			}
		}
		names, seconds = append(names, r.name), append(seconds, median(times))
		for i := range medians {
			medians[i] = append(medians[i], median(errors[i]))
		}
	}
	fmt.Printf("\n| %s | %s | rank on four | rank on all | seconds |\n", name, strings.Join(pgbMeasures, " | "))
	for at, name := range names {
		fmt.Printf("| %s |", name)
		chief, all := 0.0, 0.0
		for i, column := range medians {
			fmt.Printf(" %.3f |", column[at])
			all += num.Midranks(column)[at]
			if i < chiefMeasures {
				chief = all
			}
		}
		fmt.Printf(" %.2f | %.2f | %.1f |\n", chief/chiefMeasures, all/float64(len(medians)), seconds[at])
	}
}

// pgbValues returns a graph's statistics in the order of [pgbMeasures], with nothing for the degrees' KL.
func pgbValues(b *testing.B, g *graph.Graph) []float64 {
	b.Helper()
	src := random.Seed(1)
	triangles := check.Must(stats.CountTriangles(b.Context(), g))
	paths := check.Must(stats.ShortestPaths(b.Context(), g, stats.SampleNodes(g, 512, src)))
	communities := check.Must(stats.Communities(b.Context(), g, src))
	return []float64{
		float64(triangles.Total()), orInfinite(triangles.AverageClustering()), orInfinite(paths.MeanLength()), 0,
		float64(g.NumEdges()), orInfinite(stats.Modularity(g, communities)), orInfinite(stats.Assortativity(g)),
		orInfinite(triangles.Transitivity()),
	}
}

func orInfinite(value result.Value) float64 {
	if x, defined := value.Float(); defined {
		return x
	}
	return math.Inf(1)
}

// median takes the upper of the middle two, since it cannot interpolate with infinity.
func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
