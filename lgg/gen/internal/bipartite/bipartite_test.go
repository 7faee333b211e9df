package bipartite_test

import (
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/bipartite"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

const sources, targets = 60, 40

// halves puts the even nodes of each side in one tile, and the odd ones in another.
func halves() (tiles [2][]int32) {
	for side, n := range []int32{sources, targets} {
		for v := range n {
			tiles[side] = append(tiles[side], v%2)
		}
	}
	return tiles
}

func randomEdges() (edges []graph.Edge) {
	rng := random.Seed(1).Rand()
	for range 400 {
		edges = append(edges, graph.Edge{U: rng.Int32N(sources), V: min(rng.Int32N(targets), rng.Int32N(targets))})
	}
	return edges
}

// totals returns the degrees, and the edges between the tiles.
func totals(edges []graph.Edge) map[[2]int32]int {
	counts := map[[2]int32]int{}
	for _, e := range edges {
		counts[[2]int32{0, e.U}]++
		counts[[2]int32{1, e.V}]++
		counts[[2]int32{2 + e.U%2, e.V % 2}]++
	}
	return counts
}

// butterflies counts by brute force, and fails if an edge repeats.
func butterflies(t *testing.T, edges []graph.Edge) (count float64) {
	t.Helper()
	for i, e := range edges {
		for _, f := range edges[:i] {
			if e == f {
				t.Fatalf("%v repeats", e)
			}
			if e.U != f.U && e.V != f.V && slices.Contains(edges, graph.Edge{U: e.U, V: f.V}) &&
				slices.Contains(edges, graph.Edge{U: f.U, V: e.V}) {
				count += 0.5
			}
		}
	}
	return count
}

func TestRepeatsGoAndButterfliesComeWhileDegreesAndTilesStay(t *testing.T) {
	rng := random.Seed(1).Rand()
	simple := bipartite.Simplify(t.Context(), randomEdges(), halves(), false, rng)
	check.Equal(t, "totals", totals(simple), totals(randomEdges()))
	before := butterflies(t, simple)
	for _, c := range []struct {
		factor  float64
		movable [2]bool
	}{{0.9, [2]bool{true, false}}, {1.3, [2]bool{false, true}}, {1.3, [2]bool{true, true}}} {
		g := bipartite.New(simple, sources, targets)
		check.OK(t, g.Trade(t.Context(), int64(c.factor*before), halves(), c.movable, rng))
		check.Near(t, "butterflies", butterflies(t, g.Edges())/before, c.factor, 0.007)
		for side, neighbors := range bipartite.New(simple, sources, targets) {
			for v := range neighbors {
				check.Equal(t, "degree", len(g[side][v]), len(neighbors[v]))
			}
		}
	}
}

func TestWhatCannotBeSwappedIsDropped(t *testing.T) {
	edges, tiles := []graph.Edge{{U: 0, V: 1}, {U: 0, V: 1}, {U: 0, V: 0}}, [2][]int32{{0, 0}, {0, 0}}
	check.Equal(t, "edges", bipartite.Simplify(t.Context(), edges, tiles, true, random.Seed(1).Rand()),
		[]graph.Edge{{U: 0, V: 1}})
}
