package stats

import (
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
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
		even, odd = even+values[nodes[0]], odd+values[nodes[1]]
	}
	if len(nodes) == 1 {
		even += values[nodes[0]]
	}
	return even + odd
}
