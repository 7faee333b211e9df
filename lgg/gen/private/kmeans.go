package private

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/random"
)

// kMeans returns the cluster, of k, for each row of a matrix. Some clusters may be empty. It takes up to 30 of Lloyd's
// steps from the seeds of k-means++, each in time O(k) for an entry.
//
// Reference: Arthur and Vassilvitskii, SODA 2007.
func kMeans(ctx context.Context, matrix []int, width, k int, rng *rand.Rand) []int32 {
	points := make([]float64, len(matrix))
	for i, x := range matrix {
		points[i] = float64(x)
	}
	rows := slices.Collect(slices.Chunk(points, width))
	clusters := make([]int32, len(rows))
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(rows)) // From each row to its centre, squared.
	attract := func(cluster int, center []float64) {
		for v, row := range rows {
			gap := 0.0
			for j, x := range row {
				gap += (x - center[j]) * (x - center[j])
			}
			if gap < gaps[v] {
				clusters[v], gaps[v] = int32(cluster), gap
			}
		}
	}
	attract(0, rows[rng.IntN(len(rows))])
	for cluster := 1; cluster < k && floats.Sum(gaps) > 0; cluster++ {
		attract(cluster, rows[random.NewWeighted(gaps).Pick(rng.Uint64())])
	}
	var before []int32
	for step := 0; step < 30 && !slices.Equal(before, clusters) && ctx.Err() == nil; step++ {
		before = append(before[:0], clusters...)
		sums, sizes := make([]float64, k*width), make([]float64, k)
		for v, cluster := range clusters {
			floats.Add(sums[int(cluster)*width:][:width], rows[v])
			sizes[cluster]++
			gaps[v] = math.Inf(1)
		}
		for cluster, size := range sizes {
			if size > 0 {
				center := sums[cluster*width:][:width]
				attract(cluster, floats.ScaleTo(center, 1/size, center))
			}
		}
	}
	return clusters
}
