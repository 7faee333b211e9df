package census

// This file predicts what a projection keeps of a large random graph, without drawing one.
//
// Give each edge a uniform time from 0 to 1, at which π_t considers it. Let Q(τ) be the chance that one edge of a node
// has come by the time τ and found its far end open, which is to say under the cap. The node's degree in π_t is then
// min(t, Binomial(d, Q(1))). A far end of degree d′ is open if fewer than t of its other edges have done the same, so
//
//	dQ/dτ = the mean over far ends of P(Binomial(d′ − 1, Q(τ)) < t).
//
// That is exact on a tree. Each band of degrees has its own Q, since assortativity gives it its own far ends.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A curve is a function of Q from 0 to 1, at even steps of its square root.
type curve [129]float64

func (c *curve) at(q float64) float64 {
	x := math.Sqrt(q) * float64(len(c)-1)
	i := min(int(x), len(c)-2)
	return c[i] + (x-float64(i))*(c[i+1]-c[i])
}

// capCurves are, for one cap t and each band, the chance of being open and the mean of min(t, Binomial(d, Q)).
type capCurves struct{ open, kept []curve }

// A cavity predicts projections for any shares of some bands.
type cavity struct {
	bands  []band
	curves map[int]capCurves
}

func newCavity(bands []band) cavity { return cavity{bands, map[int]capCurves{}} }

func (c cavity) curvesFor(t int) capCurves {
	if found, ok := c.curves[t]; ok {
		return found
	}
	curves := capCurves{make([]curve, len(c.bands)), make([]curve, len(c.bands))}
	for i, b := range c.bands {
		d := math.Round(b.middle())
		for step := range curves.open[i] {
			root := float64(step) / float64(len(curve{})-1)
			q := root * root
			open := atMost(t-1, d-1, q)
			curves.open[i][step] = open
			curves.kept[i][step] = b.middle()*q*open + float64(t)*(1-atMost(t, d, q))
		}
	}
	c.curves[t] = curves
	return curves
}

// atMost returns P(Binomial(n, q) ≤ k).
func atMost(k int, n, q float64) float64 {
	excess, far := float64(k)-n*q, 7*math.Sqrt(n*q*(1-q))+7
	switch {
	case n <= float64(k) || q == 0 || excess > far:
		return 1
	case q == 1 || excess < -far:
		return 0
	}
	return distuv.Binomial{N: n, P: q}.CDF(float64(k))
}

// stubs are the bands' shares of the edges' ends, and their ranks among those, with mean 0 and variance about 1.
type stubs struct{ share, rank []float64 }

func (c cavity) stubsOf(shares []float64) stubs {
	s := stubs{make([]float64, len(shares)), make([]float64, len(shares))}
	for i, b := range c.bands {
		s.share[i] = shares[i] * b.middle()
	}
	floats.Scale(1/max(floats.Sum(s.share), 1e-300), s.share)
	below := 0.0
	for i, share := range s.share {
		s.rank[i] = math.Sqrt(12) * (below + share/2 - 0.5)
		below += share
	}
	return s
}

// solve returns Q(1) for each band, by the midpoint rule. Its steps start small, since hubs fill early.
func (c cavity) solve(s stubs, assortativity float64, t int) []float64 {
	const steps = 20
	open := c.curvesFor(t).open
	advance := func(to, from, slopeAt []float64, time float64) {
		var mean, tilt float64
		for i, share := range s.share {
			chance := share * open[i].at(slopeAt[i])
			mean += chance
			tilt += chance * s.rank[i]
		}
		for i, rank := range s.rank {
			to[i] = from[i] + time*min(max(0, mean+assortativity*rank*tilt), 1)
		}
	}
	q, halfway := make([]float64, len(c.bands)), make([]float64, len(c.bands))
	for step := range steps {
		time := float64(2*step+1) / (steps * steps)
		advance(halfway, q, q, time/2)
		advance(q, q, halfway, time)
	}
	return q
}

// meanUpTo returns the mean over nodes of the lesser of t and their degree in the projection that has this Q.
func (c cavity) meanUpTo(t int, shares, q []float64) (mean float64) {
	kept := c.curvesFor(t).kept
	for i, share := range shares {
		mean += share * kept[i].at(q[i])
	}
	return mean
}
