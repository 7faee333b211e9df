package noise_test

import (
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/random"
)

// At ε = ln 3, each step away from the true count is a third as likely, so half of all answers are exact.
func ExampleSource_Perturb() {
	src := noise.Seeded(random.Seed(1))
	const count, sensitivity, draws = 10, 1, 50_000
	shares := map[float64]float64{}
	for range draws {
		shares[src.Perturb(count, sensitivity, math.Log(3))] += 1.0 / draws
	}
	fmt.Printf("9: %.2f, 10: %.2f, 11: %.2f\n", shares[9], shares[10], shares[11])
	// Output: 9: 0.17, 10: 0.50, 11: 0.17
}
