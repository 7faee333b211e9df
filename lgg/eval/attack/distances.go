package attack

import "math"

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
		cosineDistance(p, q, 0), math.Sqrt(squared), squared, cosineDistance(p, q, mean),
		chebyshev, manhattan, canberra, manhattan / total,
	}
}

// cosineDistance returns 1 − cos(a − center, b − center), or 1 if either is zero.
func cosineDistance(a, b []float32, center float64) float64 {
	var dot, aa, bb float64
	for i := range a {
		x, y := float64(a[i])-center, float64(b[i])-center
		dot, aa, bb = dot+x*y, aa+x*x, bb+y*y
	}
	if aa == 0 || bb == 0 {
		return 1
	}
	return 1 - dot/math.Sqrt(aa*bb)
}
