package stats

import (
	"context"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// CountStars returns Σ C(d, k) over the degrees d: the ways to pick a node and k
// of its neighbours. It passes 2⁶⁴ on graphs of modest size. Time O(n).
func CountStars(g *graph.Graph, k int) *big.Int { return sumOfBinomials(DegreeCounts(g), k) }

// CountKTriangles returns Σ C(a, k) over the edges, for an edge whose ends have a
// common neighbours: the ways to pick k triangles on one edge. It fails only if
// ctx ends. Its cost is that of [CommonNeighbors].
//
// Reference: Snijders, Pattison, Robins and Handcock, Sociological Methodology 36, 2006.
func CountKTriangles(ctx context.Context, g *graph.Graph, k int) (*big.Int, error) {
	common, err := CommonNeighbors(ctx, g)
	if err != nil {
		return nil, err
	}
	ends := make([]int, g.NumNodes())
	for _, counts := range common {
		for _, a := range counts {
			ends[a]++
		}
	}
	twice := sumOfBinomials(ends, k)
	return twice.Rsh(twice, 1), nil
}

// sumOfBinomials returns Σ times[a]·C(a, k).
func sumOfBinomials(times []int, k int) *big.Int {
	sum := new(big.Int)
	for a, count := range times {
		if count > 0 {
			term := num.Binomial(a, k)
			sum.Add(sum, term.Mul(term, big.NewInt(int64(count))))
		}
	}
	return sum
}

// CommonNeighbors returns, for each node and in the order of its neighbours, how
// many neighbours it shares with each. It fails only if ctx ends.
//
// Time O(m^1.5), space O(m) and O(n) for each core.
func CommonNeighbors(ctx context.Context, g *graph.Graph) ([][]int32, error) {
	n := g.NumNodes()
	common, all := make([][]int32, n), make([]int32, 2*g.NumEdges())
	for v := range n {
		common[v], all = all[:g.Degree(v):g.Degree(v)], all[g.Degree(v):]
	}
	marks := make([][]uint8, parallel.Workers())
	err := parallel.For(ctx, n, 64, func(b parallel.Block) {
		if marks[b.Worker] == nil {
			marks[b.Worker] = make([]uint8, n)
		}
		marked := marks[b.Worker]
		for u := b.Lo; u < b.Hi; u++ {
			for _, v := range g.Neighbors(u) {
				marked[v] = 1
			}
			for i, v := range g.Neighbors(u) {
				if du, dv := g.Degree(u), g.Degree(int(v)); dv > du || dv == du && int(v) > u {
					continue // The edge is v's, so that the shorter list is the one scanned.
				}
				shared, back := int32(0), 0
				for j, w := range g.Neighbors(int(v)) {
					if shared += int32(marked[w]); int(w) == u {
						back = j
					}
				}
				common[u][i], common[v][back] = shared, shared
			}
			for _, v := range g.Neighbors(u) {
				marked[v] = 0
			}
		}
	})
	return common, err
}
