package local

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Cliques returns widths for the number of k-cliques, k ≥ 4. I₀ is the exact local
// sensitivity: the most (k−2)-cliques among the common neighbours of one pair.
// Each further edge adds at most C(a*, k−3) to it and 1 to a*, which sums to
// Iₜ = I₀ + C(a* + t, k−2) − C(a*, k−2).
//
// It counts cliques only for the pairs whose a could beat the best so far.
//
// Reference: Zhang, Cormode, Procopiuc, Srivastava and Xiao, SIGMOD 2015.
func Cliques(ctx context.Context, g *graph.Graph, k int) (*Widths, error) {
	walker := newWalker(g)
	position := make([]int32, g.NumNodes())
	most, mostCommon := new(big.Int), 0
	needed := k - 2 // A pair needs that many common neighbours to beat most.
	for _, source := range byFallingDegree(g) {
		u := int(source)
		if g.Degree(u) <= mostCommon && g.Degree(u) < needed {
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		reached := walker.from(u)
		slices.SortFunc(reached, func(v, w int32) int { return cmp.Compare(walker.common[w], walker.common[v]) })
		for _, v := range reached {
			common := int(walker.common[v])
			mostCommon = max(mostCommon, common)
			if common < needed {
				break
			}
			found, err := cliquesAmong(ctx, g, shared(g, u, int(v)), k-2, position)
			if err != nil {
				return nil, err
			}
			most.SetInt64(max(most.Int64(), found))
			for num.Binomial(needed, k-2).Cmp(most) <= 0 {
				needed++
			}
		}
	}
	base := new(big.Int).Sub(most, num.Binomial(mostCommon, k-2))
	atDegree := func(degree int) *big.Int { return num.Binomial(degree, k-2) }
	return newWidths(g, atDegree(g.NumNodes()-2), atDegree, func(t int) *big.Int {
		width := num.Binomial(mostCommon+t, k-2)
		return width.Add(width, base)
	}), nil
}

// cliquesAmong counts the k-cliques among some nodes. position is space for a
// number a node, and is all zeros before and after.
func cliquesAmong(ctx context.Context, g *graph.Graph, nodes []int32, k int, position []int32) (int64, error) {
	var edges []graph.Edge
	for i, u := range nodes {
		for _, v := range g.Neighbors(int(u)) {
			if position[v] > 0 {
				edges = append(edges, graph.Edge{U: position[v] - 1, V: int32(i)})
			}
		}
		position[u] = int32(i) + 1
	}
	for _, u := range nodes {
		position[u] = 0
	}
	if k == 2 {
		return int64(len(edges)), nil
	}
	among, err := graph.New(len(nodes), edges)
	if err != nil {
		return 0, err
	}
	return stats.CountCliques(ctx, among, k)
}
