package gen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Gaussians are the options of the Gaussian from which each class's features are drawn.
type Gaussians struct {
	// Rank is how many principal directions of each class's correlations to keep.
	// With none, the columns are independent. More directions make a more useful
	// synthetic graph, and reveal more about the nodes that they were fitted to.
	Rank int `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
}

// A Gaussian draws the features Mean + Factors·z + Deviation∘ε, for standard normal z and ε.
type Gaussian struct {
	Mean, Deviation []float32
	Factors         graph.Matrix // A row for each direction, or none.
}

// fit returns a Gaussian for each group of x's rows, with its means and
// variances. A group of one takes the deviation of all rows, since its own would
// reproduce that row. For the same reason a group of k keeps under k/2 directions.
func (o Gaussians) fit(ctx context.Context, x graph.Matrix, groups [][]int32, src random.Source) ([]Gaussian, error) {
	fitted := make([]Gaussian, len(groups))
	err := parallel.For(ctx, len(groups), 1, func(b parallel.Block) {
		fitted[b.Index] = Gaussian{Mean: make([]float32, x.Cols), Deviation: make([]float32, x.Cols)}
		x.Moments(groups[b.Index], fitted[b.Index].Mean, fitted[b.Index].Deviation)
	})
	var overall []float32
	for i := 0; i < len(groups) && err == nil; i++ {
		if rank := min(o.Rank, (len(groups[i])-1)/2, x.Cols); rank > 0 {
			err = fitted[i].correlate(ctx, x, groups[i], rank, src.At(i).Rand())
		} else if len(groups[i]) == 1 {
			if overall == nil {
				_, overall = x.AllMoments()
			}
			fitted[i].Deviation = overall
		}
	}
	return fitted, err
}

// correlate moves the variance along the rows' leading principal directions
// from Deviation to Factors. Time O(rows · columns · rank).
func (g *Gaussian) correlate(ctx context.Context, x graph.Matrix, rows []int32, rank int, rng *rand.Rand) error {
	n := len(rows)
	if err := sys.CheckMemory(fmt.Sprintf("correlating %d nodes' features", n), 16*float64(n*x.Cols)); err != nil {
		return err
	}
	z := mat.NewDense(n, x.Cols, nil) // So that zᵀz is the matrix of correlations.
	for i, row := range rows {
		for j, value := range x.Row(int(row)) {
			if g.Deviation[j] > 0 {
				z.Set(i, j, (float64(value)-float64(g.Mean[j]))/float64(g.Deviation[j])/math.Sqrt(float64(n)))
			}
		}
	}
	directions, lengths, err := principalDirections(ctx, z, rank, rng)
	if err != nil {
		return err
	}
	g.Factors = graph.NewMatrix(rank, x.Cols)
	for j, deviation := range g.Deviation {
		left := 1.0
		for k := range rank {
			loading := lengths[k] * directions.At(j, k)
			g.Factors.Row(k)[j] = deviation * float32(loading)
			left -= loading * loading
		}
		g.Deviation[j] *= float32(math.Sqrt(max(0, left)))
	}
	return nil
}

// principalDirections returns at least rank of z's leading right singular
// vectors, as columns, and their singular values, by randomised subspace iteration.
//
// Reference: Halko, Martinsson and Tropp, SIAM Review 53(2), 2011, algorithms 4.4 and 5.1.
func principalDirections(ctx context.Context, z *mat.Dense, rank int, rng *rand.Rand) (*mat.Dense, []float64, error) {
	const oversampling, passes = 8, 7 // An odd number of passes ends on the right.
	rows, cols := z.Dims()
	basis := mat.NewDense(rows, min(rank+oversampling, rows, cols), nil)
	basis.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, basis)
	var svd mat.SVD
	for pass, side := 0, z.T(); pass < passes; pass, side = pass+1, side.T() {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		var image mat.Dense
		image.Mul(side, basis)
		if !svd.Factorize(&image, mat.SVDThinU) {
			return nil, nil, errors.New("the features' principal directions did not converge")
		}
		basis = &mat.Dense{}
		svd.UTo(basis)
	}
	return basis, svd.Values(nil), nil
}

// draw fills row, with the help of scratch space of its length.
func (g *Gaussian) draw(row []float32, scratch []float64, rng *rand.Rand) {
	for j := range scratch {
		scratch[j] = float64(g.Mean[j]) + float64(g.Deviation[j])*rng.NormFloat64()
	}
	for k := range g.Factors.Rows {
		z := rng.NormFloat64()
		for j, loading := range g.Factors.Row(k) {
			scratch[j] += z * float64(loading)
		}
	}
	for j, value := range scratch {
		row[j] = float32(max(-math.MaxFloat32, min(value, math.MaxFloat32)))
	}
}
