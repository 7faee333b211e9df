package bench

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A control is a generator that tests the ranking: see [result.Rows.Checks].
// It runs in this process, without limits, and its costs are not measured.
type control interface {
	gen.Generator
	// takes reports whether a measure is applied to it.
	takes(Measure) bool
	// sampleTyped stands for Fit and Sample on a typed graph, of which most generators get only the skeleton.
	sampleTyped(input *graph.Graph, n int, src random.Source) (*graph.Graph, error)
}

func controls() []Method {
	return []Method{
		{Generator: randomGraph{name: result.RandomGraph}, Storable: true},
		{Generator: randomGraph{name: result.RandomTwin}, Storable: true},
		{Generator: edgeCopier{}, Storable: true},
	}
}

// A randomGraph keeps its input's edges per node, and the distributions of the labels and of each feature.
// It draws them all independently. It is its own model.
type randomGraph struct {
	name  string
	input *graph.Graph
}

func (r randomGraph) Name() string { return r.name }

func (randomGraph) takes(m Measure) bool {
	return !is[eval.Attack](&m) && slices.ContainsFunc(m.Metrics(), func(metric result.Metric) bool {
		return metric.Goal != result.Unranked && (metric.Aspect == result.Fidelity || metric.Aspect == result.Utility)
	})
}

func (r randomGraph) Fit(_ context.Context, g *graph.Graph, _ random.Source) (gen.Model, error) {
	return randomGraph{r.name, g}, nil
}

// Sample takes time O(m + nF) for F features.
func (r randomGraph) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	src = src.For(r.name)
	x, from := r.input.Features(), r.input.NumNodes()
	all := float64(max(1, num.Pairs(n)))
	density := min(0.99, float64(r.input.NumEdges())*float64(n)/float64(max(1, from))/all)
	draws := -float64(n) * float64(n) / 2 * math.Log1p(-density) // So many leave that density, less loops and repeats.
	if err := sys.CheckMemory("a random graph", 24*draws+4*float64(n)*float64(x.Cols+8)); err != nil {
		return nil, err
	}
	rng := src.Rand()
	edges := make([]graph.Edge, int(draws))
	for i := range edges {
		edges[i] = graph.Edge{U: rng.Int32N(int32(n)), V: rng.Int32N(int32(n))}
	}
	g, err := gen.Draft{Nodes: n, Edges: edges}.Finish(ctx, src)
	if err != nil || from == 0 {
		return g, err
	}
	if labels := r.input.Labels(); labels.Classes != nil {
		drawn := graph.Labels{Of: make([]int32, n), Classes: labels.Classes}
		for v := range drawn.Of {
			drawn.Of[v] = labels.Of[rng.IntN(from)]
		}
		if g, err = g.WithLabels(drawn); err != nil {
			return nil, err
		}
	}
	if x.Cols == 0 {
		return g, nil
	}
	return g.WithFeatures(drawnFeatures(x, n, rng))
}

// An edgeCopier hands back every edge. It shuffles the nodes, and gives nothing to know them by. It is its own model.
type edgeCopier struct{ input *graph.Graph }

func (edgeCopier) Name() string { return result.EdgeCopier }

func (edgeCopier) takes(m Measure) bool { return m.Name() == result.LeakKey }

func (edgeCopier) Fit(_ context.Context, g *graph.Graph, _ random.Source) (gen.Model, error) {
	return edgeCopier{g}, nil
}

// Sample keeps the input's size, whatever is asked.
func (c edgeCopier) Sample(ctx context.Context, _ int, src random.Source) (*graph.Graph, error) {
	return gen.Draft{Nodes: c.input.NumNodes(), Edges: pairs.All(c.input)}.Finish(ctx, src)
}
