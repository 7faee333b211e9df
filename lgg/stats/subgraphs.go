package stats

import (
	"context"
	"fmt"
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

// CountCliques returns the number of sets of k ≥ 2 nodes that are all joined.
//
// Time O(k·m^(k/2)), and far less on sparse graphs; space O(m) and O(n) for each core.
//
// Reference: Chiba and Nishizeki, SIAM Journal on Computing 14(1), 1985.
func CountCliques(ctx context.Context, g *graph.Graph, k int) (int64, error) {
	if err := checkCliqueSize(k); err != nil {
		return 0, err
	}
	offsets, higher := orient(g)
	searches, counts := make([]*cliqueSearch, parallel.Workers()), make([]int64, parallel.Workers())
	err := parallel.For(ctx, g.NumNodes(), 256, func(b parallel.Block) {
		if searches[b.Worker] == nil {
			searches[b.Worker] = newCliqueSearch(offsets, higher, k)
		}
		found := int64(0)
		for u := b.Lo; u < b.Hi; u++ {
			searches[b.Worker].extend(ctx, 0, int32(u), func(_, last []int32) { found += int64(len(last)) })
		}
		counts[b.Worker] += found
	})
	total := int64(0)
	for _, count := range counts {
		total += count
	}
	return total, err
}

// EachClique calls visit once for each clique that [CountCliques] counts, in a
// fixed order. The slice is valid only during the call.
func EachClique(ctx context.Context, g *graph.Graph, k int, visit func(nodes []int32)) error {
	if err := checkCliqueSize(k); err != nil {
		return err
	}
	offsets, higher := orient(g)
	search := newCliqueSearch(offsets, higher, k)
	for u := range int32(g.NumNodes()) {
		search.extend(ctx, 0, u, func(clique, last []int32) {
			for _, v := range last {
				clique[k-1] = v
				visit(clique)
			}
		})
	}
	return ctx.Err()
}

func checkCliqueSize(k int) error {
	if k < 2 || k > 255 {
		return fmt.Errorf("a clique has from 2 to 255 nodes, not %d", k)
	}
	return nil
}

// A cliqueSearch grows cliques along the edges as orient points them.
type cliqueSearch struct {
	offsets    []int
	higher     []int32
	clique     []int32
	joinedTo   []uint8   // For each node, how many of the clique's first nodes point at it.
	candidates [][]int32 // Space for each depth.
}

func newCliqueSearch(offsets []int, higher []int32, k int) *cliqueSearch {
	return &cliqueSearch{offsets, higher, make([]int32, k), make([]uint8, len(offsets)-1), make([][]int32, k)}
}

// extend puts v at the given depth of the clique. With one place left, it calls
// finish with all the nodes that can fill it.
func (s *cliqueSearch) extend(ctx context.Context, depth int, v int32, finish func(clique, last []int32)) {
	s.clique[depth] = v
	next := s.candidates[depth][:0]
	for _, w := range s.higher[s.offsets[v]:s.offsets[v+1]] {
		if int(s.joinedTo[w]) == depth {
			next = append(next, w)
		}
	}
	s.candidates[depth] = next
	places := len(s.clique) - depth - 1
	if places == 1 {
		finish(s.clique, next)
		return
	}
	if len(next) < places || ctx.Err() != nil {
		return
	}
	for _, w := range next {
		s.joinedTo[w]++
	}
	for _, w := range next {
		s.extend(ctx, depth+1, w, finish)
	}
	for _, w := range next {
		s.joinedTo[w]--
	}
}
