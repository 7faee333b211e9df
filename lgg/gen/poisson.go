package gen

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// poisson draws from the Poisson distribution, or returns 0 if the mean is not positive.
func poisson(mean float64, rng *rand.Rand) int {
	if mean <= 0 {
		return 0
	}
	if mean < 10 { // Count arrivals here, since gonum would allocate for each draw.
		count := 0
		for at := rng.ExpFloat64(); at < mean; at += rng.ExpFloat64() {
			count++
		}
		return count
	}
	return int(distuv.Poisson{Lambda: mean, Src: rng}.Rand())
}

// boolToInt compiles to no branch.
func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
