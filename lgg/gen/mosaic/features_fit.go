package mosaic

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

const (
	mostFactors = 32
	// Classes' means are shrunk less than chance would warrant: a stand-in whose classes lie closer than the original's teaches worse.
	classCaution = 0.3
	// Thresholds weaken correlations, so a column's are raised to make up for that, but at most by the
	// inverse of this. Those of rare words are mostly chance, and would point to the nodes that have them.
	leastSharpness = 0.5
)

// fitFeatures returns nil if g has no features. Time O(nFR) for F columns and R factors, less their zeros.
func fitFeatures(ctx context.Context, g *graph.Graph, at places, k int, src random.Source) (*features, error) {
	if g.Features().Cols == 0 {
		return nil, nil
	}
	columns, modelled, y, err := describe(ctx, g.Features(), k)
	f := &features{Columns: columns}
	if err != nil || y.Cols == 0 {
		return f, err
	}
	kinds, n := int(slices.Max(at.kind))+1, float64(y.Rows)
	s := standardize(y)
	means, exact, sizes := shrunkMeans(y, at.kind, kinds, classCaution), meansBy(y, at.kind, kinds), sizesOf(at.kind, kinds)
	between, within := make([]float64, y.Cols), make([]float64, y.Cols)
	for j := range y.Cols {
		for kind, size := range sizes {
			between[j] += size / n * math.Pow(float64(exact.Row(kind)[j])-s.means[j], 2)
		}
		within[j] = max(s.variances[j]-between[j], 1e-3*s.variances[j])
	}

	// The factors are as many as leave k nodes for each.
	directions, z, err := s.project(ctx, at, min(y.Cols, mostFactors, max(1, y.Rows/k)), src.For("directions"))
	if err != nil {
		return nil, err
	}
	centers := center(z, at.kind, kinds)
	all, edges := covariance(z, nil), pairs.Edges(g, 10_000, src.For("edges").Rand())
	sharp := make([]float64, y.Cols)
	for i, j := range modelled {
		sharp[i] = f.Columns[j].sharpness(s.means[i], s.variances[i])
	}
	floor := s.floor(directions, within, sharp, mat.Trace(all))
	common, factorProduct := axes(all, floor), floats.Sum(edgeProducts(z, edges))
	f.Factors = fitFactors(ctx, g, at, z, centers, floor, edges)
	for _, axis := range common {
		f.Factors.Variances = append(f.Factors.Variances, float32(round(dot(axis, axis))))
	}

	noise := 0.0
	for i, j := range modelled {
		c, direction := &f.Columns[j], directions.Row(i)
		explained := 1e-12
		for _, axis := range common {
			explained += math.Pow(dot(axis, direction), 2)
		}
		sharpness, variance := sharp[i], within[i]*s.weights[i]*s.weights[i]
		share, deviation := min(1, explained/variance), 1.0
		noise += (1 - share) * variance * math.Sqrt(sharpness)
		share = min(share/max(sharpness, leastSharpness), max(share, 0.9))
		byKind := make([]float64, kinds)
		for kind := range byKind {
			byKind[kind] = float64(means.Row(kind)[i])
		}
		if c.Marginal != nil {
			floats.AddConst(-s.means[i], byKind)
			floats.Scale(1/sharpness, byKind)
			deviation = math.Sqrt(max(1-between[i]/sharpness/sharpness, within[i]))
		}
		loadings := slices.Clone(direction)
		if sharpness > untied {
			scale(loadings, float32(1/s.weights[i]))
			c.Noise = round(math.Sqrt(within[i] * min(1, (1-min(1, explained/variance))/max(1e-3, 1-dot(direction, direction)))))
			c.Means, c.Loadings, c.Echo = rounded(byKind), rounded(loadings), round(c.Noise*s.weights[i]*s.weights[i])
			continue
		}
		scale(loadings, float32(deviation*math.Sqrt(share/explained)))
		c.Means, c.Loadings, c.Noise = rounded(byKind), rounded(loadings), round(deviation*math.Sqrt(max(1-share, 1e-6)))
	}
	f.Likeness = correlation(s.edgeProduct(edges, exact, at.kind)-factorProduct, noise)
	return f, ctx.Err()
}

// untied is the sharpness above which a column is linear in its hidden value.
const untied = 0.95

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
