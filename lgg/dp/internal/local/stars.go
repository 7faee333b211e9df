package local

import (
	"math"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// Stars returns the exact local sensitivity of the number of k-stars at each
// distance, for k ≥ 2. An edge whose ends have p and q other neighbours is in
// C(p, k−1) + C(q, k−1) stars. That is convex, so t more edges do most at the
// busier end, until it is full. Time O(n + m log d).
//
// Reference: Karwa, Raskhodnikova, Smith and Yaroslavtsev, PVLDB 4(11), 2011.
func Stars(g *graph.Graph, k int) *Widths {
	room := g.NumNodes() - 2
	pairs := busiestPairs(g, byFallingDegree(g))
	atDegree := func(degree int) *big.Int {
		atEachEnd := num.Binomial(degree, k-1)
		return atEachEnd.Lsh(atEachEnd, 1)
	}
	global := atDegree(room)
	if fromEdges(g) {
		room = math.MaxInt
	}
	return newWidths(g, global, atDegree, func(t int) *big.Int {
		most := new(big.Int)
		for _, pair := range pairs {
			p := min(pair.p+t, room)
			q := min(pair.q+t-(p-pair.p), room)
			stars := num.Binomial(p, k-1)
			if stars.Add(stars, num.Binomial(q, k-1)).Cmp(most) > 0 {
				most = stars
			}
		}
		return most
	})
}

// otherDegrees are the degrees p ≥ q of a pair, less the edge between them.
type otherDegrees struct{ p, q int }

// busiestPairs returns a few pairs, one of which matches or beats any other pair
// in both p and q. The first two nodes in order beat every joined pair, and every
// pair with both degrees below the second's. That leaves each node of at least
// that degree, with the first later node that it is not joined to. If the nodes
// come from the edges, the first with an isolated one beats all pairs with such a node.
func busiestPairs(g *graph.Graph, order []int32) (pairs []otherDegrees) {
	if fromEdges(g) {
		pairs = append(pairs, otherDegrees{largestDegree(g), 0})
	}
	if len(order) < 2 {
		return pairs
	}
	first, second := int(order[0]), int(order[1])
	joined := edgeBit(g, first, second)
	pairs = append(pairs, otherDegrees{g.Degree(first) - joined, g.Degree(second) - joined})
	largestQ := -1 // p only falls from here on, so a pair counts only if q rises.
	for i := 0; i < len(order) && g.Degree(int(order[i])) >= g.Degree(second); i++ {
		u := int(order[i])
		for _, v := range order[i+1:] {
			q := g.Degree(int(v))
			if q <= largestQ {
				break
			}
			if !g.HasEdge(u, int(v)) {
				pairs = append(pairs, otherDegrees{g.Degree(u), q})
				largestQ = q
			}
		}
	}
	return pairs
}
