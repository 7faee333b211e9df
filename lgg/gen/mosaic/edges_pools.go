package mosaic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A pool is a run of nodes that make up small components.
type pool struct{ first, nodes, components, edges, triangles int }

func newPool(t tile, first, nodes int) pool {
	scaled := func(count int) int {
		return int(math.Round(float64(count) * float64(nodes) / float64(t.Kinds.total())))
	}
	p := pool{first, nodes, min(max(1, scaled(t.Components)), nodes), scaled(t.Edges.total()), scaled(t.Triangles)}
	p.edges = max(p.edges, nodes-p.components)
	return p
}

// sizes returns sizes for the components that are as even as leaves room for so many edges beyond those of trees, and that room.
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
			sizes[from], sizes[to] = sizes[from]-1, sizes[to]+1
		}
	}
	return sizes, room
}

// scatter makes a pool's components. Each is a random tree with its share
// of the other edges, which close triangles while the pool has too few, and then avoid them.
func (w *web) scatter(ctx context.Context, p pool, rng *rand.Rand) {
	const tries = 50
	extra := float64(p.edges - p.nodes + p.components)
	sizes, room := p.sizes(extra)
	var whole rounder
	owed := 0.0
	for i, first := 0, p.first; i < p.components && ctx.Err() == nil; i, first = i+1, first+sizes[i] {
		size := sizes[i]
		for v := 1; v < size; v++ {
			w.link(int32(first+v), int32(first+rng.IntN(v)))
		}
		for edges := whole.next(min(1, extra/max(1, room)) * pairsOf(size-1)); edges > 0 && ctx.Err() == nil; edges-- {
			owed += float64(p.triangles) / extra
			bestU, bestV, gain := int32(-1), int32(-1), math.Inf(1)
			for try := 0; try < tries*size && (bestU < 0 || try < tries && math.Abs(gain-owed) > 0.5); try++ {
				u, v := int32(first+rng.IntN(size)), int32(first+rng.IntN(size))
				if !w.admits(u, v) {
					continue
				}
				if common := w.common(u, v); math.Abs(common-owed) < math.Abs(gain-owed) {
					bestU, bestV, gain = u, v, common
				}
			}
			if bestU >= 0 {
				w.link(bestU, bestV)
				owed -= gain
			}
		}
	}
}

// common counts the neighbours that u and v, which are not joined, share.
func (w *web) common(u, v int32) (count float64) {
	for _, x := range w.near[u] {
		if !w.admits(x, v) {
			count++
		}
	}
	return count
}
