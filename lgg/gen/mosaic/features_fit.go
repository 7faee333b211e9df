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
	// Thresholds attenuate correlations, so a column's are raised to make up for that, but at most by the
	// inverse of this. Those of rare words are mostly chance, and would point to the nodes that have them.
	leastReliability = 0.5
	// continuous is the reliability above which a column counts as linear in its latent value.
	continuous = 0.95
)

// fitFeatures returns nil if g has no features. Time O(nFR) for F columns and R factors, less their zeros.
func fitFeatures(ctx context.Context, g *graph.Graph, at membership, k int, src random.Source) (*features, error) {
	if g.Features().Cols == 0 {
		return nil, nil
	}
	columns, modelled, y, err := fitMarginals(ctx, g.Features(), k)
	f := &features{Columns: columns, OneHots: findOneHots(ctx, g.Features())}
	if err != nil || y.Cols == 0 {
		return f, err
	}
	kinds, n := numGroups(at.kind), float64(y.Rows)
	s := standardize(y)
	exact, sizes := meansBy(y, at.kind, kinds), sizesOf(at.kind, kinds)
	means := s.denoised(exact, sizes)
	f.fitTileRates(y, modelled, at, means)
	between, within := make([]float64, y.Cols), make([]float64, y.Cols)
	for j := range y.Cols {
		for kind, size := range sizes {
			between[j] += size / n * math.Pow(float64(exact.Row(kind)[j])-s.means[j], 2)
		}
		within[j] = max(s.variances[j]-between[j], 1e-3*s.variances[j])
	}

	rank := min(y.Cols, mostFactors, max(1, y.Rows/k)) // That leaves k nodes for each factor.
	directions, z, err := s.principalComponents(ctx, at, rank, src.For("directions"))
	if err != nil {
		return nil, err
	}
	centers := center(z, at.kind, kinds)
	all := covariance(z, nil)
	edges := pairs.Edges(g, 10_000, src.For("edges").Rand())
	reliabilities := make([]float64, y.Cols)
	for i, j := range modelled {
		reliabilities[i] = f.Columns[j].reliability(s.means[i], s.variances[i])
	}
	floor := s.noiseFloor(directions, within, reliabilities, mat.Trace(all))
	common := squareRoot(all, floor)
	factorProduct := floats.Sum(edgeProducts(z, edges))
	f.Factors = fitFactors(ctx, g, at, z, centers, floor, edges)
	for _, axis := range common {
		f.Factors.Variances = append(f.Factors.Variances, float32(round(dot(axis, axis))))
	}

	// The directions explain about this share of any column by chance, and so recall the nodes that gave them.
	chance := float64(rank) / float64(max(1, fittingNodes(y.Rows)))
	noise, found, kept := 0.0, 1e-12, 1e-12
	for i, j := range modelled {
		c, direction := &f.Columns[j], directions.Row(i)
		explained := 1e-12
		for _, axis := range common {
			explained += math.Pow(dot(axis, direction), 2)
		}
		reliability, variance := reliabilities[i], within[i]*s.weights[i]*s.weights[i]
		communality := min(1, explained/variance)
		found += communality * variance
		if reliability <= continuous {
			communality = max(0, communality-chance)
		}
		kept += communality * variance
		noise += (1 - communality) * variance * math.Sqrt(reliability)
		byKind := make([]float64, kinds)
		for kind := range byKind {
			byKind[kind] = float64(means.Row(kind)[i])
			if c.Marginal == nil {
				byKind[kind] = min(max(0, byKind[kind]), 1)
			}
		}
		deviation := 1.0
		if c.Marginal != nil {
			floats.AddConst(-s.means[i], byKind)
			floats.Scale(1/reliability, byKind)
			deviation = math.Sqrt(max(1-between[i]/reliability/reliability, within[i]))
		}
		loadings := slices.Clone(direction)
		if reliability > continuous {
			scale(loadings, float32(1/s.weights[i]))
			c.Noise = round(math.Sqrt(within[i] * min(1, (1-communality)/max(1e-3, 1-dot(direction, direction)))))
			c.Echo = round(c.Noise * s.weights[i] * s.weights[i])
		} else {
			communality = min(communality/max(reliability, leastReliability), max(communality, 0.9))
			scale(loadings, float32(deviation*math.Sqrt(communality/explained)))
			c.Noise = round(deviation * math.Sqrt(max(1-communality, 1e-6)))
		}
		c.Means, c.Loadings = rounded(byKind), rounded(loadings)
	}
	f.Correlation = correlation(s.edgeProduct(edges, exact, at.kind)-factorProduct*kept/found, noise)
	return f, ctx.Err()
}

// fitMarginals returns each column's distribution, and the indices and values of those that need a latent value:
// binary ones as they are, real ones as normal scores. The others are constant, or binary with fewer
// than k ones or zeros. All of the latter share one rate.
func fitMarginals(
	ctx context.Context, x graph.Matrix, k int,
) (columns []column, modelled []int, y graph.Matrix, err error) {
	n := x.Rows
	ones, isReal, varies := make([]int, x.Cols), make([]bool, x.Cols), make([]bool, x.Cols)
	for v := 0; v < n && !stopped(ctx, v); v++ {
		for j, value := range x.Row(v) {
			if value != 0 {
				ones[j]++
				isReal[j] = isReal[j] || value != 1
				varies[j] = varies[j] || value != x.Data[j]
			}
		}
	}
	columns = make([]column, x.Cols)
	var rare, packed []int
	exceptions := 0
	for j, count := range ones {
		switch fewer := min(count, n-count); {
		case isReal[j] && fewer == 0 && !varies[j]:
			columns[j].Marginal = &marginal{Shares: numbers{1}, Means: numbers{x.Data[j]}, Spreads: numbers{0}}
		case !isReal[j] && fewer == 0:
			columns[j].Rate = float64(count / n)
		case !isReal[j] && fewer < k:
			rare = append(rare, j)
			exceptions += fewer
		default:
			packed = append(packed, len(modelled))
			modelled = append(modelled, j)
		}
	}
	for _, j := range rare {
		columns[j].Rate = round(float64(exceptions) / float64(len(rare)*n))
		if 2*ones[j] > n {
			columns[j].Rate = 1 - columns[j].Rate
		}
	}
	bytes := 4 * float64(n) * float64(len(modelled))
	if err := sys.CheckMemory(fmt.Sprintf("fitting %d features", len(modelled)), bytes); err != nil {
		return nil, nil, y, err
	}
	y = graph.NewMatrix(n, len(modelled))
	sums := normalSums(n)
	err = eachColumn(ctx, x, modelled, y, packed, func(j int, values []float32, s *sorter) {
		if isReal[j] {
			order := s.ascending(values)
			for rank, v := range order {
				s.sorted[rank] = float64(values[v])
			}
			columns[j].Marginal = fitMarginal(s.sorted, k)
			normalScores(values, order, sums)
		}
	})
	return columns, modelled, y, err
}

// reliability returns the share of the variance of a latent normal value that survives in a column:
// 1 without ties, 2/π for a fair coin, and little for a rare one.
func (c column) reliability(mean, variance float64) float64 {
	if c.Marginal != nil {
		return min(1, max(variance, 1e-6))
	}
	threshold := math.Sqrt2 * math.Erfinv(2*mean-1)
	return math.Exp(-threshold*threshold) / (2 * math.Pi) / variance
}
