package stats_test

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// copiesBySets counts subgraphs by trying every set of nodes.
func copiesBySets(g *graph.Graph, k int) (stars, kTriangles, cliques int64) {
	for set := range uint(1) << g.NumNodes() {
		size, hubs := bits.OnesCount(set), int64(0) // Hubs are joined to all the rest of the set.
		for v := range g.NumNodes() {
			reach := uint(1) << v
			for _, u := range g.Neighbors(v) {
				reach |= 1 << u
			}
			if set>>v&1 == 1 && set&^reach == 0 {
				hubs++
			}
		}
		switch {
		case size == k && int(hubs) == k:
			cliques++
		case size == k+1:
			stars += hubs
		case size == k+2:
			kTriangles += hubs * (hubs - 1) / 2
		}
	}
	return stars, kTriangles, cliques
}

func TestSubgraphCountsMatchBruteForce(t *testing.T) {
	ctx := t.Context()
	check.Property(t, func(t *rapid.T) {
		g, k := testgraph.Bare(t, 11), rapid.IntRange(2, 5).Draw(t, "k")
		stars, kTriangles, cliques := copiesBySets(g, k)
		check.Equal(t, "stars", stats.CountStars(g, k).Int64(), stars)
		check.Equal(t, "k-triangles", check.Must(stats.CountKTriangles(ctx, g, k)).Int64(), kTriangles)
		check.Equal(t, "cliques", check.Must(stats.CountCliques(ctx, g, k)), cliques)
		listed := map[string]bool{}
		check.OK(t, stats.EachClique(ctx, g, k, func(nodes []int32) {
			listed[fmt.Sprint(slices.Sorted(slices.Values(nodes)))] = true
			for i, u := range nodes {
				for _, v := range nodes[:i] {
					check.Equal(t, "joined", g.HasEdge(int(u), int(v)), true)
				}
			}
		}))
		check.Equal(t, "distinct cliques listed", int64(len(listed)), cliques)
	})
}

func TestSubgraphCountsOnAnyCores(t *testing.T) {
	g := testgraph.Planted(900, 1)
	check.SameOnAnyCores(t, "counts", func() string {
		return fmt.Sprint(check.Must(stats.CountCliques(t.Context(), g, 3)),
			check.Must(stats.CommonNeighbors(t.Context(), g)))
	})
}

func TestStarsPassSixtyFourBits(t *testing.T) {
	star := testgraph.Joined(101, func(u, _ int) bool { return u == 0 })
	check.Equal(t, "C(100, 20)", stats.CountStars(star, 20).String(), "535983370403809682970")
}

func TestCliqueSizesAreChecked(t *testing.T) {
	check.Fails(t, check.Err(stats.CountCliques(t.Context(), testgraph.Parse("a-b"), 1)), "from 2 to 255")
}
