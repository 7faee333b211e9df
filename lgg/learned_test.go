package lgg_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/cgt"
	"github.com/lgg-go/lggbench/lgg/gen/graphmaker"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// fitTimed fits a generator, and reports how long that took.
func fitTimed(b *testing.B, g *graph.Graph, generator gen.Generator, seed uint64) gen.Model {
	b.Helper()
	start := time.Now()
	model, err := lgg.Fit(b.Context(), g, generator, lgg.Seed(seed))
	check.OK(b, err)
	b.Logf("fitted in %.0f s", time.Since(start).Seconds())
	return model
}

// sampleTimed draws a graph, and reports what it is like.
func sampleTimed(b *testing.B, model gen.Model, n int, seed uint64) *graph.Graph {
	b.Helper()
	start := time.Now()
	g, err := lgg.Sample(b.Context(), model, n, lgg.Seed(seed))
	check.OK(b, err)
	b.Logf("sampled in %.0f s: %v; homophily %.5s, %d triangles, largest degree %v. %s", time.Since(start).Seconds(), g,
		stats.Homophily(g), check.Must(stats.CountTriangles(b.Context(), g)).Total(), stats.MaxDegree(g),
		strings.Join(g.Notes(), " "))
	return g
}

// The split is the public one, and the generators see predictions in place of its other labels.
func BenchmarkLearnedOnCora(b *testing.B) {
	cora := check.Must(lgg.Load(b.Context(), testgraph.Data(b, "cora", "derived", "cora_public_split.npz")))
	for seed := uint64(1); seed <= 2; seed++ {
		for name, generator := range map[string]gen.Generator{
			"cgt": cgt.CGT{}, "async": graphmaker.GraphMaker{}, "sync": graphmaker.GraphMaker{Variant: graphmaker.Sync},
		} {
			b.Run(fmt.Sprint(name, "/", seed), func(b *testing.B) {
				src := random.Seed(seed)
				accuracy := func(g *graph.Graph) float64 {
					classifier := check.Must(gnn.Train(b.Context(), gnn.GCN{}, g.EnsureSplit(cora.Shares(), src),
						gnn.Options{}, src))
					return check.Must(classifier.Accuracy(b.Context(), cora, graph.Test))
				}
				model, original := fitTimed(b, check.Must(utility.ConcealLabels(b.Context(), cora, src)), generator,
					seed), accuracy(cora)
				judge := func(model gen.Model) *graph.Graph {
					g := sampleTimed(b, model, gen.SizeFor(model, cora), seed)
					transfer := accuracy(g)
					b.Logf("GCN scores %.3f, and %.3f from the original", transfer, original)
					if transfer < 0.9*original {
						b.Error("that is under 0.9 of it")
					}
					return g
				}
				g := judge(model)
				if diffusion, ok := model.(*graphmaker.Model); ok {
					check.Near(b, "edges for each of Cora's", float64(g.NumEdges())/float64(cora.NumEdges()), 1, 0.1)
					judge(check.Must(diffusion.With(graphmaker.Sampler{Margin: 4})))
					sampleTimed(b, check.Must(diffusion.With(graphmaker.Sampler{Margin: 4, Uncorrected: true})),
						cora.NumNodes(), seed)
				}
			})
		}
	}
}

// Run one at a time: the peak is the process's.
func BenchmarkLearnedAtScale(b *testing.B) {
	photo := func(b *testing.B) *graph.Graph {
		b.Helper()
		return check.Must(lgg.Load(b.Context(), testgraph.Data(b, "amazon-photo", "amazon_electronics_photo.npz")))
	}
	arxiv := func(*testing.B) *graph.Graph { return check.Must(madeup.Arxiv.Graph()) }
	for _, c := range []struct {
		name      string
		load      func(*testing.B) *graph.Graph
		generator gen.Generator
	}{
		{"photo", photo, cgt.CGT{}},
		{"photo", photo, graphmaker.GraphMaker{Steps: 3}},
		{"arxiv", arxiv, cgt.CGT{Updates: 100}},
		{"arxiv", arxiv, graphmaker.Sparse{GraphMaker: graphmaker.GraphMaker{Steps: 3, Updates: 30}}},
	} {
		b.Run(c.name+"/"+c.generator.Name(), func(b *testing.B) {
			g := c.load(b)
			b.Logf("%v; homophily %.5s", g, stats.Homophily(g))
			model := fitTimed(b, g, c.generator, 1)
			sampleTimed(b, model, gen.SizeFor(model, g), 1)
			b.ReportMetric(float64(check.Must(sys.PeakMemory()))/1e9, "peak-GB")
		})
	}
}
