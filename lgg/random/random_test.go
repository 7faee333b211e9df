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
	sources := []random.Source{
		s, random.Seed(2), s.For(""), s.For("a"), s.For("ab"), s.For("a").For("b"), s.At(0), s.At(1), s.At(0).At(1),
		s.At(1).At(0),
	}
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

// Users keep seeds, in specs and papers, so what a seed draws must not change.
func TestASeedNamesTheSameStreamInEveryVersion(t *testing.T) {
	s := random.Seed(1)
	check.Equal(t, "first draws", []uint64{s.Rand().Uint64(), s.For("a").Rand().Uint64(), s.At(2).Rand().Uint64()},
		[]uint64{7293305032158264531, 5245595559086113221, 15303356716855075785})
	check.Equal(t, "order", s.Shuffled(6), []int32{1, 4, 2, 3, 5, 0})
}
