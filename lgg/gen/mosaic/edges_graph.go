package mosaic

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A mutableGraph is a graph that is being wired to a plan.
type mutableGraph struct {
	plan
	adj   [][]int32 // Each node's neighbours, in no order.
	block []int32   // Each node's, packed.
	rng   *rand.Rand

	*objective // Nil except while polishing.
}

func newMutableGraph(p *plan, rng *rand.Rand) *mutableGraph {
	n := len(p.nodes)
	g := &mutableGraph{plan: *p, adj: make([][]int32, n), block: make([]int32, n), rng: rng}
	space := make([]int32, 2*p.edges)
	for v, node := range p.nodes {
		g.block[v] = node.block
		g.adj[v], space = space[:0:node.degree], space[node.degree:]
	}
	return g
}

// componentOf returns the connected component that the plan gives v.
func (g *mutableGraph) componentOf(v int32) int32 { return g.component[g.block[v]] }

// peer returns a random node of v's block.
func (g *mutableGraph) peer(v int32) int32 { return pick(g.blocks[g.block[v]], g.rng) }

func (g *mutableGraph) link(u, v int32) {
	g.adj[u] = append(g.adj[u], v)
	g.adj[v] = append(g.adj[v], u)
}

// admits reports whether u–v would be neither a self-loop nor a multi-edge.
func (g *mutableGraph) admits(u, v int32) bool {
	if len(g.adj[u]) > len(g.adj[v]) {
		u, v = v, u
	}
	return u != v && !slices.Contains(g.adj[u], v)
}

func (g *mutableGraph) replace(u, old, v int32) { g.adj[u][slices.Index(g.adj[u], old)] = v }

// A swap is a double-edge swap: it turns a–b and c–d into a–d and c–b. That keeps every degree and,
// if b and d are of one block, the edges between blocks.
type swap struct{ a, b, c, d int32 }

func (g *mutableGraph) allows(s swap) bool { return g.admits(s.a, s.d) && g.admits(s.c, s.b) }

func (g *mutableGraph) apply(s swap) {
	g.replace(s.a, s.b, s.d)
	g.replace(s.b, s.a, s.c)
	g.replace(s.c, s.d, s.b)
	g.replace(s.d, s.c, s.a)
}

// walk returns where a random walk from v ends.
func (g *mutableGraph) walk(v int32, steps int) int32 {
	for ; steps > 0 && len(g.adj[v]) > 0; steps-- {
		v = pick(g.adj[v], g.rng)
	}
	return v
}

// freeze returns the immutable graph. Unless to is nil, node v becomes to[v].
func (g *mutableGraph) freeze(to []int32) (*graph.Graph, error) {
	edges := make([]graph.Edge, 0, g.edges)
	for u, adj := range g.adj {
		for _, v := range adj {
			if int(v) < u && to == nil {
				edges = append(edges, graph.Edge{U: int32(u), V: v})
			} else if int(v) < u {
				edges = append(edges, graph.Edge{U: to[u], V: to[v]})
			}
		}
	}
	return graph.New(len(g.adj), edges)
}
