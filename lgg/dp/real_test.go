package dp_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

var paperGraphs = []string{
	"chesapeake", "us-airports", "facebook-combined", "ca-grqc", "p2p-gnutella08", "cit-hepth", "com-dblp",
}

func load(tb testing.TB, name string) *graph.Graph {
	tb.Helper()
	testgraph.Data(tb)
	tb.Setenv("LGG_HOME", tb.TempDir())
	return check.Must(dataset.Open(tb.Context(), name, graphio.Options{}))
}

func TestExactValuesOnRealGraphs(t *testing.T) {
	for name, want := range map[string][2]int{
		"us-airports": {18424, 103}, "facebook-combined": {1612010, 293}, "ca-grqc": {48260, 61},
		"p2p-gnutella08": {2383, 32},
	} {
		count, widths := countAndWidths(dp.Triangles(), load(t, name))
		check.Equal(t, name+": triangles and local sensitivity", [2]int{count, int(widths.At(0).Int64())}, want)
	}
	facebook := load(t, "facebook-combined")
	for bound, want := range map[int]int{1: 3962, 16: 51959, 128: 158062} {
		_, total, _, err := dp.FlowHistogram(facebook, bound)
		check.Equal(t, "maximum flow", check.Must(total, err), want)
	}
	check.Equal(t, "4-cliques", check.Must(dp.Cliques(4).Exact(t.Context(), facebook)).String(), "30,004,668")
	check.Equal(t, "7-stars", check.Must(dp.Stars(7).Exact(t.Context(), load(t, "cit-hepth"))).Count.String(),
		"134466820924400798765")
}

func errorsOf(tb testing.TB, g *graph.Graph, q dp.Query, m dp.Mechanism, runs int, epsilons ...float64) result.Curve {
	tb.Helper()
	sweep := dp.Sweep{Query: q, Mechanisms: []dp.Mechanism{m}, Epsilons: epsilons, Runs: runs, Seed: 1}
	return check.Must(sweep.Run(tb.Context(), g)).Curves[0]
}

func TestAccuracyOnFacebook(t *testing.T) {
	g := load(t, "facebook-combined")
	mean := func(q dp.Query, m dp.Mechanism, epsilon float64) float64 {
		return errorsOf(t, g, q, m, 400, epsilon).Points[0].Error
	}
	// Each limit is over six standard errors from what long runs give, so under one seed in a million would fail.
	check.Near(t, "theta-cumulative", mean(dp.Degrees(), dp.ThetaCumulative{}, 2), 0.6, 0.1)
	if got := mean(dp.Degrees(), dp.ThetaBlocks{}, 1); got > 0.4 {
		t.Errorf("theta-blocks errs by %v", got)
	}
	if got := mean(dp.Triangles(), dp.Ladder{}, 1); got > 0.0005 {
		t.Errorf("ladder errs by %v", got)
	}
}

var (
	degreeMechanisms = []dp.Mechanism{
		dp.Laplace{}, dp.Truncation{}, dp.Flowgraph{}, dp.ThetaCumulative{}, dp.ThetaConstrained{}, dp.ThetaOmega{},
		dp.ThetaBlocks{},
	}
	countMechanisms = []dp.Mechanism{dp.Laplace{}, dp.Smooth{}, dp.SmoothTight{}, dp.Ladder{}}
)

