package advisor

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// mostSimulated is the most nodes or edges of a graph that is made from facts.
const mostSimulated = 5e6

func (f Facts) isTooLarge() bool { return float64(f.Nodes)*max(1, f.MeanDegree/2) > mostSimulated }

// Graph returns the random graph on which the advisor predicts errors. It needs the nodes and the mean degree. Its
// degrees are log-normal, and nodes of like degree form the dense groups that give its clustering.
func (f Facts) Graph(src random.Source) (*graph.Graph, error) {
	switch err := f.check(); {
	case err != nil:
		return nil, err
	case f.Nodes == 0 || f.MeanDegree == 0:
		return nil, errors.New("a simulated graph needs a rough number of nodes and a mean degree")
	case f.isTooLarge():
		return nil, errors.New(tooLarge)
	}
	return f.proxyGraph(src)
}

const tooLarge = "a graph of over five million nodes or edges is too large to simulate"

// proxyGraph returns a graph that roughly fits the facts. Its degrees are log-normal.
// Nodes of like degree form dense groups, which give the clustering, and their
// remaining stubs are paired at random, but for those that [shareNeighbors] moves.
// Time O(n + m) for a clustering not near 0.
func (f Facts) proxyGraph(src random.Source) (*graph.Graph, error) {
	degrees := f.degrees()
	rng := src.Rand()
	var edges []graph.Edge
	var stubs []int32
	for start := 0; start < f.Nodes; {
		size := max(1, int(math.Round(degrees[start]))+1)
		// A share p of a group's pairs gives its nodes a clustering of p³. Hubs have less.
		density := math.Cbrt(f.Clustering * min(1, math.Sqrt(2*f.MeanDegree/degrees[start])))
		size = min(size, f.Nodes-start)
		for v := start; v < start+size; v++ {
			for u := start; u < v && density > 0; u++ {
				if rng.Float64() < density {
					edges = append(edges, graph.Edge{U: int32(u), V: int32(v)})
				}
			}
			for range int(degrees[v] - density*float64(size-1) + rng.Float64()) {
				stubs = append(stubs, int32(v))
			}
		}
		start += size
	}
	rng.Shuffle(len(stubs), func(i, j int) { stubs[i], stubs[j] = stubs[j], stubs[i] })
	for pair := range slices.Chunk(stubs[:len(stubs)&^1], 2) {
		edges = append(edges, graph.Edge{U: pair[0], V: pair[1]})
	}
	shareNeighbors(edges, int32(f.Nodes-1), int32(f.Nodes-2))
	return graph.New(f.Nodes, edges)
}

// shareNeighbors moves the far ends of the second hub's edges, until it is joined
// to half of the first's neighbours. The noise for triangles follows the most that
// any pair shares. In DPGraph's graphs that is 0.3 to 0.75 of the largest degree,
// which is far more than random pairing gives.
func shareNeighbors(edges []graph.Edge, first, second int32) {
	var neighbors []int32
	for _, e := range edges {
		if e.U == first || e.V == first {
			neighbors = append(neighbors, e.U+e.V-first)
		}
	}
	neighbors = neighbors[:len(neighbors)/2]
	for i, e := range edges {
		if (e.U == second || e.V == second) && len(neighbors) > 0 {
			edges[i] = graph.Edge{U: second, V: neighbors[0]}
			neighbors = neighbors[1:]
		}
	}
}

// degrees returns the n quantiles of the log-normal law with the mean degree, in
// ascending order. Its spread makes the last the largest degree, if that is known.
func (f Facts) degrees() []float64 {
	n := float64(f.Nodes)
	spread := 1.0
	if f.MaxDegree > 0 {
		z := distuv.UnitNormal.Quantile(1 - 0.5/n)
		spread = z - math.Sqrt(max(0, z*z-2*math.Log(float64(f.MaxDegree)/f.MeanDegree)))
	}
	degrees := make([]float64, f.Nodes)
	for i := range degrees {
		degrees[i] = math.Exp(spread * distuv.UnitNormal.Quantile((float64(i)+0.5)/n))
	}
	floats.Scale(f.MeanDegree*n/floats.Sum(degrees), degrees)
	return num.Clamp(degrees, n-1)
}
