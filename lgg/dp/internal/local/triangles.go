package local

import (
	"context"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Triangles returns the exact local sensitivity of the number of triangles at
// each distance. A pair's edge is in a triangles. If its ends have s other edges
// in all, t more raise a to at most min(a + t, ⌊(s + t)/2⌋).
//
// Time O(n + Σd²) at worst. On real graphs it walks from a handful of hubs.
//
// Reference: Nissim, Raskhodnikova and Smith, STOC 2007.
func Triangles(ctx context.Context, g *graph.Graph) (*Widths, error) {
	order := byFallingDegree(g)
	mostEdges := []int{0} // For each a, the largest s. Any pair may count for a = 0.
	for _, pair := range busiestPairs(g, order) {
		mostEdges[0] = max(mostEdges[0], pair.p+pair.q)
	}
	walker := newWalker(g)
	joined := make([]uint8, g.NumNodes())
	for _, source := range order {
		u := int(source)
		if g.Degree(u) < len(mostEdges) {
			break // Later pairs have a ≤ a* and s ≤ 2a*, so the pair with a* beats them.
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, v := range g.Neighbors(u) {
			joined[v] = 1
		}
		for _, v := range walker.from(u) {
			a := int(walker.common[v])
			if a >= len(mostEdges) {
				mostEdges = append(mostEdges, make([]int, a+1-len(mostEdges))...)
			}
			mostEdges[a] = max(mostEdges[a], g.Degree(u)+g.Degree(int(v))-2*int(joined[v]))
		}
		for _, v := range g.Neighbors(u) {
			joined[v] = 0
		}
	}
	type pair struct{ a, s int }
	var unbeaten []pair
	for a, largest := len(mostEdges)-1, -1; a >= 0; a-- {
		if s := mostEdges[a]; s > largest {
			unbeaten = append(unbeaten, pair{a, s})
			largest = s
		}
	}
	atDegree := func(degree int) *big.Int { return big.NewInt(int64(max(0, degree))) }
	return newWidths(g, atDegree(g.NumNodes()-2), atDegree, func(t int) *big.Int {
		most := 0
		for _, p := range unbeaten {
			most = max(most, min(p.a+t, (p.s+t)/2))
		}
		return big.NewInt(int64(most))
	}), nil
}
