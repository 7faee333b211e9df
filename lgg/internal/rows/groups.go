// Package rows clusters the rows of a matrix of features, and finds their nearest neighbours.
package rows

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// BisectingKMeans clusters some rows of x, with each cut moved inwards where a side would be too small.
// A group has from k to 2k − 1 rows, unless there are fewer than k. It reorders members. Time O(nd log n).
func BisectingKMeans(ctx context.Context, x graph.Matrix, members []int32, k int, rng *rand.Rand) [][]int32 {
	if len(members) < 2*k || x.Cols == 0 || ctx.Err() != nil {
		return [][]int32{members}
	}
	type placed struct {
		row int32
		at  float32
	}
	line, least := make([]placed, len(members)), max(k, len(members)/8)
	rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	cut := len(members) / 2
	for range 6 {
		near, direction := vector(Mean(x, members[:cut])), vector(Mean(x, members[cut:]))
		blas32.Axpy(-1, near, direction)
		middle := blas32.Dot(near, direction) + blas32.Dot(direction, direction)/2
		for i, row := range members {
			line[i] = placed{row, blas32.Dot(vector(x.Row(int(row))), direction)}
		}
		slices.SortFunc(line, func(a, b placed) int { return cmp.Or(cmp.Compare(a.at, b.at), int(a.row-b.row)) })
		for i, p := range line {
			members[i] = p.row
		}
		cut, _ = slices.BinarySearchFunc(line, middle, func(p placed, at float32) int { return cmp.Compare(p.at, at) })
		cut = min(max(cut, least), len(members)-least)
	}
	return append(BisectingKMeans(ctx, x, members[:cut], k, rng), BisectingKMeans(ctx, x, members[cut:], k, rng)...)
}

// Mean returns the mean of some rows of x.
func Mean(x graph.Matrix, members []int32) []float32 {
	mean := make([]float32, x.Cols)
	for _, row := range members {
		blas32.Axpy(1/float32(len(members)), vector(x.Row(int(row))), vector(mean))
	}
	return mean
}

func vector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}
