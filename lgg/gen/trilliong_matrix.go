package gen

import (
	"math"
	"math/rand/v2"
)

// A levelMatrix gives cell (u, v) the product over the bits k of entry [k][u_k + v_k].
type levelMatrix [][3]float64

func (m VectorModel) noisyMatrix(depth int, rng *rand.Rand) (matrix levelMatrix) {
	t := m.initiator()
	for range depth {
		noise := (2*rng.Float64() - 1) * min(m.Noise, 0.9*t.B, 0.9*(t.A+t.D)/2)
		shrink := 1 - 2*noise/(t.A+t.D)
		matrix = append(matrix, [3]float64{t.A * shrink, t.B + noise, t.D * shrink})
	}
	return matrix
}

// heaviestRow returns the largest sum of a row.
func (m levelMatrix) heaviestRow() float64 {
	mass := 1.0
	for _, t := range m {
		mass *= t[1] + max(t[0], t[2])
	}
	return mass
}

// drawTargets appends columns before u, each a Poisson number of times with mean rate·P_uv.
func (m levelMatrix) drawTargets(targets []int32, u int, rate float64, rng *rand.Rand) []int32 {
	// The recursive vector: below[k] is the mass of the columns below 2^k. The next 2^k
	// repeat their pattern, smaller by a factor of stretch[k].
	var below, stretch [32]float64
	below[0] = 1
	for k, t := range m {
		below[0] *= t[u>>k&1]
	}
	before := 0.0 // The mass of the columns below u.
	for k, t := range m {
		bit := u >> k & 1
		stretch[k] = t[bit] / t[bit+1]
		below[k+1] = below[k] + below[k]/stretch[k]
		before = [2]float64{before, below[k] + before/stretch[k]}[bit]
	}
	for range poisson(rate*before, rng) {
		r := rng.Float64() * before
		v := 0
		for k := levels(u) - 1; k >= 0; k-- {
			bit := boolToInt(r >= below[k])
			r = [2]float64{r, (r - below[k]) * stretch[k]}[bit]
			v |= bit << k
		}
		targets = append(targets, int32(min(v, u-1))) // Rounding might reach u.
	}
	return targets
}

// rateFor returns the rate at which the cells v < u < n give that many distinct edges in
// expectation. It estimates the share of repeats from a fixed number of cells, to about 0.2%.
func (m levelMatrix) rateFor(n int, edges float64, rng *rand.Rand) (float64, error) {
	if edges == 0 {
		return 0, nil
	}
	const wanted, tries = 1 << 14, 1 << 21
	var cells []float64
	for try := 0; try < tries && len(cells) < wanted; try++ {
		u, v, p := 0, 0, 1.0
		for k, t := range m {
			r := rng.Float64()
			lower := boolToInt(r >= t[0]+t[1])
			right := boolToInt(r >= t[0]) ^ lower ^ boolToInt(r >= t[0]+2*t[1])
			u |= lower << k
			v |= right << k
			p *= t[lower+right]
		}
		if u != v && max(u, v) < n {
			cells = append(cells, p)
		}
	}
	mass := m.massOfPairs(n)
	distinct := func(rate float64) (expected float64) { // Σ 1−exp(−rate·P), from cells drawn ∝ P.
		for _, p := range cells {
			expected -= math.Expm1(-rate*p) / p * mass / float64(len(cells))
		}
		return expected
	}
	low := edges / mass
	high := maxDraws * edges / mass
	if distinct(high) < 0.9*edges {
		return 0, tooDense(edges)
	}
	for high > 1.001*low {
		if middle := math.Sqrt(low * high); distinct(middle) < edges {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(low * high), nil
}

// massOfPairs returns the sum of the cells v < u < n.
func (m levelMatrix) massOfPairs(n int) float64 {
	// Over the low bits so far: all cells, those with v < u, those with u at most n−1, and those with both.
	all, ordered, bounded, both := 1.0, 0.0, 1.0, 0.0
	for k, t := range m {
		if (n-1)>>k&1 == 0 {
			bounded = (t[0] + t[1]) * bounded
			both = t[0] * both
		} else {
			bounded, both = (t[0]+t[1])*all+(t[1]+t[2])*bounded, t[0]*ordered+t[1]*bounded+t[2]*both
		}
		all, ordered = (t[0]+2*t[1]+t[2])*all, (t[0]+t[2])*ordered+t[1]*all
	}
	return both
}
