package stats

import (
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// DegreeCounts returns how many nodes have each degree from 0 to the largest. Time O(n).
func DegreeCounts(g *graph.Graph) []int {
	var counts []int
	for v := range g.NumNodes() {
		d := g.Degree(v)
		if d >= len(counts) {
			counts = append(counts, make([]int, d+1-len(counts))...)
		}
		counts[d]++
	}
	return counts
}

// MeanDegree returns 2m/n.
func MeanDegree(g *graph.Graph) result.Value {
	if g.NumNodes() == 0 {
		return noNodes
	}
	return result.Number(2 * float64(g.NumEdges()) / float64(g.NumNodes()))
}

// MaxDegree returns the largest degree.
func MaxDegree(g *graph.Graph) result.Value {
	if g.NumNodes() == 0 {
		return noNodes
	}
	return result.Count(len(DegreeCounts(g)) - 1)
}

// PowerLawExponent returns 1 + k / Σ ln(d/d₀) over the k nodes of degree d > 0,
// where d₀ is the least such degree: the continuous maximum-likelihood exponent
// of a power law through all of them. It is not [FitTail], and a single
// leaf can move it far. It is undefined if those degrees are all equal. Time O(n).
//
// Reference: Clauset, Shalizi and Newman, SIAM Review 51(4), 2009, equation 3.1.
func PowerLawExponent(g *graph.Graph) result.Value {
	if g.NumEdges() == 0 {
		return noEdges
	}
	least, nodes, logSum := 0, 0, 0.0
	for d, count := range DegreeCounts(g) {
		if d == 0 || count == 0 {
			continue
		}
		if least == 0 {
			least = d
		}
		nodes += count
		logSum += float64(count) * math.Log(float64(d)/float64(least))
	}
	if logSum == 0 {
		return equalDegrees
	}
	return result.Number(1 + float64(nodes)/logSum)
}

// EdgeEntropy returns −Σ p ln p / ln n over the nodes, with p = d/2m: 1 when
// all degrees are equal, and less the more the edges gather at hubs. Time O(n).
//
// Reference: Kunegis and Preusse, WebSci 2012.
func EdgeEntropy(g *graph.Graph) result.Value {
	if g.NumEdges() == 0 {
		return noEdges
	}
	entropy := 0.0
	for d, count := range DegreeCounts(g) {
		if p := float64(d) / float64(2*g.NumEdges()); d > 0 {
			entropy -= float64(count) * p * math.Log(p)
		}
	}
	return result.Number(entropy / math.Log(float64(g.NumNodes())))
}
