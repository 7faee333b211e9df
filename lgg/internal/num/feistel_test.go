package num_test

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestPermutationIsOneToOneAndScattersNeighbours(t *testing.T) {
	for _, n := range []int{1, 2, 3, 64, 65, 100_000} {
		p, steps := num.NewPermutation(n, random.Seed(1).Rand()), 0.0
		for i := range n {
			if x := p.At(i); x < 0 || x >= n || p.Index(x) != i {
				t.Fatalf("of %d numbers, %d goes to %d and back to %d", n, i, x, p.Index(x))
			}
			steps += math.Abs(float64(p.At(i)-p.At((i+1)%n))) / float64(n)
		}
		// Five deviations of a uniform order's.
		check.Near(t, "mean step", steps/float64(n), 1.0/3, 1.25/math.Sqrt(float64(n)))
	}
}
