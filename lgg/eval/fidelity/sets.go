package fidelity

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A SetMMD is how far apart two sets of small graphs are by GraphRNN's protocol.
// Each number is what papers print as MMD: the squared discrepancy, with each
// graph's kernel with itself included. It is 0 for equal sets and at most 2.
//
// Later papers put total variation in place of the earth mover's distance, and
// their degree and clustering figures cannot be compared with these.
//
// Reference: You, Ying, Ren, Hamilton and Leskovec, ICML 2018, and their code.
type SetMMD struct {
	Degree     float64 // A Gaussian of width 1 on the earth mover's distance between degree histograms.
	Clustering float64 // Of width 0.1, between histograms of the nodes' clustering, with 100 bins.
	Orbits     float64 // Of width 30, on the Euclidean distance between [stats.MeanOrbits].
}

const clusteringBins = 100

// descriptors are what the protocol sees of a graph. The histograms are cumulative.
type descriptors struct{ degrees, clustering, orbits []float64 }

// CompareSets returns the [SetMMD] of two sets. Neither may be empty, or have a graph without nodes.
// Time is quadratic in the number of graphs.
func CompareSets(ctx context.Context, a, b []*graph.Graph) (SetMMD, error) {
	graphs := slices.Concat(a, b)
	empty := func(g *graph.Graph) bool { return g.NumNodes() == 0 }
	if len(a) == 0 || len(b) == 0 || slices.ContainsFunc(graphs, empty) {
		return SetMMD{}, errors.New("a set of graphs is empty, or has a graph without nodes")
	}
	degrees := 0
	for _, g := range graphs {
		degrees = max(degrees, len(stats.DegreeCounts(g)))
	}
	weights := slices.Repeat([]float64{1 / float64(len(a))}, len(a))
	weights = append(weights, slices.Repeat([]float64{-1 / float64(len(b))}, len(b))...)
	described := make([]descriptors, len(graphs))
	for i, g := range graphs {
		var err error
		if described[i], err = describe(ctx, g, degrees); err != nil {
			return SetMMD{}, err
		}
	}
	squared := func(part func(descriptors) []float64, norm, width float64) float64 {
		return max(0, parallel.Sum(len(graphs), 16, func(block parallel.Block) (sum float64) {
			for i := block.Lo; i < block.Hi && ctx.Err() == nil; i++ {
				for j, other := range described {
					distance := floats.Distance(part(described[i]), part(other), norm)
					sum += weights[i] * weights[j] * gaussian(distance*distance, width)
				}
			}
			return sum
		}))
	}
	return SetMMD{
		Degree:     squared(func(p descriptors) []float64 { return p.degrees }, 1, 1),
		Clustering: squared(func(p descriptors) []float64 { return p.clustering }, 1, 0.1*clusteringBins),
		Orbits:     squared(func(p descriptors) []float64 { return p.orbits }, 2, 30),
	}, ctx.Err()
}

func describe(ctx context.Context, g *graph.Graph, degrees int) (descriptors, error) {
	triangles, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return descriptors{}, err
	}
	orbits, err := stats.MeanOrbits(ctx, g)
	if err != nil {
		return descriptors{}, err
	}
	p := descriptors{make([]float64, degrees), make([]float64, clusteringBins), orbits[:]}
	share := 1 / float64(g.NumNodes())
	for v, closed := range triangles.At {
		d := g.Degree(v)
		p.degrees[d] += share
		p.clustering[min(clusteringBins*int(closed)/max(1, num.Pairs(d)), clusteringBins-1)] += share
	}
	floats.CumSum(p.degrees, p.degrees)
	floats.CumSum(p.clustering, p.clustering)
	return p, nil
}
