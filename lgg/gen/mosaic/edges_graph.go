package mosaic

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A web is a graph that is being wired. Its lists of neighbours are in no order.
type web struct {
	near      [][]int32
	block     []int32
	blocks    [][]int32
	component []int32 // Of each block.
	linked    int     // The nodes before this one have a degree in the plan.

	*gauge // Nil until the web is polished.
}

func newWeb(p *plan) *web {
	w := &web{near: make([][]int32, len(p.nodes)), block: make([]int32, len(p.nodes)), blocks: p.blocks, component: p.component}
	ends := make([]int32, 2*p.edges)
	for v, node := range p.nodes {
		if w.block[v] = node.block; node.degree > 0 {
			w.near[v], ends, w.linked = ends[:0:node.degree], ends[node.degree:], v+1
		}
	}
	return w
}

func (w *web) link(u, v int32) { w.near[u], w.near[v] = append(w.near[u], v), append(w.near[v], u) }

// admits reports whether u–v would be neither a loop nor a repeat.
func (w *web) admits(u, v int32) bool {
	if len(w.near[u]) > len(w.near[v]) {
		u, v = v, u
	}
	return u != v && !slices.Contains(w.near[u], v)
}

func (w *web) replace(u, old, v int32) { w.near[u][slices.Index(w.near[u], old)] = v }

// A swap turns a–b and c–d into a–d and c–b. That keeps every degree, and if b and d are of one block, every bundle.
type swap struct{ a, b, c, d int32 }

func (w *web) allows(s swap) bool { return w.admits(s.a, s.d) && w.admits(s.c, s.b) }

func (w *web) apply(s swap) {
	w.replace(s.a, s.b, s.d)
	w.replace(s.b, s.a, s.c)
	w.replace(s.c, s.d, s.b)
	w.replace(s.d, s.c, s.a)
}

// walk returns where so many random steps from v end.
func (w *web) walk(v int32, steps int, rng *rand.Rand) int32 {
	for ; steps > 0 && len(w.near[v]) > 0; steps-- {
		v = pick(w.near[v], rng)
	}
	return v
}

// list returns the edges, with node v as to[v], or as it is if to is nil.
func (w *web) list(to []int32) []graph.Edge {
	ends := 0
	for _, near := range w.near {
		ends += len(near)
	}
	edges := make([]graph.Edge, 0, ends/2)
	for u, near := range w.near {
		for _, v := range near {
			if int(v) < u && to == nil {
				edges = append(edges, graph.Edge{U: int32(u), V: v})
			} else if int(v) < u {
				edges = append(edges, graph.Edge{U: to[u], V: to[v]})
			}
		}
	}
	return edges
}
