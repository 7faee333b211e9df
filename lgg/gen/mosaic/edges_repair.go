package mosaic

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
)

// repair adds the edges that growth left over. In place of a self-loop or a multi-edge u–v it joins two other nodes,
// which each hand a neighbour over to u or v. It seeks them in the same blocks, then nearby, and then anywhere in the
// component. Failing that, the two stubs go to joinLoose.
func (g *mutableGraph) repair(ctx context.Context, left []graph.Edge) {
	const oneEnd, bothEnds, nearby, anywhere = 20, 120, 180, 260 // The tries at which the search widens.
	var loose []int32
edges:
	for _, e := range g.rematch(ctx, left) {
		for try, u, v := 0, e.U, e.V; try < anywhere && ctx.Err() == nil; try, u, v = try+1, v, u {
			x, y := u, g.peer(v)
			switch {
			case try == 0:
				y = v
			case try >= nearby:
				y = int32(g.rng.IntN(g.linked))
			case try >= bothEnds:
				y = g.walk(y, 2+try%3)
			case try >= oneEnd:
				x = g.peer(u)
			}
			if g.componentOf(y) != g.componentOf(v) || x == v && x != u || y == u && y != v || !g.admits(x, y) {
				continue
			}
			p, q := g.offer(x, u), g.offer(y, v)
			if p < 0 || q < 0 || x != u && y != v && (p == q && u == v || p == v && q == u) {
				continue
			}
			g.handOver(x, u, p)
			g.handOver(y, v, q)
			g.link(x, y)
			continue edges
		}
		loose = append(loose, e.U, e.V)
	}
	g.joinLoose(ctx, loose)
}

// joinLoose joins loose stubs of one component to each other, whatever their blocks, and drops the rest.
// In a clique these are the only pairs that are still apart.
func (g *mutableGraph) joinLoose(ctx context.Context, loose []int32) {
	const reach = 256
	for len(loose) > 0 && ctx.Err() == nil {
		u := loose[0]
		loose = loose[1:]
		fits := func(v int32) bool { return g.componentOf(u) == g.componentOf(v) && g.admits(u, v) }
		if i := slices.IndexFunc(loose[:min(reach, len(loose))], fits); i >= 0 {
			g.link(u, loose[i])
			loose[i] = loose[0]
			loose = loose[1:]
		}
	}
}

// rematch adds the edges that it can, also after reshuffling the stubs of a pair of blocks, and returns the rest.
func (g *mutableGraph) rematch(ctx context.Context, left []graph.Edge) (rest []graph.Edge) {
	const rounds = 30
	pair := func(e graph.Edge) int { return int(g.block[e.U])*len(g.blocks) + int(g.block[e.V]) }
	for i, e := range left {
		if g.block[e.U] > g.block[e.V] {
			left[i] = graph.Edge{U: e.V, V: e.U}
		}
	}
	slices.SortFunc(left, func(a, b graph.Edge) int { return pair(a) - pair(b) })
	for len(left) > 0 && ctx.Err() == nil {
		end := 1
		for end < len(left) && pair(left[end]) == pair(left[0]) {
			end++
		}
		open := left[:end]
		for round := 0; round < min(rounds, 2*end-1) && ctx.Err() == nil; round++ {
			open = slices.DeleteFunc(open, func(e graph.Edge) bool {
				admitted := g.admits(e.U, e.V)
				if admitted {
					g.link(e.U, e.V)
				}
				return admitted
			})
			for i := range open {
				a, b := &open[i], &open[g.rng.IntN(i+1)]
				if g.block[a.U] == g.block[a.V] && g.rng.IntN(2) == 0 {
					a.U, a.V = a.V, a.U
				}
				a.V, b.V = b.V, a.V
			}
		}
		rest = append(rest, open...)
		left = left[end:]
	}
	return rest
}

// offer returns a neighbour of from that to could take, or -1. A node need offer itself nothing.
func (g *mutableGraph) offer(from, to int32) int32 {
	if from == to {
		return from
	}
	for range min(8, len(g.adj[from])) {
		if x := pick(g.adj[from], g.rng); g.admits(to, x) {
			return x
		}
	}
	return -1
}

// handOver turns the edge from–x into to–x.
func (g *mutableGraph) handOver(from, to, x int32) {
	if from != to {
		adj := g.adj[from]
		adj[slices.Index(adj, x)] = adj[len(adj)-1]
		g.adj[from] = adj[:len(adj)-1]
		g.replace(x, from, to)
		g.adj[to] = append(g.adj[to], x)
	}
}

// A forest is a spanning forest of the graph's pieces: its connected components as they now are.
type forest struct {
	pieces [][]int32 // From the largest down.
	parent []int32
	added  map[graph.Edge]bool // Edges that have joined pieces since.
}

func (g *mutableGraph) spanningForest() forest {
	f := forest{parent: slices.Repeat([]int32{-1}, g.linked), added: map[graph.Edge]bool{}}
	queue := make([]int32, 0, g.linked)
	for root := range int32(g.linked) {
		if f.parent[root] >= 0 || len(g.adj[root]) == 0 {
			continue
		}
		first := len(queue)
		f.parent[root] = root
		queue = append(queue, root)
		for i := first; i < len(queue); i++ {
			for _, v := range g.adj[queue[i]] {
				if f.parent[v] < 0 {
					f.parent[v] = queue[i]
					queue = append(queue, v)
				}
			}
		}
		f.pieces = append(f.pieces, queue[first:])
	}
	slices.SortStableFunc(f.pieces, longestFirst)
	return f
}

// isChord reports whether the edge u–v is outside the forest, so that nothing falls apart without it.
func (f forest) isChord(u, v int32) bool {
	return f.parent[u] != v && f.parent[v] != u && !f.added[pairs.Of(int(u), int(v))]
}

// connect joins the pieces of each planned component, by swapping an edge of each with one of the largest.
// One of the two edges must be a chord, so in a graph with hardly a cycle a few pieces may remain.
func (g *mutableGraph) connect(ctx context.Context) {
	const rounds, inBlock, anywhere = 8, 100, 300
	for round, failed := 0, true; round < rounds && failed && ctx.Err() == nil; round++ {
		f := g.spanningForest()
		joined, main := make([]bool, g.linked), make([][]int32, len(g.component))
		failed = false
		for _, piece := range f.pieces[:max(0, len(f.pieces)-g.strays)] {
			own := g.componentOf(piece[0])
			done := main[own] == nil
			for try := 0; try < anywhere && !done && ctx.Err() == nil; try++ {
				s := swap{b: pick(piece, g.rng)}
				s.d = g.peer(s.b)
				if try >= inBlock || g.scattered {
					s.d = pick(main[own], g.rng)
				}
				s.a, s.c = g.walk(s.b, 1), g.walk(s.d, 1)
				if done = joined[s.d] && (f.isChord(s.a, s.b) || f.isChord(s.c, s.d)); !done {
					continue
				}
				if g.objective != nil {
					g.now = g.now.plus(g.effect(s))
				}
				g.apply(s)
				f.added[pairs.Of(int(s.a), int(s.d))] = true
				f.added[pairs.Of(int(s.c), int(s.b))] = true
			}
			if !done {
				failed = true
				continue
			}
			if main[own] == nil || !g.scattered {
				main[own] = append(main[own], piece...)
			}
			for _, v := range piece {
				joined[v] = true
			}
		}
	}
}
