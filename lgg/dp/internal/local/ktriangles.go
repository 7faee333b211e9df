package local

import (
	"context"
	"math/big"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// KTriangles returns widths for the number of k-triangles, k ≥ 2, and a*. I₀ is
// the exact local sensitivity. Each further edge adds at most [Growth] to it and
// 1 to a*. Time O(Σd²).
//
// Reference: Zhang, Cormode, Procopiuc, Srivastava and Xiao, SIGMOD 2015.
func KTriangles(ctx context.Context, g *graph.Graph, k int) (widths *Widths, mostCommon int, err error) {
	width, mostCommon, err := kTriangleSensitivity(ctx, g, k)
	if err != nil {
		return nil, 0, err
	}
	atDegree := func(degree int) *big.Int {
		copies := num.Binomial(degree, k)
		return copies.Mul(copies, big.NewInt(int64(2*k+1)))
	}
	return newWidths(g, KTrianglesGlobal(g.NumNodes(), k), atDegree, func(t int) *big.Int {
		if t > 0 {
			width = new(big.Int).Add(width, Growth(mostCommon+t-1, k))
		}
		return width
	}), mostCommon, nil
}

// KTrianglesGlobal returns C(n−2, k) + 2(n−2)·C(n−3, k−1), the k-triangles that
// use one edge of the complete graph as their base or as a side.
func KTrianglesGlobal(n, k int) *big.Int {
	sides := num.Binomial(n-3, k-1)
	sides.Mul(sides, big.NewInt(2*int64(n-2)))
	return sides.Add(sides, num.Binomial(n-2, k))
}

// Growth returns 3·C(a, k−1) + max(a, 4)·C(a, k−2): the most that one edge adds
// to the local sensitivity of the number of k-triangles, if a* ≤ a.
//
// Fix a pair ij. A new edge at i or j gives it at most one more common neighbour,
// worth 3·C(a, k−1), and raises at most a of its side terms by C(a, k−2) each. A
// new edge lm elsewhere raises only the terms of il, jl, im and jm. The published
// bound has a in place of max(a, 4), and misses that case.
func Growth(a, k int) *big.Int {
	tip, sides := num.Binomial(a, k-1), num.Binomial(a, k-2)
	tip.Mul(tip, big.NewInt(3))
	return tip.Add(tip, sides.Mul(sides, big.NewInt(int64(max(a, 4)))))
}

// kTriangleSensitivity returns a* and the largest, over pairs uv, of C(a, k) plus
// C(aᵤₗ − x, k−1) + C(aₗᵥ − x, k−1) for each common neighbour l, where x is 1 if
// u and v are joined. It adds in float64, which is exact below 2⁵³, and above
// that adds again in integers for the pairs that come near the largest.
func kTriangleSensitivity(ctx context.Context, g *graph.Graph, k int) (most *big.Int, mostCommon int, err error) {
	common, err := stats.CommonNeighbors(ctx, g)
	if err != nil {
		return nil, 0, err
	}
	n := g.NumNodes()
	degrees := len(stats.DegreeCounts(g))
	asBase, asSide := binomials(degrees, k), binomials(degrees, k-1)
	walker := newWalker(g)
	joined, sides := make([]int32, n), make([]float64, n)
	most, rough := new(big.Int), 0.0
	for u := range n {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		for _, v := range g.Neighbors(u) {
			joined[v] = 1
		}
		for i, l := range g.Neighbors(u) {
			beyond := g.Neighbors(int(l))
			for j := len(beyond) - 1; int(beyond[j]) > u; j-- {
				v := beyond[j]
				sides[v] += asSide[common[u][i]-joined[v]] + asSide[common[l][j]-joined[v]]
			}
		}
		for _, v := range walker.from(u) {
			mostCommon = max(mostCommon, int(walker.common[v]))
			switch sum := asBase[walker.common[v]] + sides[v]; {
			case sum < 1<<53 && sum > rough:
				most, rough = big.NewInt(int64(sum)), sum
			case sum >= 1<<53 && sum > rough*(1-1e-6):
				if exact := kTrianglesAt(g, common, u, int(v), k); exact.Cmp(most) > 0 {
					most, rough = exact, sum
				}
			}
			sides[v] = 0
		}
		for _, v := range g.Neighbors(u) {
			joined[v] = 0
		}
	}
	return most, mostCommon, nil
}

// kTrianglesAt counts the k-triangles that use the edge uv, or would.
func kTrianglesAt(g *graph.Graph, common [][]int32, u, v, k int) *big.Int {
	tips := shared(g, u, v)
	x := edgeBit(g, u, v)
	sum := num.Binomial(len(tips), k)
	for _, tip := range tips {
		for _, end := range [2]int{u, v} {
			i, _ := slices.BinarySearch(g.Neighbors(end), tip)
			sum.Add(sum, num.Binomial(int(common[end][i])-x, k-1))
		}
	}
	return sum
}

// binomials returns C(a, k) for each a below count, correctly rounded.
func binomials(count, k int) []float64 {
	table := make([]float64, count)
	for a := range table {
		table[a], _ = num.Binomial(a, k).Float64()
	}
	return table
}
