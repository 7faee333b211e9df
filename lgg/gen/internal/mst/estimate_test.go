package mst

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A convex function of the joint distribution is least where its gradient is least on every cell that has rows. This
// builds the joint distribution of a chain of three variables from the fit, and the gradient from dense matrices.
func TestTheFitIsTheLeastSquaresOfTheWholeJointDistribution(t *testing.T) {
	const rows = 100
	sizes := []int{2, 3, 4}
	for seed := range uint64(20) {
		rng := random.Seed(seed).Rand()
		var singles []measurement
		unequal := func() float64 { return 10 + 200*rng.Float64() }
		for _, size := range sizes {
			singles = append(singles, randomMeasurement(size, rows, unequal, rng))
		}
		equal := func() float64 { return 50 }
		pairs := []pair{{0, 1, randomMeasurement(6, rows, equal, rng)}, {1, 2, randomMeasurement(12, rows, equal, rng)}}
		margins, joints := leastSquares(singles, pairs, rows)

		joint, queries := mat.NewVecDense(24, nil), mat.NewDense(27, 24, nil)
		for cell := range 24 {
			a, b, c := cell/12, cell/4%3, cell%4
			joint.SetVec(cell, joints[0][3*a+b]*joints[1][4*b+c]/max(margins[1][b], 1e-9))
			for _, query := range []int{a, 2 + b, 5 + c, 9 + 3*a + b, 15 + 4*b + c} {
				queries.Set(query, cell, 1)
			}
		}
		var answers, gradient mat.VecDense
		answers.MulVec(queries, joint)
		residuals := answers.RawVector().Data
		check.Near(t, "the marginals", residuals, slices.Concat(slices.Concat(margins, joints)...), 0.01)
		check.Near(t, "the rows", mat.Sum(joint), rows, 0.01)
		var all measurement
		for _, m := range append(singles, pairs[0].measurement, pairs[1].measurement) {
			all = measurement{append(all.values, m.values...), append(all.variances, m.variances...)}
		}
		floats.Sub(residuals, all.values)
		floats.Div(residuals, all.variances)
		gradient.MulVec(queries.T(), &answers)
		check.Near(t, "the duality gap", mat.Dot(&gradient, joint)-rows*mat.Min(&gradient), 0, 0.01)
	}
}

func randomMeasurement(cells int, rows float64, variance func() float64, rng *rand.Rand) (m measurement) {
	for range cells {
		m.variances = append(m.variances, variance())
		m.values = append(m.values, rows/float64(cells)+15*rng.NormFloat64())
	}
	return m
}

func TestDealingRoundsEachCountWithoutBias(t *testing.T) {
	rng, shares := random.Seed(1).Rand(), []float64{0.125, 0, 0.53, 0.345}
	for cell, share := range shares {
		floor, part := math.Modf(10 * share)
		law := map[int]float64{int(floor): 1 - part, int(floor) + 1: part}
		check.Law(t, "a count", 5000, law, func() int {
			return len(slices.DeleteFunc(deal(shares, 10, rng), func(dealt int32) bool { return int(dealt) != cell }))
		})
	}
}
