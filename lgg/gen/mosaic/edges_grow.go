package mosaic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A growth wires a graph a node at a time, from the highest degree down. Each node chooses its neighbours among those
// before it. The edges among those are all there by then, so it knows exactly how many triangles each choice closes.
type growth struct {
	*mutableGraph
	state []nodeState

	open     []bag     // For each block, its nodes so far, once for each free stub.
	slots    []bag     // For each block, the blocks that its nodes have yet to choose from, once for each edge.
	quota    [][]int32 // The same as counts.
	bagged   [][]int32 // The counts in the bags, which lag behind.
	turn     int32     // The node that is choosing, plus 1.
	patience int       // How long it may search: longer at low degrees, where triangles weigh much and cost little.
	deficit  float64   // Triangles that should have been closed by now, and were not.
}

type nodeState struct {
	block   int32
	back    int32 // Its edges to earlier nodes. They come first among its neighbours.
	free    int32 // Its stubs that wait for later nodes.
	lead    int32 // How many more of them it may use now, at the pace of the configuration model.
	takenBy int32 // The last turn in which it was chosen.
	countBy int32 // The turn for which count holds.
	count   int32 // How many of that turn's chosen nodes have an edge back to it.
	bagged  int32 // Its copies in the bag of its block.
}

// grow wires the graph, with triadic closure if closing is set, and returns the edges that it found no place for.
func grow(ctx context.Context, draft *mutableGraph, closing bool) []graph.Edge {
	blocks := len(draft.blocks)
	g := growth{
		mutableGraph: draft, state: make([]nodeState, draft.linked),
		open: make([]bag, blocks), slots: make([]bag, blocks),
		quota: grid[int32](blocks, blocks), bagged: grid[int32](blocks, blocks),
	}
	partners := g.pairStubs(ctx)
	if ctx.Err() != nil {
		return nil
	}
	var rates []float64
	if closing {
		rates = g.closureRates(partners)
	}
	unfilled := make([][]int32, blocks)
	band := int32(math.MaxInt32)
	for u := int32(0); int(u) < g.linked && ctx.Err() == nil; u++ {
		own := &g.state[u]
		if g.nodes[u].band < band { // A band's deficit is not passed on to nodes of other degrees.
			band, g.deficit = g.nodes[u].band, 0
		}
		for _, v := range partners[u] {
			g.state[v].lead++
		}
		g.turn = u + 1
		g.patience = min(max(1, 2*g.edges/g.linked/int(g.nodes[u].degree)), 16)
		for range partners[u] {
			if closing {
				g.deficit += rates[u] * float64(own.back)
			}
			if v := g.choose(u, closing); v >= 0 {
				g.take(u, v)
			} else {
				unfilled[own.block] = append(unfilled[own.block], u)
			}
		}
		for ; own.bagged < own.free; own.bagged++ {
			g.open[own.block] = append(g.open[own.block], u)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return g.leftovers(unfilled)
}

// choose returns u's next neighbour, or -1. It searches the neighbours of those chosen
// so far for the node that comes nearest to making up the deficit of triangles.
func (g *growth) choose(u int32, closing bool) int32 {
	mostDraws, mostTrials := 64*g.patience, 12*g.patience
	mine, quota := g.adj[u], g.quota[g.block[u]]
	best, gain := g.atRandom(u), 0.0
	if !closing || len(mine) == 0 {
		return best
	}
	wanted := min(max(0, g.deficit), float64(len(mine)))
	miss := math.Inf(1)
	if best >= 0 {
		gain = g.closes(best)
		miss = math.Abs(gain - wanted)
	}
	for draws, trials := 0, 0; draws < mostDraws && trials < mostTrials && miss > 0.5+wanted/8; draws++ {
		var v int32
		if gain > wanted {
			trials += 3
			if v = g.atRandom(u); v < 0 {
				break
			}
		} else {
			v = pick(g.adj[pick(mine, g.rng)], g.rng)
			s := &g.state[v]
			if v == u || s.free == 0 || s.lead <= 0 || s.takenBy == g.turn || quota[s.block] == 0 {
				continue
			}
			trials++
		}
		if closed := g.closes(v); math.Abs(closed-wanted) < miss {
			best, gain, miss = v, closed, math.Abs(closed-wanted)
		}
	}
	g.deficit -= gain
	return best
}

// atRandom returns the node of a random free stub that u may take, or -1. It prefers one that is not ahead of its pace.
func (g *growth) atRandom(u int32) int32 {
	r := g.block[u]
	for try := range 32 {
		s := g.slots[r].draw(g.rng, func(s int32) (*int32, int32) { return &g.bagged[r][s], g.quota[r][s] })
		v := g.freeStub(int(s))
		if v >= 0 && g.state[v].takenBy != g.turn && (g.state[v].lead > 0 || try >= 4) {
			return v
		}
	}
	return -1
}

func (g *growth) freeStub(block int) int32 {
	return g.open[block].draw(g.rng, func(v int32) (*int32, int32) { return &g.state[v].bagged, g.state[v].free })
}

// closes returns how many triangles choosing v would close.
func (g *growth) closes(v int32) float64 {
	s, count := &g.state[v], int32(0)
	if s.countBy == g.turn {
		count = s.count
	}
	for _, x := range g.adj[v][:s.back] {
		if g.state[x].takenBy == g.turn {
			count++
		}
	}
	return float64(count)
}

func (g *growth) take(u, v int32) {
	g.link(u, v)
	s := &g.state[v]
	s.free--
	s.lead--
	s.takenBy = g.turn
	g.state[u].back++
	g.quota[g.block[u]][s.block]--
	for _, x := range g.adj[v][:s.back] {
		t := &g.state[x]
		if t.countBy != g.turn {
			t.countBy, t.count = g.turn, 0
		}
		t.count++
	}
}

// leftovers pairs the nodes that found no neighbour with the stubs that are still free.
func (g *growth) leftovers(unfilled [][]int32) (left []graph.Edge) {
	for r, nodes := range unfilled {
		shuffle(nodes, g.rng)
		for s, count := range g.quota[r] {
			for range count {
				v := g.freeStub(s)
				g.state[v].free--
				left = append(left, graph.Edge{U: nodes[0], V: v})
				nodes = nodes[1:]
			}
		}
	}
	return left
}

// A bag is a multiset with lazy deletion: it drops a used-up copy only when it draws it.
type bag []int32

// draw returns a random item and leaves it in, or -1 if there is none. For an item,
// copies gives the count of those in the bag, and how many should be.
func (b *bag) draw(rng *rand.Rand, copies func(item int32) (held *int32, due int32)) int32 {
	for len(*b) > 0 {
		i, last := rng.IntN(len(*b)), len(*b)-1
		held, due := copies((*b)[i])
		if *held <= due {
			return (*b)[i]
		}
		*held--
		(*b)[i] = (*b)[last]
		*b = (*b)[:last]
	}
	return -1
}
