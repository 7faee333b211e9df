// Package graphset makes the sets of small graphs on which papers evaluate methods
// that learn from many graphs. Each depends on its seed alone, and its nodes are
// numbered at random. Start with [Cycles], and give its Train to a learner of package patch.
package graphset

import (
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A Set is graphs of one family, drawn independently. Where a family has few
// shapes, as cycles and grids do, its held-out graphs repeat its training graphs.
type Set struct {
	Name        string
	Train, Test []*graph.Graph          // 200 and 100.
	Valid       func(*graph.Graph) bool // Whether a graph belongs to the family. Nil if nothing decides that.
}

// How many graphs a set has.
const (
	numTrain = 200
	numTest  = 100
)

// between draws a whole number from low to high, both raised to least if they are below it.
func between(least, low, high int, rng *rand.Rand) int {
	low = max(least, low)
	return low + rng.IntN(max(low, high)-low+1)
}

// A family draws one graph's number of nodes and its edges.
type family func(*rand.Rand) (int, []graph.Edge)

func newSet(name string, valid func(*graph.Graph) bool, src random.Source, draw family) Set {
	graphs := make([]*graph.Graph, numTrain+numTest)
	for i := range graphs {
		g := smallgraph.New(draw(src.For(name).At(i).Rand()))
		graphs[i] = stats.LargestComponent(g).Shuffled(src.For("numbers").At(i)).WithName(name)
	}
	return Set{name, graphs[:numTrain:numTrain], graphs[numTrain:], valid}
}

// Cycles returns cycles of low to high nodes, and at least 3. DeepGMG's have 10 to 20.
func Cycles(low, high int, src random.Source) Set {
	return newSet("cycles", IsCycle, src, func(rng *rand.Rand) (n int, edges []graph.Edge) {
		n = between(3, low, high, rng)
		for v := range n {
			edges = append(edges, pairs.Of(v, (v+1)%n))
		}
		return n, edges
	})
}

// Grids returns square lattices with low to high nodes a side, and at least 2. GraphRNN's have 10 to 19.
func Grids(low, high int, src random.Source) Set {
	return newSet("grids", IsGrid, src, func(rng *rand.Rand) (n int, edges []graph.Edge) {
		width := between(2, low, high, rng)
		n = width * between(2, low, high, rng)
		for v := range n {
			if v%width > 0 {
				edges = append(edges, pairs.Of(v-1, v))
			}
			if v >= width {
				edges = append(edges, pairs.Of(v-width, v))
			}
		}
		return n, edges
	})
}

// Communities returns GraphRNN's community-small, as its authors' code makes it:
// two groups of the same 6 to 10 nodes, with each pair in a group joined with
// probability 0.8, and one edge between the groups.
func Communities(src random.Source) Set {
	return newSet("communities", nil, src, func(rng *rand.Rand) (n int, edges []graph.Edge) {
		k := between(2, 6, 10, rng)
		for v := range 2 * k {
			for u := v / k * k; u < v; u++ {
				if rng.Float64() < 0.8 {
					edges = append(edges, pairs.Of(u, v))
				}
			}
		}
		return 2 * k, append(edges, pairs.Of(rng.IntN(k), k+rng.IntN(k)))
	})
}

// Trees returns trees of low to high nodes, uniform among the labelled ones. ILE's have 64.
//
// Reference: Aldous, SIAM Journal on Discrete Mathematics 3(4), 1990.
func Trees(low, high int, src random.Source) Set {
	return newSet("trees", IsTree, src, func(rng *rand.Rand) (n int, edges []graph.Edge) {
		n = between(1, low, high, rng)
		met := make([]bool, n)
		met[0] = true
		for at := 0; len(edges) < n-1; {
			next := rng.IntN(n)
			if !met[next] {
				edges = append(edges, pairs.Of(at, next))
				met[next] = true
			}
			at = next
		}
		return n, edges
	})
}

// Planar returns the Delaunay triangulations of low to high random points in a
// square, and at least 3. Those of SPECTRE and ILE have 64. Time O(n³) for each.
func Planar(low, high int, src random.Source) Set {
	return newSet("planar", IsConnectedPlanar, src, func(rng *rand.Rand) (n int, edges []graph.Edge) {
		points := make([]complex128, between(3, low, high, rng))
		for i := range points {
			points[i] = complex(rng.Float64(), rng.Float64())
		}
		return len(points), delaunay(points)
	})
}

// delaunay returns the sides of each triangle whose circumcircle holds no other point.
func delaunay(points []complex128) (edges []graph.Edge) {
	cross := func(p, q complex128) float64 { return real(p)*imag(q) - imag(p)*real(q) }
	square := func(p complex128) float64 { return real(p)*real(p) + imag(p)*imag(p) }
	empty := func(i, j, k int) bool {
		b, c := points[j]-points[i], points[k]-points[i]
		centre := (b*complex(square(c), 0) - c*complex(square(b), 0)) * complex(0, 1/(2*cross(b, c)))
		for l, p := range points {
			if square(p-points[i]-centre) < square(centre) && l != i && l != j && l != k {
				return false
			}
		}
		return true
	}
	for k := range points {
		for j := range k {
			for i := range j {
				if empty(i, j, k) {
					edges = append(edges, pairs.Of(i, j), pairs.Of(j, k), pairs.Of(i, k))
				}
			}
		}
	}
	return edges
}
