package mosaic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A stub is half an edge. Its mate is the index of the other half.
type stub struct{ node, band, mate int32 }

// pairStubs draws from the configuration model, with self-loops and multi-edges, and returns each node's
// earlier partners. Growth keeps their number and their pace, and chooses them afresh.
func (g *growth) pairStubs(ctx context.Context) (partners [][]int32) {
	stubs := make([]stub, 0, 2*g.edges)
	blocks, next := make([][]stub, len(g.blocks)), make([]int32, len(g.blocks))
	partners = make([][]int32, g.linked)
	for r, members := range g.blocks {
		next[r] = int32(len(stubs))
		for _, v := range members {
			g.state[v].block = int32(r)
			partners[v] = g.adj[v] // Its neighbours overwrite them once they are read.
			for range g.nodes[v].degree {
				stubs = append(stubs, stub{node: v, band: g.nodes[v].band})
			}
		}
		if ctx.Err() != nil {
			return nil
		}
		blocks[r] = stubs[next[r]:]
		shuffle(blocks[r], g.rng)
	}
	for _, b := range g.blockPairs {
		for range b.edges {
			i := next[b.r]
			next[b.r]++
			stubs[i].mate, stubs[next[b.s]].mate = next[b.s], i
			next[b.s]++
		}
	}
	matchBands(ctx, stubs, blocks, g.bandEdges, g.rng)
	for i := 0; i < len(stubs) && !stopped(ctx, i); i++ {
		if e := stubs[i]; int(e.mate) > i {
			u, v := max(e.node, stubs[e.mate].node), min(e.node, stubs[e.mate].node)
			r, s := g.block[u], g.block[v]
			partners[u] = append(partners[u], v)
			g.slots[r] = append(g.slots[r], s)
			g.quota[r][s]++
			g.bagged[r][s]++
			g.state[v].free++
		}
	}
	for v := range g.state {
		g.state[v].lead = 1 + int32(math.Sqrt(float64(g.state[v].free)))
	}
	return partners
}

// matchBands swaps the nodes of two stubs of a block whenever that brings the joint degree distribution,
// by bands, closer to the wanted one. Left to chance, hubs are joined to each other far more often than in most graphs.
func matchBands(ctx context.Context, stubs []stub, blocks [][]stub, wanted []histogram, rng *rand.Rand) {
	const mostSweeps = 8
	m := newMixingLoss(wanted, len(stubs)/2, 0)
	if m == nil {
		return
	}
	for i, e := range stubs {
		if int(e.mate) > i {
			m.add(e.band, stubs[e.mate].band, 1)
		}
	}
	for sweep, before := 0, math.Inf(1); sweep < mostSweeps && m.gains(before, 0.2, 5*len(stubs)); sweep++ {
		before = m.loss
		for _, block := range blocks {
			for i := 0; i < len(block) && !stopped(ctx, i); i++ {
				a, b := &block[i], &block[rng.IntN(len(block))]
				if a.band == b.band || &stubs[a.mate] == b {
					continue
				}
				x, y := stubs[a.mate].band, stubs[b.mate].band
				if m.slope(b.band, x)+m.slope(a.band, y) < m.slope(a.band, x)+m.slope(b.band, y) {
					m.add(a.band, x, -1)
					m.add(b.band, y, -1)
					m.add(b.band, x, 1)
					m.add(a.band, y, 1)
					a.node, b.node = b.node, a.node
					a.band, b.band = b.band, a.band
				}
			}
		}
	}
}

// closureRates returns for each node the share of the pairs of its earlier neighbours that should be
// joined. It matches the triangles of blocks and of bands by iterative proportional fitting.
func (p *plan) closureRates(partners [][]int32) []float64 {
	rates := slices.Repeat([]float64{0.1}, len(partners))
	scaleTo := func(wanted []float64, group func(node) int32) {
		expected := make([]float64, len(wanted))
		for v, rate := range rates {
			expected[group(p.nodes[v])] += rate * pairsOf(len(partners[v]))
		}
		for v := range rates {
			if i := group(p.nodes[v]); expected[i] > 0 {
				rates[v] = min(1, rates[v]*wanted[i]/expected[i])
			}
		}
	}
	for range 6 {
		scaleTo(p.blockTriangles, func(v node) int32 { return v.block })
		if floats.Sum(p.bandTriangles) > 0 {
			scaleTo(p.bandTriangles, func(v node) int32 { return v.band })
		}
	}
	return rates
}
