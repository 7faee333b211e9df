package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

const (
	leastTail     = 50 // Nodes. A fit to fewer is unreliable.
	steepestPower = 30
)

// A Tail is the power law P(d) ∝ d^−Exponent that best fits the degrees from Start up.
type Tail struct{ Exponent, Start result.Value }

// FitTail fits a discrete power law by maximum likelihood from each possible start,
// and keeps the fit with the least Kolmogorov-Smirnov distance. That is no proof of
// a power law. A tail needs 50 nodes, two degrees and an exponent under 30.
// Time O(n + D²) for D distinct degrees.
//
// Reference: Clauset, Shalizi and Newman, SIAM Review 51(4), 2009, sections 3.1 and 3.3.
func FitTail(g *graph.Graph) Tail {
	none := result.Undefined("no tail of 50 nodes or more has degrees that a power law can fit")
	best, least := Tail{none, none}, math.Inf(1)
	counts, nodes, logSum := DegreeCounts(g), 0, 0.0
	for start := len(counts) - 1; start > 0; start-- {
		nodes, logSum = nodes+counts[start], logSum+float64(counts[start])*math.Log(float64(start))
		if counts[start] == 0 || nodes < leastTail || nodes == counts[start] {
			continue
		}
		exponent := likeliestExponent(start, logSum/float64(nodes))
		if distance := tailDistance(counts, start, nodes, exponent, least); distance < least && exponent < steepestPower-1e-3 {
			best, least = Tail{result.Number(exponent), result.Count(start)}, distance
		}
	}
	return best
}

// likeliestExponent minimises the convex ln ζ(α, start) + α·mean(ln d), by bisection on its slope.
func likeliestExponent(start int, meanLog float64) float64 {
	const step = 1e-5
	cost := func(alpha float64) float64 { return math.Log(mathext.Zeta(alpha, float64(start))) + alpha*meanLog }
	low, high := 1+2*step, float64(steepestPower)
	for high-low > 1e-8 {
		if middle := (low + high) / 2; cost(middle+step) > cost(middle-step) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// tailDistance returns the largest gap between the share of the tail's nodes that
// have each occurring degree or more, and the law's. It gives up once that passes enough.
func tailDistance(counts []int, start, nodes int, exponent, enough float64) (distance float64) {
	total, atLeast := mathext.Zeta(exponent, float64(start)), nodes
	for d := start; d < len(counts) && distance < enough; d++ {
		if counts[d] > 0 {
			distance = max(distance, math.Abs(float64(atLeast)/float64(nodes)-mathext.Zeta(exponent, float64(d))/total))
			atLeast -= counts[d]
		}
	}
	return distance
}
