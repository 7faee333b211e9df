package mosaic

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// standardized columns are (y − mean)·weight, left uncomputed so that y's zeros can be skipped.
type standardized struct {
	y                         graph.Matrix
	means, variances, weights []float64
}

// standardize divides a column by the mean of its deviation and the typical one, so that rare words do not dominate.
func standardize(y graph.Matrix) standardized {
	s := standardized{y: y, weights: make([]float64, y.Cols)}
	s.means, s.variances = moments(y)
	typical := min(max(1e-9, math.Sqrt(floats.Sum(s.variances)/float64(y.Cols))), 1) // Whatever the units of a few.
	for j, variance := range s.variances {
		s.weights[j] = 2 / (math.Sqrt(variance) + typical)
	}
	return s
}

// fittingNodes returns how many of n nodes give the principal directions.
func fittingNodes(n int) int { return min(8192, n/2) }

// principalComponents returns the leading directions, as columns, and each node's scores, by randomised subspace
// iteration. Directions overfit, so half the nodes give them, and the others say how far nodes spread along them.
//
// Reference: Halko, Martinsson and Tropp, SIAM Review 53(2), 2011, algorithm 4.4.
func (s standardized) principalComponents(
	ctx context.Context, at membership, rank int, src random.Source,
) (directions, z graph.Matrix, err error) {
	const passes, parts = 4, 4
	order := src.For("halves").Shuffled(s.y.Rows)
	half := order[:fittingNodes(len(order))]
	rng := src.Rand()
	basis := grid[float32](rank, s.y.Cols)
	for _, row := range basis {
		for j := range row {
			row[j] = float32(rng.NormFloat64())
		}
	}
	directions = orthonormal(basis)
	for range passes {
		project := s.projector(directions)
		z := graph.NewMatrix(len(half), rank)
		parallel.Each(len(half), 256, func(b parallel.Block) {
			for i := b.Lo; i < b.Hi && ctx.Err() == nil; i++ {
				project(z.Row(i), int(half[i]))
			}
		})
		emphasize(z, half, at)
		sums := make([]graph.Matrix, parts)
		err := parallel.For(ctx, len(half), len(half)/parts+1, func(b parallel.Block) {
			sum := graph.NewMatrix(s.y.Cols+1, rank)
			for i := b.Lo; i < b.Hi && !stopped(ctx, i); i++ {
				scores := z.Row(i)
				addScaled(sum.Row(s.y.Cols), 1, scores)
				for j, value := range s.y.Row(int(half[i])) {
					if value != 0 {
						addScaled(sum.Row(j), value, scores)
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
	project := s.projector(directions)
	err = parallel.For(ctx, z.Rows, 256, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			project(z.Row(v), v)
		}
	})
	if rank < s.y.Cols {
		deflate(z, half, order[len(half):])
	}
	return directions, z, err
}

// emphasize adds to the rows of some nodes a multiple of their kinds' and their tiles' means,
// so that directions in which those differ count for more than their variance.
func emphasize(z graph.Matrix, nodes []int32, at membership) {
	const emphasis = 8
	plain := clone(z)
	for _, all := range [][]int32{at.kind, at.tile} {
		of := make([]int32, len(nodes))
		for i, v := range nodes {
			of[i] = all[v]
		}
		means := meansBy(plain, of, numGroups(all))
		for i, group := range of {
			addScaled(z.Row(i), emphasis, means.Row(int(group)))
		}
	}
}

// projector returns a function that stores a node's scores along the directions.
func (s standardized) projector(directions graph.Matrix) func(scores []float32, v int) {
	weighted := graph.NewMatrix(directions.Rows, directions.Cols)
	origin := make([]float32, directions.Cols)
	for j, weight := range s.weights {
		addScaled(weighted.Row(j), float32(weight), directions.Row(j))
		addScaled(origin, -float32(s.means[j]), weighted.Row(j))
	}
	return func(scores []float32, v int) {
		copy(scores, origin)
		addProduct(scores, s.y.Row(v), weighted)
	}
}

// orthonormal applies Gram-Schmidt to the rows, and returns them as columns.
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

// noiseFloor returns the variance along each direction that the own noise of the columns with ties would
// give: as much, for those columns, as there is along the directions that were left out.
func (s standardized) noiseFloor(directions graph.Matrix, within, reliability []float64, along float64) []float64 {
	floor := make([]float64, directions.Cols)
	var total, rest float64
	for j, variance := range within {
		variance *= s.weights[j] * s.weights[j]
		total += variance
		rest += variance * (1 - dot(directions.Row(j), directions.Row(j)))
		for k, x := range directions.Row(j) {
			if reliability[j] <= continuous {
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

// edgeProduct returns the mean product of the rows at an edge's ends, each less its kind's mean.
func (s standardized) edgeProduct(edges []graph.Edge, means graph.Matrix, kinds []int32) (sum float64) {
	for _, e := range edges {
		a, b := s.y.Row(int(e.U)), s.y.Row(int(e.V))
		meanA, meanB := means.Row(int(kinds[e.U])), means.Row(int(kinds[e.V]))
		for j, weight := range s.weights {
			sum += float64((a[j]-meanA[j])*(b[j]-meanB[j])) * weight * weight
		}
	}
	return sum / float64(max(1, len(edges)))
}
