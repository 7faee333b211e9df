package cgt

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

const (
	quantizedSample = 5000 // Nodes that the clusters are fitted to.
	components      = 128  // Principal components, in which distances are measured.
	rounds          = 8    // Of k-means.
)

// quantize returns the features of up to so many tokens, each the mean of at least
// size rows of x unless x has fewer, and each of the n nodes' tokens.
func quantize(
	ctx context.Context, x graph.Matrix, n, clusters, size int, src random.Source,
) (centroids graph.Matrix, tokens []int32, err error) {
	tokens = make([]int32, n)
	if x.Cols == 0 {
		return graph.Matrix{Rows: 1}, tokens, nil
	}
	nodes := src.For("sample").Shuffled(n)
	sample := nodes[:min(n, quantizedSample)]
	project, err := principalProjection(ctx, x, sample, src.For("directions"))
	if err != nil {
		return centroids, nil, err
	}
	points := project(sample)
	k := max(1, min(clusters, len(sample)/size))
	centres := graph.Matrix{Rows: k, Cols: points.Cols, Data: points.Data[:k*points.Cols]}
	var members [][]int32
	for range rounds {
		if err := ctx.Err(); err != nil {
			return centroids, nil, err
		}
		members = assign(distances(points, centres), min(size, len(sample)))
		centres = means(points, members)
	}
	for token, cluster := range members {
		for i, place := range cluster {
			cluster[i] = sample[place]
			tokens[cluster[i]] = int32(token)
		}
	}
	rest := nodes[len(sample):]
	err = parallel.For(ctx, len(rest), 1024, func(b parallel.Block) {
		d := distances(project(rest[b.Lo:b.Hi]), centres)
		for i, v := range rest[b.Lo:b.Hi] {
			tokens[v] = int32(nearest(d.Row(i)))
		}
	})
	return means(x, members), tokens, err
}

func means(x graph.Matrix, clusters [][]int32) graph.Matrix {
	m := graph.Matrix{Rows: len(clusters), Cols: x.Cols}
	for _, cluster := range clusters {
		m.Data = append(m.Data, rows.Mean(x, cluster)...)
	}
	return m
}

// distances returns the squared distance from each point to each centre, less the point's squared length.
func distances(points, centres graph.Matrix) graph.Matrix {
	d := timesTransposed(points, centres)
	for c := range centres.Rows {
		square := dot(centres.Row(c), centres.Row(c))
		for i := range d.Rows {
			d.Row(i)[c] = square - 2*d.Row(i)[c]
		}
	}
	return d
}

func nearest(distances []float32) int { return slices.Index(distances, slices.Min(distances)) }

// assign gives each point to its nearest centre. Then each cluster of under size
// points takes, from those that can spare one, the points that cost least to move.
// That is greedy, where the authors solve a flow problem.
func assign(d graph.Matrix, size int) [][]int32 {
	owner, counts := make([]int, d.Rows), make([]int, d.Cols)
	for i := range owner {
		owner[i] = nearest(d.Row(i))
		counts[owner[i]]++
	}
	for c := range counts {
		for ; counts[c] < size; counts[c]++ {
			best, least := -1, float32(0)
			for i, from := range owner {
				if counts[from] > size {
					if cost := d.Row(i)[c] - d.Row(i)[from]; best < 0 || cost < least {
						best, least = i, cost
					}
				}
			}
			counts[owner[best]]--
			owner[best] = c
		}
	}
	members := make([][]int32, d.Cols)
	for i, c := range owner {
		members[c] = append(members[c], int32(i))
	}
	return members
}
