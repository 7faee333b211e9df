package mosaic

// Neighbours: Edge.
//
// A cap D and a centre μ are chosen from the noisy degrees. A node's score is min(degree, D) − μ, which for a node with
// an edge is at most M = max(μ − 1, D − μ) in size. The statistic is the sum over the edges of the product of the ends'
// scores. A new edge adds a term of at most M². An end's score rises by 1 only if it had under D edges, and each of
// those then changes by at most M. So the sensitivity is M² + 2(D − 1)M.

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A cappedMixing is the assortativity of the degrees up to a cap.
type cappedMixing struct {
	most, center int
	unit         float64 // The sum at a correlation of 1.
	relevance    float64 // The share of the degrees' variance, at the ends of edges, that the capped ones explain.
}

// chooseMixing returns the cap that tells most of the assortativity at that ε: a low one misses the hubs, and a high
// one needs much noise.
func chooseMixing(degrees []int, epsilon float64) cappedMixing {
	const usual, highest = 0.15, 1 << 15 // The size of an assortativity, and a cap at which no sum overflows.
	whole, capped := make([]float64, len(degrees)), make([]float64, len(degrees))
	stubs := 0.0
	for v, degree := range degrees {
		whole[v] = float64(degree)
		stubs += whole[v]
	}
	best, bestWorth := cappedMixing{most: 2, center: 1, unit: 1}, 0.0
	for _, most := range bandStarts(min(2*degrees[0], highest)) {
		for v, degree := range degrees {
			capped[v] = float64(min(degree, most))
		}
		mean, variance := stat.PopMeanVariance(capped, whole)
		if !(variance > 1e-9) {
			continue
		}
		correlation := stat.Correlation(capped, whole, whole)
		m := cappedMixing{most, int(math.Round(mean)), variance * stubs / 2, correlation * correlation}
		noise := math.Sqrt2 * float64(m.sensitivity()) / epsilon / m.unit
		if worth := m.relevance / math.Hypot(usual, noise); worth > bestWorth {
			best, bestWorth = m, worth
		}
	}
	return best
}

func (m cappedMixing) sensitivity() int {
	score := max(m.center-1, m.most-m.center)
	return score*score + 2*(m.most-1)*score
}

func (m cappedMixing) sum(g *graph.Graph) (sum int) {
	score := func(v int32) int { return min(g.Degree(int(v)), m.most) - m.center }
	for e := range g.Edges() {
		sum += score(e.U) * score(e.V)
	}
	return sum
}

// measure spends the budget on the correlation.
func (m cappedMixing) measure(g *graph.Graph, budget *dp.Budget) (reading, error) {
	sum, err := readCount(m.sum(g), m.sensitivity(), budget)
	return sum.over(m.unit), err
}
