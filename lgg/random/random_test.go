package random_test

import (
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
