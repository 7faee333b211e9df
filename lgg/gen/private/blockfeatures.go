package private

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// normBins is the number of bins for the rows' norms. Bin i ends at 2^(i/2 − 20).
const normBins = 120

// classGaussians takes its shares of the budget, and returns a Gaussian for each class. They share their deviations.
func classGaussians(g *graph.Graph, sizes []float64, norm float64, budget *dp.Budget) ([]gen.Gaussian, error) {
	if norm == 0 {
		norms, err := perturb(budget.Take("the norms", normShare), normCounts(g), 1)
		if err != nil {
			return nil, err
		}
		norm = math.Exp2(float64(floats.MaxIdx(norms.values))/2 - 20)
	}
	const grid = coarseGrid
	noisySums, spread, err := noisyFeatureSums(g, norm, budget)
	if err != nil {
		return nil, err
	}
	means, overall := shrunkMeans(noisySums, sizes)
	total := floats.Sum(sizes)
	variances := make([]float64, len(overall))
	for j := range variances {
		variances[j] = spread.values[j]/total - overall[j]*overall[j]
	}
	shrink(variances, floats.Sum(variances)/float64(len(variances)), spread.deviation/total)
	deviations := make([]float32, len(variances))
	for j, variance := range variances {
		deviations[j] = float32(math.Sqrt(max(0, variance)) * norm / grid)
	}
	gaussians := make([]gen.Gaussian, len(sizes))
	for class, mean := range means {
		gaussians[class] = gen.Gaussian{Mean: make([]float32, len(mean)), Deviation: deviations}
		for j, steps := range mean {
			gaussians[class].Mean[j] = float32(min(grid, max(-grid, steps)) * norm / grid)
		}
	}
	return gaussians, nil
}

// normCounts returns the histogram of the nonzero rows' norms.
func normCounts(g *graph.Graph) []int {
	counts := make([]int, normBins)
	for v := range g.NumNodes() {
		if norm := rowNorm(g.Features().Row(v), 2); norm > 0 {
			counts[min(normBins-1, max(0, int(math.Ceil(2*math.Log2(norm)+40))))]++
		}
	}
	return counts
}

// noisyFeatureSums takes its shares of the budget.
func noisyFeatureSums(g *graph.Graph, norm float64, budget *dp.Budget) (sums, squares noisy, err error) {
	exactSums, exactSquares := featureSums(g, norm)
	if sums, err = perturb(budget.Take("the sums of the features", sumsShare), exactSums, coarseGrid); err != nil {
		return sums, squares, err
	}
	squares, err = perturb(budget.Take("the sums of their squares", squaresShare), exactSquares, coarseGrid*coarseGrid)
	return sums, squares, err
}

// featureSums returns the sum of each class's clipped rows, one after another, and the sum of all rows' squares.
func featureSums(g *graph.Graph, norm float64) (sums, squares []int) {
	x := g.Features()
	sums, squares = make([]int, (len(g.Labels().Classes)+1)*x.Cols), make([]int, x.Cols)
	steps := make([]int, x.Cols)
	for v := range x.Rows {
		for j, step := range clip(x.Row(v), 2, norm, coarseGrid, steps) {
			sums[strata.Of(g, v)*x.Cols+j] += step
			squares[j] += step * step
		}
	}
	return sums, squares
}

// byClass cuts noisy sums into those of each class, and also returns their mean over all nodes.
func byClass(all noisy, sizes []float64) (sums [][]float64, mean []float64) {
	mean = make([]float64, len(all.values)/len(sizes))
	sums = slices.Collect(slices.Chunk(all.values, len(mean)))
	total := floats.Sum(sizes)
	for class, sum := range sums {
		if sizes[class] > 0 {
			floats.AddScaled(mean, 1/total, sum)
		}
	}
	return sums, mean
}

// shrunkMeans returns each class's mean, shrunk towards the overall one as far as noise could explain its distance.
func shrunkMeans(sums noisy, sizes []float64) (means [][]float64, overall []float64) {
	means, overall = byClass(sums, sizes)
	for class, mean := range means {
		floats.Scale(1/max(1, sizes[class]), mean)
		floats.Sub(mean, overall)
		shrink(mean, 0, sums.deviation/max(1, sizes[class]))
		floats.Add(mean, overall)
	}
	return means, overall
}

// shrink is the James-Stein estimator of values with noise of this deviation. It moves them towards a centre.
//
// Reference: James and Stein, Berkeley Symposium 4, 1961.
func shrink(values []float64, center, deviation float64) {
	floats.AddConst(-center, values)
	if spread := floats.Dot(values, values); spread > 0 {
		floats.Scale(max(0, 1-float64(max(0, len(values)-2))*deviation*deviation/spread), values)
	}
	floats.AddConst(center, values)
}
