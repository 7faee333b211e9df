package mosaic

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// standard columns are (y − mean)·weight, left uncomputed so that y's zeros can be skipped.
type standard struct {
	y                         graph.Matrix
	means, variances, weights []float64
}

// standardize divides each column by the mean of its own deviation and the typical one, so that rare words do not rule the factors.
func standardize(y graph.Matrix) standard {
	s := standard{y: y, weights: make([]float64, y.Cols)}
	s.means, s.variances = moments(y)
	typical := math.Sqrt(floats.Sum(s.variances) / float64(y.Cols))
	for j, variance := range s.variances {
		s.weights[j] = 2 / (math.Sqrt(variance) + typical)
	}
	return s
}

// project returns the leading principal directions, as columns, and each node's place along them. Directions fit
// the nodes that they came from too well, so half the nodes give them, and the others say how far nodes spread along them.
//
// Reference: Halko, Martinsson and Tropp, SIAM Review 53(2), 2011, algorithm 4.4.
func (s standard) project(ctx context.Context, where places, rank int, src random.Source) (directions, z graph.Matrix, err error) {
	const passes, parts, enough = 4, 4, 8192
	order, rng := src.For("halves").Shuffled(s.y.Rows), src.Rand()
	half := order[:min(enough, len(order)/2)]
	basis := table[float32](rank, s.y.Cols)
	for _, row := range basis {
		for j := range row {
			row[j] = float32(rng.NormFloat64())
		}
	}
	directions = orthonormal(basis)
	for range passes {
		place, sums, z := s.placer(directions), make([]graph.Matrix, parts), graph.NewMatrix(len(half), rank)
		parallel.Each(len(half), 256, func(b parallel.Block) {
			for i := b.Lo; i < b.Hi && ctx.Err() == nil; i++ {
				place(z.Row(i), int(half[i]))
			}
		})
		stress(z, half, where)
		err := parallel.For(ctx, len(half), len(half)/parts+1, func(b parallel.Block) {
			sum := graph.NewMatrix(s.y.Cols+1, rank)
			for i := b.Lo; i < b.Hi && !stopped(ctx, i); i++ {
				at := z.Row(i)
				addScaled(sum.Row(s.y.Cols), 1, at)
				for j, value := range s.y.Row(int(half[i])) {
					if value != 0 {
						addScaled(sum.Row(j), value, at)
					}
				}
			}
			sums[b.Index] = sum
		})
		if err != nil {
			return directions, z, err
		}
		for k, row := range basis {
			scale(row, 0.1) // What is left of the old basis keeps the new one of full rank.
			for _, sum := range sums {
				for j := range sum.Rows - 1 {
					row[j] += (sum.Row(j)[k] - float32(s.means[j])*sum.Row(s.y.Cols)[k]) * float32(s.weights[j])
				}
			}
		}
		directions = orthonormal(basis)
	}
	z = graph.NewMatrix(s.y.Rows, rank)
	place := s.placer(directions)
	err = parallel.For(ctx, z.Rows, 256, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			place(z.Row(v), v)
		}
	})
	if rank < s.y.Cols {
		deflate(z, half, order[len(half):])
	}
	return directions, z, err
}

// stress adds to the rows of some nodes a multiple of their kinds' and their tiles' means,
// so that directions in which those differ count for more than their variance.
func stress(z graph.Matrix, nodes []int32, at places) {
	const emphasis = 8
	plain := graph.Matrix{Rows: z.Rows, Cols: z.Cols, Data: slices.Clone(z.Data)}
	for _, all := range [][]int32{at.kind, at.tile} {
		of := make([]int32, len(nodes))
		for i, v := range nodes {
			of[i] = all[v]
		}
		means := meansBy(plain, of, int(slices.Max(all))+1)
		for i, group := range of {
			addScaled(z.Row(i), emphasis, means.Row(int(group)))
		}
	}
}

// placer returns a function that stores a node's place along the directions.
func (s standard) placer(directions graph.Matrix) func(at []float32, v int) {
	weighted, origin := graph.NewMatrix(directions.Rows, directions.Cols), make([]float32, directions.Cols)
	for j, weight := range s.weights {
		addScaled(weighted.Row(j), float32(weight), directions.Row(j))
		addScaled(origin, -float32(s.means[j]), weighted.Row(j))
	}
	return func(at []float32, v int) {
		copy(at, origin)
		addProduct(at, s.y.Row(v), weighted)
	}
}

// orthonormal makes the rows so, by Gram and Schmidt, and returns them as columns.
func orthonormal(rows [][]float32) graph.Matrix {
	columns := graph.NewMatrix(len(rows[0]), len(rows))
	for k, row := range rows {
		for range 2 {
			for _, earlier := range rows[:k] {
				addScaled(row, -float32(dot(row, earlier)), earlier)
			}
		}
		scale(row, float32(1/math.Sqrt(dot(row, row)+1e-30)))
		for j, x := range row {
			columns.Row(j)[k] = x
		}
	}
	return columns
}

// deflate scales each column of the fitted rows down to the spread of the others.
func deflate(z graph.Matrix, fitted, others []int32) {
	mean, wide, fair := make([]float32, z.Cols), make([]float32, z.Cols), make([]float32, z.Cols)
	z.Moments(fitted, mean, wide)
	z.Moments(others, mean, fair)
	for _, v := range fitted {
		for k := range wide {
			if wide[k] > fair[k] {
				z.Row(int(v))[k] *= fair[k] / wide[k]
			}
		}
	}
}

// floor returns the variance along each direction that the tied columns' own noise would give: as much,
// for those columns, as there is along the directions that were left out.
func (s standard) floor(directions graph.Matrix, within, sharpness []float64, along float64) []float64 {
	floor, total, rest := make([]float64, directions.Cols), 0.0, 0.0
	for j, variance := range within {
		variance *= s.weights[j] * s.weights[j]
		total, rest = total+variance, rest+variance*(1-dot(directions.Row(j), directions.Row(j)))
		for k, x := range directions.Row(j) {
			if sharpness[j] <= untied {
				floor[k] += float64(x*x) * variance
			}
		}
	}
	if directions.Cols < directions.Rows && rest > 0 {
		floats.Scale(max(0, total-along)/rest, floor)
	} else {
		clear(floor)
	}
	return floor
}

// edgeProduct returns the mean product of the standard rows at an edge's ends, each less its kind's mean.
func (s standard) edgeProduct(edges []graph.Edge, means graph.Matrix, kinds []int32) (sum float64) {
	for _, e := range edges {
		a, b, meanA, meanB := s.y.Row(int(e.U)), s.y.Row(int(e.V)), means.Row(int(kinds[e.U])), means.Row(int(kinds[e.V]))
		for j, weight := range s.weights {
			sum += float64((a[j]-meanA[j])*(b[j]-meanB[j])) * weight * weight
		}
	}
	return sum / float64(max(1, len(edges)))
}
