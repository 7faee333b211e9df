package cgt

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// blobs returns rows near five far-apart points, in more columns than are kept.
func blobs(n int) graph.Matrix {
	x, rng := graph.NewMatrix(n, components+12), random.Seed(1).Rand()
	for v := range n {
		for j := range x.Cols {
			x.Row(v)[j] = float32(rng.NormFloat64())
		}
		x.Row(v)[x.Cols-1-v%5] += 100
	}
	return x
}

func TestEveryTokenIsTheMeanOfEnoughNodes(t *testing.T) {
	for _, c := range []struct{ n, clusters, size, want int }{{203, 512, 4, 50}, {203, 7, 29, 7}, {3, 512, 4, 1}} {
		x := blobs(c.n)
		centroids, tokens, err := quantize(t.Context(), x, c.n, c.clusters, c.size, random.Seed(1))
		check.OK(t, err)
		check.Equal(t, "tokens", centroids.Rows, c.want)
		members := make([][]int32, centroids.Rows)
		for v, token := range tokens {
			members[token] = append(members[token], int32(v))
		}
		for token, cluster := range members {
			check.Equal(t, "large enough", len(cluster) >= min(c.size, c.n), true)
			check.Near(t, "centroid", centroids.Row(token), rows.Mean(x, cluster), 1e-3)
		}
	}
}

func TestNodesOutsideTheSampleJoinTheirOwnKind(t *testing.T) {
	x := blobs(quantizedSample + 500)
	centroids, tokens, err := quantize(t.Context(), x, x.Rows, 60, 1, random.Seed(1))
	check.OK(t, err)
	for v, token := range tokens {
		check.Near(t, "the column of the node's blob", centroids.Row(int(token))[x.Cols-1-v%5], 100, 5)
	}
}

// Ten rows span fewer directions than are kept, so nothing may be lost.
func TestProjectionKeepsTheDistancesOfFewRows(t *testing.T) {
	x, nodes := blobs(10), []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	z := check.Must(principalProjection(t.Context(), x, nodes, random.Seed(1)))(nodes)
	distance := func(m graph.Matrix, v int) (sum float64) {
		for j, value := range m.Row(v) {
			sum = math.Hypot(sum, float64(value-m.Row(0)[j]))
		}
		return sum
	}
	for v := range nodes {
		check.Near(t, "distance", distance(z, v)/distance(z, 1), distance(x, v)/distance(x, 1), 1e-3)
	}
}
