package random_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestEachDerivationIsItsOwnStream(t *testing.T) {
	s := random.Seed(1)
	sources := []random.Source{s, random.Seed(2), s.For(""), s.For("a"), s.For("ab"), s.For("a").For("b"), s.At(0), s.At(1), s.At(0).At(1), s.At(1).At(0)}
	first := map[uint64]bool{}
	for _, source := range sources {
		first[source.Rand().Uint64()] = true
		check.Equal(t, "a second start", source.Rand().Perm(9), source.Rand().Perm(9))
	}
	check.Equal(t, "distinct streams", len(first), len(sources))
}

func TestWeightedPicksInProportion(t *testing.T) {
	const draws = 1 << 20
	weights, counts := []float64{0, 1, 2, 0, 12, 0.5, 0.5}, make([]float64, 7)
	w := random.NewWeighted(weights)
	for i := range uint64(draws) { // An even grid in place of random bits, so nothing is left to chance.
		counts[w.Pick(i<<44)] += 16.0 / draws
	}
	check.Near(t, "shares", counts, weights, 1e-4)
	check.Equal(t, "picks of no weight", counts[0]+counts[3], 0)
}

// Each count is held to five deviations, so a fair shuffle fails under 4 seeds in a million.
func TestShuffledGivesEveryOrderAlike(t *testing.T) {
	counts := map[string]float64{}
	for i := range 6000 {
		counts[fmt.Sprint(random.Seed(1).At(i).Shuffled(3))]++
	}
	check.Equal(t, "orders", len(counts), 6)
	for order, count := range counts {
		check.Near(t, order, count, 1000, 5*math.Sqrt(1000))
	}
}

func TestPermutationIsOneToOneAndScattersNeighbours(t *testing.T) {
	for _, n := range []int{1, 2, 3, 64, 65, 100_000} {
		p, steps := random.Seed(1).Permutation(n), 0.0
		for i := range n {
			if x := p.At(i); x < 0 || x >= n || p.Index(x) != i {
				t.Fatalf("of %d numbers, %d goes to %d and back to %d", n, i, x, p.Index(x))
			}
			steps += math.Abs(float64(p.At(i)-p.At((i+1)%n))) / float64(n)
		}
		check.Near(t, "mean step", steps/float64(n), 1.0/3, 1.25/math.Sqrt(float64(n))) // Five deviations of a uniform order's.
	}
}
