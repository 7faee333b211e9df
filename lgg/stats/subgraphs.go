package stats

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// CountStars returns Σ C(d, k) over the degrees d: the ways to pick a node and k
// of its neighbours. It passes 2⁶⁴ on graphs of modest size. Time O(n).
func CountStars(g *graph.Graph, k int) *big.Int { return sumOfBinomials(DegreeCounts(g), k) }

// CountKTriangles returns Σ C(a, k) over the edges, for an edge whose ends have a
// common neighbours: the ways to pick k triangles on one edge. Its cost is that of [CommonNeighbors].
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
// many neighbours it shares with each.
//
// Time O(m^1.5), space O(m) and O(n) for each core.
func CommonNeighbors(ctx context.Context, g *graph.Graph) ([][]int32, error) {
	return keep(ctx, g, kept.Key{"common neighbours"}, commonNeighbors)
}

func commonNeighbors(ctx context.Context, g *graph.Graph) ([][]int32, error) {
	n := g.NumNodes()
	common, all := make([][]int32, n), make([]int32, 2*g.NumEdges())
	for v := range n {
		common[v], all = all[:g.Degree(v):g.Degree(v)], all[g.Degree(v):]
	}
	marks := make([][]uint8, parallel.Workers())
	err := parallel.For(ctx, n, 64, func(b parallel.Block) {
		marks[b.Worker] = grown(marks[b.Worker], n)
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
					shared += int32(marked[w])
					if int(w) == u {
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
	compute := func(ctx context.Context, g *graph.Graph) (int64, error) { return countCliques(ctx, g, k) }
	return keep(ctx, g, kept.Key{"cliques", k}, compute)
}

func countCliques(ctx context.Context, g *graph.Graph, k int) (int64, error) {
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

// MeanOrbits returns how often a node lies, on average, in each of the 15 orbits
// of the connected induced subgraphs of 2 to 4 nodes. They are in Pržulj's order:
//
//	0       an edge
//	1, 2    a path of three: end, middle
//	3       a triangle
//	4, 5    a path of four: end, middle
//	6, 7    a star of four: leaf, hub
//	8       a cycle of four
//	9-11    a triangle with a tail: degree 1, 2, 3
//	12, 13  a diamond: degree 2, 3
//	14      a clique of four
//
// All are 0 if g has no nodes. It lists only the cliques,
// and has the rest from counts of neighbours: time O(m^1.5) beside [CountCliques].
//
// Reference: Pržulj, Bioinformatics 23(2), 2007.
func MeanOrbits(ctx context.Context, g *graph.Graph) ([15]float64, error) {
	return keep(ctx, g, kept.Key{"orbits"}, meanOrbits)
}

func meanOrbits(ctx context.Context, g *graph.Graph) (orbits [15]float64, err error) {
	common, err := CommonNeighbors(ctx, g)
	if err != nil || g.NumNodes() == 0 {
		return orbits, err
	}
	count, err := CountCliques(ctx, g, 4)
	if err != nil {
		return orbits, err
	}
	var wedges, corners, paths, stars, tailed, diamonds float64 // At first, induced or not.
	for v, shared := range common {
		d, around := float64(g.Degree(v)), 0.0
		for i, u := range g.Neighbors(v) {
			t := float64(shared[i])
			around += t / 2
			paths += ((d-1)*float64(g.Degree(int(u))-1) - t) / 2
			diamonds += t * (t - 1) / 4
		}
		wedges += d * (d - 1) / 2
		corners += around
		stars += d * (d - 1) * (d - 2) / 6
		tailed += around * (d - 2)
	}
	cliques := float64(count)
	diamonds -= 6 * cliques
	tailed -= 4*diamonds + 12*cliques
	cycles := fourCycles(ctx, g) - diamonds - 3*cliques
	stars -= tailed + 2*diamonds + 4*cliques
	paths -= 4*cycles + 2*tailed + 6*diamonds + 12*cliques
	wedges -= corners
	orbits = [15]float64{
		2 * float64(g.NumEdges()), 2 * wedges, wedges, corners, 2 * paths, 2 * paths, 3 * stars, stars,
		4 * cycles, tailed, 2 * tailed, tailed, 2 * diamonds, 2 * diamonds, 4 * cliques,
	}
	for i := range orbits {
		orbits[i] /= float64(g.NumNodes())
	}
	return orbits, ctx.Err()
}

// fourCycles counts cycles of four nodes, induced or not. It finds each from its last node in order of
// (degree, number), so that no hub's list is scanned from its leaves.
func fourCycles(ctx context.Context, g *graph.Graph) (cycles float64) {
	precedes := func(u, v int32) bool { return cmp.Or(g.Degree(int(u))-g.Degree(int(v)), int(u-v)) < 0 }
	ways, from := make([]int, g.NumNodes()), make([]int32, g.NumNodes())
	for v := int32(0); int(v) < len(ways) && ctx.Err() == nil; v++ {
		for _, u := range g.Neighbors(int(v)) {
			if !precedes(u, v) {
				continue
			}
			for _, w := range g.Neighbors(int(u)) {
				if !precedes(w, v) {
					continue
				}
				if from[w] != v {
					from[w], ways[w] = v, 0
				}
				cycles += float64(ways[w])
				ways[w]++
			}
		}
	}
	return cycles
}
