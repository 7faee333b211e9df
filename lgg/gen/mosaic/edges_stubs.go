package mosaic

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// An end is one of an edge's two in a rehearsal.
type end struct{ node, band, mate int32 }

// rehearse pairs all ends, loops and repeats included, and returns each node's earlier
// partners. The real wiring keeps their number and their pace, and chooses them afresh.
func (g *growth) rehearse(ctx context.Context, p *plan) (partners [][]int32) {
	ends, blocks, next := make([]end, 0, 2*p.edges), make([][]end, len(p.blocks)), make([]int32, len(p.blocks))
	partners = make([][]int32, g.linked)
	for r, members := range p.blocks {
		next[r] = int32(len(ends))
		for _, v := range members {
			g.state[v].block, partners[v] = int32(r), g.near[v] // They lie where v's neighbours will, which overwrite them once they are read.
			for range p.nodes[v].degree {
				ends = append(ends, end{node: v, band: p.nodes[v].band})
			}
		}
		if blocks[r] = ends[next[r]:]; ctx.Err() != nil {
			return nil
		}
		shuffle(blocks[r], g.rng)
	}
	for _, b := range p.bundles {
		for range b.edges {
			i := next[b.r]
			next[b.r]++
			ends[i].mate, ends[next[b.s]].mate = next[b.s], i
			next[b.s]++
		}
	}
	matchBands(ctx, ends, blocks, p.bandEdges, g.rng)
	for i := 0; i < len(ends) && !stopped(ctx, i); i++ {
		if e := ends[i]; int(e.mate) > i {
			u, v := max(e.node, ends[e.mate].node), min(e.node, ends[e.mate].node)
			r, s := g.block[u], g.block[v]
			partners[u], g.slots[r] = append(partners[u], v), append(g.slots[r], s)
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

// matchBands exchanges the nodes of two ends of a block whenever that brings the edges between
// bands closer to those wanted. Left to chance, hubs are joined to each other far more often than in most graphs.
func matchBands(ctx context.Context, ends []end, blocks [][]end, wanted []tally, rng *rand.Rand) {
	const mostSweeps = 8
	m := newMixture(wanted, len(ends)/2, 0)
	if m == nil {
		return
	}
	for i, e := range ends {
		if int(e.mate) > i {
			m.add(e.band, ends[e.mate].band, 1)
		}
	}
	for sweep, before := 0, math.Inf(1); sweep < mostSweeps && m.gains(before, 0.2, 5*len(ends)); sweep++ {
		before = m.loss
		for _, block := range blocks {
			for i := 0; i < len(block) && !stopped(ctx, i); i++ {
				a, b := &block[i], &block[rng.IntN(len(block))]
				if a.band == b.band || &ends[a.mate] == b {
					continue
				}
				if x, y := ends[a.mate].band, ends[b.mate].band; m.slope(b.band, x)+m.slope(a.band, y) < m.slope(a.band, x)+m.slope(b.band, y) {
					m.add(a.band, x, -1)
					m.add(b.band, y, -1)
					m.add(b.band, x, 1)
					m.add(a.band, y, 1)
					a.node, a.band, b.node, b.band = b.node, b.band, a.node, a.band
				}
			}
		}
	}
}

// closingRates returns for each node the share of the pairs of its earlier neighbours that should be
// joined: a factor of its block's times one of its band's, scaled in turn until both have their triangles.
func closingRates(p *plan, partners [][]int32) []float64 {
	rates := make([]float64, len(partners))
	for v := range rates {
		rates[v] = 0.1
	}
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
		scaleTo(p.byBlock, func(v node) int32 { return v.block })
		if floats.Sum(p.byBand) > 0 {
			scaleTo(p.byBand, func(v node) int32 { return v.band })
		}
	}
	return rates
}
