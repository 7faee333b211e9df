package gen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// SBM is the stochastic block model with the classes as its blocks: each pair
// of nodes is joined independently, with a probability that depends only on
// their classes. It keeps homophily, and loses hubs and triangles. Unlabelled
// nodes form one more block, so without labels it is Erdős and Rényi's model.
//
// Reference: Holland, Laskey and Leinhardt, Social Networks 5(2), 1983.
type SBM struct{}

// Name returns "sbm".
func (SBM) Name() string { return "sbm" }

// Fit returns a [BlockModel] with the density of edges between each two classes.
// Time O(m + K²) for K classes.
func (SBM) Fit(_ context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if g.NumNodes() == 0 {
		return nil, errNoNodes
	}
	k := len(g.Labels().Classes) + 1
	if err := memory.Check(fmt.Sprintf("a block model of %d classes", k-1), 8*float64(k)*float64(k)); err != nil {
		return nil, err
	}
	block := func(v int) int { return (g.Label(v) + k) % k } // Unlabelled nodes come last.
	m := BlockModel{Sizes: make([]int, k), Density: make([][]float64, k), Attributes: FitAttributes(g, src)}
	for r := range k {
		m.Density[r] = make([]float64, k)
	}
	for u := range g.NumNodes() {
		m.Sizes[block(u)]++
		for _, v := range g.Neighbors(u) {
			m.Density[block(u)][block(int(v))]++
		}
	}
	for r, row := range m.Density {
		for s := range row {
			partners := m.Sizes[s]
			if r == s {
				partners--
			}
			row[s] /= float64(max(1, m.Sizes[r]*partners))
		}
	}
	return m, nil
}

// A BlockModel is a stochastic block model, fitted by [SBM] or written by hand.
type BlockModel struct {
	Sizes      []int       // Of the blocks.
	Density    [][]float64 // The symmetric probabilities of an edge between two blocks, at those sizes.
	Attributes *Attributes // Optional. Block r is its class r; a block beyond the classes is unlabelled.
}

// Sample scales the blocks to n nodes, and the densities so that mean degrees
// stay the same. It skips from one edge to the next, in time O(n + m + K²).
//
// Reference: Batagelj and Brandes, Physical Review E 71, 2005.
func (m BlockModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	total, arcs, err := m.check()
	if err != nil {
		return nil, err
	}
	if err := checkSize(n, arcs/2*float64(n)/float64(total), m.Attributes); err != nil {
		return nil, err
	}
	starts, labels := make([]int, len(m.Sizes)+1), make([]int32, 0, n)
	for r, before := 0, 0; r < len(m.Sizes); r++ {
		before += m.Sizes[r]
		starts[r+1] = (before*n + total/2) / total
		label := int32(graph.Unlabeled)
		if m.Attributes != nil && r < len(m.Attributes.Classes) {
			label = int32(r)
		}
		labels = append(labels, slices.Repeat([]int32{label}, starts[r+1]-starts[r])...)
	}
	const rowsAtOnce = 4096
	parts := make([][]graph.Edge, parallel.Count(n, rowsAtOnce))
	err = parallel.For(ctx, n, rowsAtOnce, func(b parallel.Block) {
		rng := src.For("edges").At(b.Index).Rand()
		for r := range m.Sizes {
			rows := span{max(b.Lo, starts[r]), min(b.Hi, starts[r+1])}
			for s := r; s < len(m.Sizes) && rows.lo < rows.hi; s++ {
				p := m.Density[r][s] * float64(total) / float64(n)
				parts[b.Index] = joinAtRandom(parts[b.Index], rows, span{max(rows.lo, starts[s]), starts[s+1]}, p, rng)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return sample{SBM{}.Name(), n, slices.Concat(parts...), labels}.finish(ctx, m.Attributes, src)
}

// check returns the number of nodes and about twice the expected number of edges.
func (m BlockModel) check() (nodes int, arcs float64, err error) {
	k := len(m.Sizes)
	if len(m.Density) != k || slices.ContainsFunc(m.Density, func(row []float64) bool { return len(row) != k }) {
		return 0, 0, fmt.Errorf("%d blocks need a density matrix of %[1]d by %[1]d", k)
	}
	for r, row := range m.Density {
		nodes += m.Sizes[r]
		for s, p := range row {
			if !(0 <= p && p <= 1) || p != m.Density[s][r] {
				return 0, 0, fmt.Errorf("the density of blocks %d and %d is %v; densities must be symmetric and between 0 and 1", r, s, p)
			}
			arcs += p * float64(m.Sizes[r]) * float64(m.Sizes[s])
		}
	}
	if nodes <= 0 || slices.Min(m.Sizes) < 0 {
		return 0, 0, errors.New("the blocks' sizes must not be negative or all zero")
	}
	return nodes, arcs, nil
}

// A span is the nodes from lo up to but not including hi.
type span struct{ lo, hi int }

// joinAtRandom appends each pair u < v of rows × cols to edges with probability p.
func joinAtRandom(edges []graph.Edge, rows, cols span, p float64, rng *rand.Rand) []graph.Edge {
	width := cols.hi - cols.lo
	if p <= 0 || width <= 0 {
		return edges
	}
	cells, rate := (rows.hi-rows.lo)*width, -math.Log1p(-min(p, 1))
	for cell := 0; ; cell++ {
		skip := rng.ExpFloat64() / rate // Its floor is geometric.
		if skip >= float64(cells-cell) {
			return edges
		}
		cell += int(skip)
		if u, v := rows.lo+cell/width, cols.lo+cell%width; u < v {
			edges = append(edges, graph.Edge{U: int32(u), V: int32(v)})
		}
	}
}
