package stats_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// On up to four nodes, the sorted degrees tell the connected graphs from each other and from the rest.
func orbitsByListing(g *graph.Graph) (orbits [15]float64) {
	byDegrees := map[string][]int{
		"[1 1]": {0, 0}, "[1 1 2]": {1, 1, 2}, "[2 2 2]": {3, 3, 3},
		"[1 1 2 2]": {4, 4, 5, 5}, "[1 1 1 3]": {6, 6, 6, 7}, "[2 2 2 2]": {8, 8, 8, 8},
		"[1 2 2 3]": {9, 10, 10, 11}, "[2 2 3 3]": {12, 12, 13, 13}, "[3 3 3 3]": {14, 14, 14, 14},
	}
	for set := range 1 << g.NumNodes() {
		var degrees []int
		for v := range g.NumNodes() {
			if set>>v&1 == 1 {
				outside := func(u int32) bool { return set>>u&1 == 0 }
				degrees = append(degrees, len(slices.DeleteFunc(slices.Clone(g.Neighbors(v)), outside)))
			}
		}
		slices.Sort(degrees)
		for _, orbit := range byDegrees[fmt.Sprint(degrees)] {
			orbits[orbit] += 1 / float64(g.NumNodes())
		}
	}
	return orbits
}

func TestOrbitsEqualThoseFoundByListing(t *testing.T) {
	rng := random.Seed(1).Rand()
	for trial := range 110 {
		g := testgraph.Joined(trial%11, func(_, _ int) bool { return rng.Float64() < float64(1+trial/11)/10 })
		got := check.Must(stats.MeanOrbits(t.Context(), g))
		check.Near(t, fmt.Sprint(testgraph.EdgeList(g)), got, orbitsByListing(g), 1e-9)
	}
}

func TestPlanarGraphsAreAsManyAsKnown(t *testing.T) {
	for n, want := range []int{1, 1, 2, 8, 64, 1023, 32071} { // OEIS A066537.
		check.Equal(t, fmt.Sprint("labelled planar graphs of ", n), countPlanar(n), want)
	}
	petersen := testgraph.Parse("a-b b-c c-d d-e e-a a-f b-g c-h d-i e-j f-h h-j j-g g-i i-f")
	check.Equal(t, "Petersen's graph is planar", stats.IsPlanar(petersen), false)
}

func BenchmarkPlanarGraphsOfSevenNodes(b *testing.B) {
	check.Equal(b, "labelled planar graphs", countPlanar(7), 1823707)
}

func countPlanar(n int) (count int) {
	for set := range 1 << (n * (n - 1) / 2) {
		joined := func(u, v int) bool { return set>>(max(u, v)*(max(u, v)-1)/2+min(u, v))&1 == 1 }
		if stats.IsPlanar(testgraph.Joined(n, joined)) {
			count++
		}
	}
	return count
}
