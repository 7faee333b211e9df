package stats

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// A Distribution is the values that one statistic takes at a graph's nodes.
type Distribution struct {
	Values []float64 // Ascending.
	// Half is nil if Values is exact. Otherwise it is the same estimate from half the
	// sample, and its distance from Values shows the size of the error.
	Half []float64
	// Undefined says why there are no values, if there are none.
	Undefined string
}

// Distributions holds the four node-level statistics of LGGBench for one graph.
type Distributions struct {
	Graph                                      *graph.Graph
	Degree, Clustering, Closeness, Betweenness Distribution
}

// Distributions computes those of each graph. Past the limits of [Options], clustering
// and closeness are exact at a sample of nodes, and betweenness is estimated at all
// nodes from a sample of sources. Its noise depends on their number, so all the graphs get
// the same number.
func (o Options) Distributions(ctx context.Context, graphs ...*graph.Graph) ([]Distributions, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	ctx, task := progress.Start(ctx, "Distributions", len(graphs))
	defer task.End()
	sources := math.MaxInt
	for _, g := range graphs {
		sources = min(sources, o.sources(g))
	}
	all := make([]Distributions, len(graphs))
	for i, g := range graphs {
		task.Report(i, g.Name())
		noteSkeleton(ctx, g, "Each distribution")
		var err error
		sample := SampleNodes(g, sources, o.Random.For("sources").At(i))
		compute := func(ctx context.Context, g *graph.Graph) (Distributions, error) {
			return o.distributions(ctx, g, sample)
		}
		if all[i], err = keep(ctx, g, kept.Key{"distributions", o, sample}, compute); err != nil {
			return nil, err
		}
		all[i].Graph = g
	}
	return all, nil
}

func (o Options) distributions(ctx context.Context, g *graph.Graph, sources []int32) (d Distributions, err error) {
	if g.NumNodes() == 0 {
		none := Distribution{Undefined: noNodes.Reason()}
		return Distributions{g, none, none, none, none}, nil
	}
	byNode, _ := degrees(ctx, g)
	d = Distributions{Graph: g, Degree: atSample(g, byNode)}
	if d.Clustering, err = o.clusteringDistribution(ctx, g); err != nil {
		return d, err
	}
	paths, err := ShortestPaths(ctx, g, sources)
	if err != nil {
		return d, err
	}
	d.Closeness = atSample(g, paths.Closeness())
	if d.Betweenness, err = betweennessDistribution(ctx, g, sources); errors.Is(err, ErrTooManyPaths) {
		d.Betweenness, err = Distribution{Undefined: err.Error()}, nil
	}
	return d, err
}

// atSample takes exact values at all of g's nodes, or at a sample in random order.
func atSample(g *graph.Graph, values []float64) (d Distribution) {
	if len(values) < g.NumNodes() {
		d.Half = slices.Sorted(slices.Values(values[:len(values)/2]))
	}
	slices.Sort(values)
	d.Values = values
	return d
}

func (o Options) clusteringDistribution(ctx context.Context, g *graph.Graph) (Distribution, error) {
	if o.countsTriangles(g) {
		triangles, err := CountTriangles(ctx, g)
		return atSample(g, triangles.Clustering()), err
	}
	values, err := clusteringAt(ctx, g, SampleNodes(g, mostSources, o.Random.For("clustering")))
	return atSample(g, values), err
}

func betweennessDistribution(ctx context.Context, g *graph.Graph, sources []int32) (Distribution, error) {
	if len(sources) == g.NumNodes() {
		scores, err := Betweenness(ctx, g)
		return Distribution{Values: rounded(scores)}, err
	}
	half := len(sources) / 2
	first, err := BetweennessFrom(ctx, g, sources[:half])
	if err != nil {
		return Distribution{}, err
	}
	whole, err := BetweennessFrom(ctx, g, sources[half:])
	if err != nil {
		return Distribution{}, err
	}
	share := float64(half) / float64(len(sources))
	floats.Scale(1-share, whole)
	floats.AddScaled(whole, share, first)
	return Distribution{Values: rounded(whole), Half: rounded(first)}, nil
}

// rounded cuts sums to seven digits and sorts them, so that those that differ only by the order of their terms tie.
func rounded(values []float64) []float64 {
	for i, x := range values {
		values[i] = float64(float32(x))
	}
	slices.Sort(values)
	return values
}
