package mosaic

import (
	"context"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// describe returns each column's distribution, and the indices and values of those that are
// not plain: binary ones as they are, real ones as normal scores.
//
// A column is plain if it is constant, or binary with fewer than k ones or zeros. All of the latter share one rate.
func describe(ctx context.Context, x graph.Matrix, k int) (columns []column, modelled []int, y graph.Matrix, err error) {
	n := x.Rows
	ones, isReal, varies := make([]int, x.Cols), make([]bool, x.Cols), make([]bool, x.Cols)
	for v := 0; v < n && !stopped(ctx, v); v++ {
		for j, value := range x.Row(v) {
			if value != 0 {
				ones[j]++
				isReal[j], varies[j] = isReal[j] || value != 1, varies[j] || value != x.Data[j]
			}
		}
	}
	columns = make([]column, x.Cols)
	var rare []int
	exceptions := 0
	for j, count := range ones {
		switch fewer := min(count, n-count); {
		case isReal[j] && fewer == 0 && !varies[j]:
			columns[j].Marginal = &marginal{Shares: numbers{1}, Means: numbers{x.Data[j]}, Spreads: numbers{0}}
		case !isReal[j] && fewer == 0:
			columns[j].Rate = float64(count / n)
		case !isReal[j] && fewer < k:
			rare, exceptions = append(rare, j), exceptions+fewer
		default:
			modelled = append(modelled, j)
		}
	}
	for _, j := range rare {
		if columns[j].Rate = round(float64(exceptions) / float64(len(rare)*n)); 2*ones[j] > n {
			columns[j].Rate = 1 - columns[j].Rate
		}
	}
	if err := sys.CheckMemory(fmt.Sprintf("fitting %d features", len(modelled)), 4*float64(n)*float64(len(modelled))); err != nil {
		return nil, nil, y, err
	}
	y, sums := graph.NewMatrix(n, len(modelled)), normalSums(n)
	packed := make([]int, len(modelled))
	for i := range packed {
		packed[i] = i
	}
	err = eachColumn(ctx, x, modelled, y, packed, func(j int, values []float32, s *sorter) {
		if isReal[j] {
			order := s.ascending(values)
			for rank, v := range order {
				s.sorted[rank] = float64(values[v])
			}
			columns[j].Marginal = fitMarginal(s.sorted, k)
			score(values, order, sums)
		}
	})
	return columns, modelled, y, err
}

// sharpness returns the share of the variance of a hidden normal value that survives in a column:
// 1 without ties, 2/π for a fair coin, and little for a rare one.
func (c column) sharpness(mean, variance float64) float64 {
	if c.Marginal != nil {
		return min(1, max(variance, 1e-6))
	}
	threshold := math.Sqrt2 * math.Erfinv(2*mean-1)
	return math.Exp(-threshold*threshold) / (2 * math.Pi) / variance
}