// BenchmarkDBLP times each mechanism's whole answer at ε = 1 on a million edges, and the shuffle
// that comes before it in a release. Each turn also times the exact answer, so that a busy machine slows both alike.
func BenchmarkDBLP(b *testing.B) {
	g := load(b, "com-dblp")
	b.Run("shuffle", func(b *testing.B) {
		for b.Loop() {
			g.ShuffledByID(random.Seed(1).Rand())
		}
	})
	for _, c := range []struct {
		query      dp.Query
		mechanisms []dp.Mechanism
	}{
		{dp.Degrees(), append(degreeMechanisms, dp.SortedDegrees{}, dp.CumulativeDegrees{})},
		{dp.Edges(), []dp.Mechanism{dp.R2T{}, dp.GEMPack{}}},
		{dp.Triangles(), append(countMechanisms, dp.Recursive{}, dp.Recursive{Unit: dp.Node}, dp.R2T{}, dp.GEMPack{},
			dp.TwoRounds{})},
		{dp.Stars(7), countMechanisms},
		{dp.KTriangles(2), append(countMechanisms, dp.NoisySensitivity{Delta: 1e-9})},
		{dp.Cliques(4), []dp.Mechanism{dp.Ladder{}}},
	} {
		for _, m := range c.mechanisms {
			b.Run(fmt.Sprint(c.query, "/", dp.Label(m)), func(b *testing.B) {
				var private, ratios []float64
				for seed := uint64(0); b.Loop(); seed++ {
					start := time.Now()
					check.Must(c.query.Exact(b.Context(), g))
					exact := time.Since(start).Seconds()
					draw := check.Must(m.Prepare(b.Context(), g, c.query, noise.Seeded(random.Seed(seed))))
					check.Must(draw(1))
					private = append(private, time.Since(start).Seconds()-exact)
					ratios = append(ratios, private[seed]/exact)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(private), "s")
				b.ReportMetric(slices.Max(private), "s-at-worst")
				b.ReportMetric(median(ratios), "×exact")
			})
		}
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return stat.Mean(sorted[(len(sorted)-1)/2:len(sorted)/2+1], nil)
}

// BenchmarkErrors reports the errors behind docs/dpgraph.md, a column for each ε.
func BenchmarkErrors(b *testing.B) {
	for _, name := range paperGraphs {
		g := load(b, name)
		report := func(q dp.Query, runs int, epsilons []float64, mechanisms ...dp.Mechanism) {
			for _, m := range mechanisms {
				b.Run(fmt.Sprint(q, "/", name, "/", dp.Label(m)), func(b *testing.B) {
					for b.Loop() {
						for i, point := range errorsOf(b, g, q, m, runs, epsilons...).Points {
							b.ReportMetric(point.Error, fmt.Sprint("ε=", epsilons[i]))
						}
					}
					b.ReportMetric(0, "ns/op")
				})
			}
		}
		forDegrees, forCounts := []float64{0.01, 0.1, 0.5, 1, 1.5, 2, 4}, []float64{0.01, 0.1, 0.5, 1, 2}
		report(dp.Degrees(), 10, forDegrees, dp.Laplace{MaxNodes: g.NumNodes()}) // The graph is public.
		report(dp.Degrees(), 100, forDegrees, degreeMechanisms[1:]...)
		report(dp.Triangles(), 1001, forCounts, countMechanisms...)
		report(dp.Stars(7), 1001, forCounts, countMechanisms...)
		report(dp.KTriangles(2), 1001, forCounts, append(countMechanisms, dp.NoisySensitivity{Delta: 1e-9})...)
		switch name {
		case "us-airports":
			report(dp.Triangles(), 201, forCounts, dp.Recursive{})
		case "ca-grqc":
			report(dp.Degrees(), 100, forDegrees, dp.ThetaCumulative{MaxTheta: 20},
				dp.ThetaOmega{MaxTheta: 20, Ratios: "1.001,1.01,1.1,1.3,1.5"})
			report(dp.Degrees(), 100, forDegrees, dp.SortedDegrees{}, dp.CumulativeDegrees{})
			report(dp.Triangles(), 51, forCounts[2:], dp.Recursive{Unit: dp.Node}, dp.R2T{}, dp.GEMPack{},
				dp.TwoRounds{})
		case "cit-hepth":
			report(dp.Degrees(), 100, forDegrees, dp.Truncation{Theta: 4}, dp.Truncation{Theta: 64},
				dp.Truncation{Theta: 256})
		}
	}
}

// BenchmarkBlocks reports the error of theta-blocks over that of theta-cumulative:
// the median over the paper's graphs at ε = 0.1 and 1, and the worst.
func BenchmarkBlocks(b *testing.B) {
	for b.Loop() {
		var ratios []float64
		for _, name := range paperGraphs {
			g := load(b, name)
			theirs := errorsOf(b, g, dp.Degrees(), dp.ThetaCumulative{}, 100, 0.1, 1).Points
			for i, ours := range errorsOf(b, g, dp.Degrees(), dp.ThetaBlocks{}, 100, 0.1, 1).Points {
				ratios = append(ratios, ours.Error/theirs[i].Error)
			}
		}
		b.ReportMetric(median(ratios), "median")
		b.ReportMetric(slices.Max(ratios), "worst")
	}
}

// BenchmarkWithoutNodeTable reports what it costs the usual mechanisms to hide the number of nodes: their
// median error at ε = 1 on an edge list alone, over that with the nodes declared, on the paper's first six graphs.
func BenchmarkWithoutNodeTable(b *testing.B) {
	for _, r := range []dp.Request{
		{Query: dp.Degrees(), Mechanism: dp.ThetaBlocks{}, Epsilon: 1},
		{Query: dp.Degrees(), Mechanism: dp.CumulativeDegrees{}, Epsilon: 1},
		{Query: dp.Triangles(), Mechanism: dp.Ladder{}, Epsilon: 1},
	} {
		b.Run(r.Mechanism.Name(), func(b *testing.B) {
			for b.Loop() {
				for _, name := range paperGraphs[:6] {
					g := testgraph.EdgeListed(load(b, name))
					b.ReportMetric(medianError(b, g, r)/medianError(b, g.WithNodeSource(graph.Declared), r), name)
				}
			}
		})
	}
}

func medianError(tb testing.TB, g *graph.Graph, r dp.Request) float64 {
	tb.Helper()
	truth := check.Must(r.Query.Exact(tb.Context(), g))
	errs := make([]float64, 400)
	for seed := range errs {
		answer := check.Must(dp.Simulate(tb.Context(), g, r, uint64(seed)))
		errs[seed] = check.Defined(answer.ErrorFrom(truth))
	}
	return median(errs)
}
