package mosaic

import (
	"context"
	"math"
	"slices"
)

// A pool is a run of nodes that make up small components.
type pool struct{ first, nodes, components, edges, triangles int }

func newPool(t tile, first, nodes int) pool {
	scaled := func(count int) int {
		return int(math.Round(float64(count) * float64(nodes) / float64(t.Kinds.Total())))
	}
	p := pool{first, nodes, min(max(1, scaled(t.Components)), nodes), scaled(t.Edges.Total()), scaled(t.Triangles)}
	p.edges = max(p.edges, nodes-p.components)
	return p
}

// sizes returns the most even sizes of components that have room for extra edges beyond those of trees, and that room.
func (p pool) sizes(extra float64) (sizes []int, room float64) {
	for i := range p.components {
		sizes = append(sizes, (i+1)*p.nodes/p.components-i*p.nodes/p.components)
		room += pairsOf(sizes[i] - 1)
	}
	slices.Sort(sizes)
	for least := 2; least > 0; least-- { // Isolating a node is the last resort.
		for from, to := 0, len(sizes)-1; room < extra && from < to; {
			if sizes[from] <= least {
				from++
				continue
			}
			room += float64(sizes[to] - sizes[from] + 1)
			sizes[from]--
			sizes[to]++
		}
	}
	return sizes, room
}

// wirePool makes a pool's components. Each is a random recursive tree plus its share of the other
// edges, which close triangles while the pool has too few, and then avoid them.
func (g *mutableGraph) wirePool(ctx context.Context, p pool) {
	const tries = 50
	extra := float64(p.edges - p.nodes + p.components)
	sizes, room := p.sizes(extra)
	var whole rounder
	first, deficit := p.first, 0.0
	below := func(bound int) int32 { return int32(first + g.rng.IntN(bound)) }
	for _, size := range sizes {
		if ctx.Err() != nil {
			return
		}
		for v := 1; v < size; v++ {
			g.link(int32(first+v), below(v))
		}
		for edges := whole.Next(min(1, extra/max(1, room)) * pairsOf(size-1)); edges > 0 && ctx.Err() == nil; edges-- {
			deficit += float64(p.triangles) / extra
			bestU, bestV, gain := int32(-1), int32(-1), math.Inf(1)
			for try := 0; try < tries*size && (bestU < 0 || try < tries && math.Abs(gain-deficit) > 0.5); try++ {
				u, v := below(size), below(size)
				if !g.admits(u, v) {
					continue
				}
				if common := g.common(u, v); math.Abs(common-deficit) < math.Abs(gain-deficit) {
					bestU, bestV, gain = u, v, common
				}
			}
			if bestU >= 0 {
				g.link(bestU, bestV)
				deficit -= gain
			}
		}
		first += size
	}
}

// common counts the neighbours that u and v, which are not joined, share.
func (g *mutableGraph) common(u, v int32) (count float64) {
	for _, x := range g.adj[u] {
		if !g.admits(x, v) {
			count++
		}
	}
	return count
}
