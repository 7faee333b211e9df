package mosaic

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
)

// mend adds the edges that are left over. In place of a loop or a repeat u–v it joins two other nodes, which each
// hand a neighbour over to u or v. They are from the same blocks if it can, and else one is from nearby, or from anywhere in the component.
// Failing that, its ends go to [web.fill].
func (w *web) mend(ctx context.Context, left []graph.Edge, rng *rand.Rand) {
	const oneEnd, bothEnds, nearby, anywhere = 20, 120, 180, 260
	var loose []int32
edges:
	for _, e := range w.rematch(ctx, left, rng) {
		for try, u, v := 0, e.U, e.V; try < anywhere && ctx.Err() == nil; try, u, v = try+1, v, u {
			x, y := u, pick(w.blocks[w.block[v]], rng)
			switch {
			case try == 0:
				y = v
			case try >= nearby:
				y = int32(rng.IntN(w.linked))
			case try >= bothEnds:
				y = w.walk(y, 2+try%3, rng)
			case try >= oneEnd:
				x = pick(w.blocks[w.block[u]], rng)
			}
			if w.component[w.block[y]] != w.component[w.block[v]] || x == v && x != u || y == u && y != v || !w.admits(x, y) {
				continue
			}
			p, q := w.offer(x, u, rng), w.offer(y, v, rng)
			if p < 0 || q < 0 || x != u && y != v && (p == q && u == v || p == v && q == u) {
				continue
			}
			w.handOver(x, u, p)
			w.handOver(y, v, q)
			w.link(x, y)
			continue edges
		}
		loose = append(loose, e.U, e.V)
	}
	w.fill(ctx, loose)
}

// fill joins loose ends of one component to each other, whatever their blocks, and drops the rest.
// In a clique these are the only pairs that are still apart.
func (w *web) fill(ctx context.Context, loose []int32) {
	const reach = 256
	for len(loose) > 0 && ctx.Err() == nil {
		u := loose[0]
		loose = loose[1:]
		fits := func(v int32) bool { return w.component[w.block[u]] == w.component[w.block[v]] && w.admits(u, v) }
		if i := slices.IndexFunc(loose[:min(reach, len(loose))], fits); i >= 0 {
			w.link(u, loose[i])
			loose[i], loose = loose[0], loose[1:]
		}
	}
}

// rematch adds the edges that it can, also after exchanging ends within a bundle, and returns the rest.
func (w *web) rematch(ctx context.Context, left []graph.Edge, rng *rand.Rand) (rest []graph.Edge) {
	const rounds = 30
	bundle := func(e graph.Edge) int { return int(w.block[e.U])*len(w.blocks) + int(w.block[e.V]) }
	for i, e := range left {
		if w.block[e.U] > w.block[e.V] {
			left[i] = graph.Edge{U: e.V, V: e.U}
		}
	}
	slices.SortFunc(left, func(a, b graph.Edge) int { return bundle(a) - bundle(b) })
	for len(left) > 0 && ctx.Err() == nil {
		end := 1
		for end < len(left) && bundle(left[end]) == bundle(left[0]) {
			end++
		}
		open := left[:end]
		for round := 0; round < min(rounds, 2*end-1) && ctx.Err() == nil; round++ {
			open = slices.DeleteFunc(open, func(e graph.Edge) bool {
				admitted := w.admits(e.U, e.V)
				if admitted {
					w.link(e.U, e.V)
				}
				return admitted
			})
			for i := range open {
				a, b := &open[i], &open[rng.IntN(i+1)]
				if w.block[a.U] == w.block[a.V] && rng.IntN(2) == 0 {
					a.U, a.V = a.V, a.U
				}
				a.V, b.V = b.V, a.V
			}
		}
		rest, left = append(rest, open...), left[end:]
	}
	return rest
}

// offer returns a neighbour of from that to could take, or -1. A node need offer itself nothing.
func (w *web) offer(from, to int32, rng *rand.Rand) int32 {
	if from == to {
		return from
	}
	for range min(8, len(w.near[from])) {
		if x := pick(w.near[from], rng); w.admits(to, x) {
			return x
		}
	}
	return -1
}

func (w *web) handOver(from, to, x int32) {
	if from != to {
		near := w.near[from]
		near[slices.Index(near, x)], w.near[from] = near[len(near)-1], near[:len(near)-1]
		w.replace(x, from, to)
		w.near[to] = append(w.near[to], x)
	}
}

// A forest spans the pieces of a web.
type forest struct {
	pieces [][]int32 // From the largest down.
	parent []int32
	added  map[graph.Edge]bool // Edges that have joined pieces since.
}

func (w *web) span() forest {
	f := forest{parent: slices.Repeat([]int32{-1}, w.linked), added: map[graph.Edge]bool{}}
	queue := make([]int32, 0, w.linked)
	for root := range int32(w.linked) {
		if f.parent[root] >= 0 || len(w.near[root]) == 0 {
			continue
		}
		first := len(queue)
		f.parent[root], queue = root, append(queue, root)
		for i := first; i < len(queue); i++ {
			for _, v := range w.near[queue[i]] {
				if f.parent[v] < 0 {
					f.parent[v], queue = queue[i], append(queue, v)
				}
			}
		}
		f.pieces = append(f.pieces, queue[first:])
	}
	slices.SortStableFunc(f.pieces, func(a, b []int32) int { return len(b) - len(a) })
	return f
}

// spare reports whether the edge u–v is outside the forest, so that nothing falls apart without it.
func (f forest) spare(u, v int32) bool {
	return f.parent[u] != v && f.parent[v] != u && !f.added[pairs.Of(int(u), int(v))]
}

// connect makes one piece of the blocks of each component, by swapping an edge of each other piece
// with one of the largest. One of the two must be spare, so in a graph with hardly a cycle a few pieces may remain.
func (w *web) connect(ctx context.Context, rng *rand.Rand) {
	const rounds, inBlock, anywhere = 8, 100, 300
	for round, failed := 0, true; round < rounds && failed && ctx.Err() == nil; round++ {
		f, joined, main := w.span(), make([]bool, w.linked), make([][]int32, len(w.component))
		failed = false
		for _, piece := range f.pieces {
			own := w.component[w.block[piece[0]]]
			done := main[own] == nil
			for try := 0; try < anywhere && !done && ctx.Err() == nil; try++ {
				s := swap{b: pick(piece, rng)}
				if s.d = pick(w.blocks[w.block[s.b]], rng); try >= inBlock {
					s.d = pick(main[own], rng)
				}
				s.a, s.c = w.walk(s.b, 1, rng), w.walk(s.d, 1, rng)
				if done = joined[s.d] && (f.spare(s.a, s.b) || f.spare(s.c, s.d)); !done {
					continue
				}
				if w.gauge != nil {
					w.now = w.now.plus(w.effect(s))
				}
				w.apply(s)
				f.added[pairs.Of(int(s.a), int(s.d))], f.added[pairs.Of(int(s.c), int(s.b))] = true, true
			}
			if failed = failed || !done; done {
				main[own] = append(main[own], piece...)
				for _, v := range piece {
					joined[v] = true
				}
			}
		}
	}
}
