package stats

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Assortativity returns Pearson's correlation of the degrees at the two ends of an
// edge, taken both ways. It is undefined if all those degrees are equal. Time O(n + m).
//
// Reference: Newman, Physical Review Letters 89(20), 2002.
func Assortativity(g *graph.Graph) result.Value {
	if g.NumEdges() == 0 {
		return noEdges
	}
	mean := 1 + float64(Wedges(g))/float64(g.NumEdges()) // Of the degree at an end.
	excess, variance := make([]float64, g.NumNodes()), 0.0
	for v := range excess {
		excess[v] = float64(g.Degree(v)) - mean
		variance += float64(g.Degree(v)) * excess[v] * excess[v]
	}
	if variance == 0 {
		return equalDegrees
	}
	covariance := parallel.Sum(len(excess), 4096, func(b parallel.Block) (sum float64) {
		for u := b.Lo; u < b.Hi; u++ {
			sum += excess[u] * sumOver(g.Neighbors(u), excess)
		}
		return sum
	})
	return result.Number(covariance / variance)
}

// sumOver adds the values of some nodes, in two sums that the processor can run side by side.
func sumOver(nodes []int32, values []float64) float64 {
	var even, odd float64
	for ; len(nodes) >= 2; nodes = nodes[2:] {
		even += values[nodes[0]]
		odd += values[nodes[1]]
	}
	if len(nodes) == 1 {
		even += values[nodes[0]]
	}
	return even + odd
}

// Homophily returns the share of edges whose ends are in the same class, among
// those with a label at both ends. Time O(n + m).
//
// Reference: Zhu et al., NeurIPS 2020, definition 1.
func Homophily(g *graph.Graph) result.Value {
	labels := g.Labels().Of
	if labels == nil {
		return result.Undefined("the graph has no labels")
	}
	alike, labeled := 0, 0
	for e := range g.Edges() {
		if a, b := labels[e.U], labels[e.V]; a != graph.Unlabeled && b != graph.Unlabeled {
			labeled++
			if a == b {
				alike++
			}
		}
	}
	if labeled == 0 {
		return result.Undefined("no edge has a label at both ends")
	}
	return result.Number(float64(alike) / float64(labeled))
}

// FeatureCorrelation returns the correlation of features across edges, beyond what classes explain:
// Σ r·s / Σ (r·r + s·s)/2, where r and s are the features of an edge's ends less their classes' means.
// Nodes without a label count as one class. It is near 0 if features are drawn class by class.
// Time O(md) for d features.
func FeatureCorrelation(ctx context.Context, g *graph.Graph) (result.Value, error) {
	return kept.Do(ctx, kept.Key{"feature correlation", g}, func(ctx context.Context) (result.Value, error) {
		return featureCorrelation(ctx, g, 0, random.Source{})
	})
}

func affordableFeatureCorrelation(ctx context.Context, g *graph.Graph, o Options) (result.Value, error) {
	if o.Exact || g.NumEdges() <= sampledEdges || float64(g.NumEdges())*float64(g.Features().Cols) <= exactSteps {
		return FeatureCorrelation(ctx, g)
	}
	return featureCorrelation(ctx, g, sampledEdges, o.Random.For("edges"))
}

// featureCorrelation uses so many random edges, or for 0 all.
func featureCorrelation(ctx context.Context, g *graph.Graph, edges int, src random.Source) (result.Value, error) {
	if g.Features().Cols == 0 {
		return result.Undefined("the graph has no features"), nil
	}
	if g.NumEdges() == 0 {
		return noEdges, nil
	}
	units, population := g.NumNodes(), g.NumNodes() // A unit of the sums is a node with its edges to higher ones,
	if edges > 0 {
		units, population = edges, 1<<62 // or one edge, drawn with replacement.
	}
	means := classMeans(g)
	products, squares := make([]float64, units), make([]float64, units)
	add := func(unit, u, v int) {
		x, y := g.Features().Row(u), g.Features().Row(v)
		xMean, yMean := means.Row(g.Label(u)+1), means.Row(g.Label(v)+1)
		var product, square float64
		for j := range x {
			r, s := float64(x[j])-float64(xMean[j]), float64(y[j])-float64(yMean[j])
			product += r * s
			square += r*r + s*s
		}
		products[unit] += product
		squares[unit] += square / 2
	}
	byDegree, _ := weightedNodes(g, func(v int) int64 { return int64(g.Degree(v)) })
	err := parallel.For(ctx, units, 256, func(b parallel.Block) {
		rng := src.At(b.Index).Rand()
		for unit := b.Lo; unit < b.Hi; unit++ {
			if edges > 0 {
				u := byDegree(rng)
				add(unit, u, int(g.Neighbors(u)[rng.IntN(g.Degree(u))]))
				continue
			}
			for _, v := range g.Neighbors(unit) {
				if int(v) > unit {
					add(unit, unit, int(v))
				}
			}
		}
	})
	if floats.Sum(squares) == 0 {
		return result.Undefined("the features do not vary within any class"), err
	}
	return sampleRatio(products, squares, population), err
}

// classMeans returns the mean features of the nodes without a label, and then of each class.
func classMeans(g *graph.Graph) graph.Matrix {
	members := make([][]int32, len(g.Labels().Classes)+1)
	for v := range g.NumNodes() {
		members[g.Label(v)+1] = append(members[g.Label(v)+1], int32(v))
	}
	means, deviations := graph.NewMatrix(len(members), g.Features().Cols), make([]float32, g.Features().Cols)
	for class, rows := range members {
		g.Features().Moments(rows, means.Row(class), deviations)
	}
	return means
}
