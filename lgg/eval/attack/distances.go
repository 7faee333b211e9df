package attack

import (
	"math"

	"github.com/lgg-go/lggbench/lgg/internal/pairs"
)

const numDistances = 8

// distances returns the cosine, Euclidean, squared Euclidean, correlation,
// Chebyshev, Manhattan, Canberra and Bray-Curtis distances between two
// probability vectors, as SciPy defines them.
func distances(p, q []float32) [numDistances]float64 {
	var squared, chebyshev, manhattan, canberra, total float64
	for i := range p {
		gap, sum := math.Abs(float64(p[i])-float64(q[i])), float64(p[i])+float64(q[i])
		squared, chebyshev, manhattan, total = squared+gap*gap, max(chebyshev, gap), manhattan+gap, total+sum
		if sum > 0 {
			canberra += gap / sum
		}
	}
	mean := 1 / float64(len(p))
	return [...]float64{
		1 - pairs.Cosine(p, q, 0), math.Sqrt(squared), squared, 1 - pairs.Cosine(p, q, mean),
		chebyshev, manhattan, canberra, manhattan / total,
	}
}
