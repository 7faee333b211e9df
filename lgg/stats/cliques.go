package stats

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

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
