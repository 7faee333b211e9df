package mosaic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A growth wires a web a node at a time, from the highest degree down. Each node chooses its
// neighbours among those before it. The edges among those are all there by then, so it knows exactly
// how many triangles each choice closes, and closes as many as the model asks, in one pass.
type growth struct {
	*web
	rng   *rand.Rand
	state []growing

	stubs    []bag     // For each block, its nodes so far, once for each free end.
	slots    []bag     // For each block, the blocks that its nodes have yet to choose from, once for each edge.
	quota    [][]int32 // The same as counts.
	bagged   [][]int32 // The counts in the bags, which lag behind.
	chosen   int32     // The node whose turn it is, plus 1.
	patience int       // How long that node may search. It is more below the mean degree, where each triangle weighs much and costs little.
	owed     float64   // Triangles that should have been closed by now, and were not.
}

type growing struct {
	block   int32
	back    int32 // Its edges to earlier nodes. They come first among its neighbours.
	free    int32 // Its ends that wait for later nodes.
	lead    int32 // How many more of them it may use now, by the pace of a random wiring.
	takenBy int32 // The last node that chose it, plus 1.
	countBy int32 // The node for which count holds, plus 1.
	count   int32 // How many of the chosen have an edge back to it.
	bagged  int32 // Its copies among the stubs.
}

// grow wires w, and returns the edges that it found no place for.
func grow(ctx context.Context, w *web, p *plan, closing bool, rng *rand.Rand) []graph.Edge {
	blocks := len(p.blocks)
	g := growth{web: w, rng: rng, state: make([]growing, w.linked), stubs: make([]bag, blocks), slots: make([]bag, blocks)}
	g.quota, g.bagged = table[int32](blocks, blocks), table[int32](blocks, blocks)
	partners := g.rehearse(ctx, p)
	if ctx.Err() != nil {
		return nil
	}
	var rates []float64
	if closing {
		rates = closingRates(p, partners)
	}
	unfilled := make([][]int32, blocks)
	band := int32(math.MaxInt32)
	for u := int32(0); int(u) < w.linked && ctx.Err() == nil; u++ {
		own := &g.state[u]
		if p.nodes[u].band < band { // A band's debt is not passed on: it would fall on nodes of other degrees.
			band, g.owed = p.nodes[u].band, 0
		}
		for _, v := range partners[u] {
			g.state[v].lead++
		}
		g.chosen, g.patience = u+1, min(max(1, 2*p.edges/w.linked/int(p.nodes[u].degree)), 16)
		for range partners[u] {
			if closing {
				g.owed += rates[u] * float64(own.back)
			}
			if v := g.choose(u, closing); v >= 0 {
				g.take(u, v)
			} else {
				unfilled[own.block] = append(unfilled[own.block], u)
			}
		}
		for own.bagged < own.free {
			g.stubs[own.block], own.bagged = append(g.stubs[own.block], u), own.bagged+1
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return g.leftovers(unfilled)
}

// choose returns u's next neighbour, or -1. While triangles are owed it looks among
// the neighbours of those chosen so far, for the one that comes closest to paying them.
func (g *growth) choose(u int32, closing bool) int32 {
	mostDraws, mostTrials := 64*g.patience, 12*g.patience
	mine, quota := g.near[u], g.quota[g.block[u]]
	best, gain := g.atRandom(u), 0.0
	if !closing || len(mine) == 0 {
		return best
	}
	wanted, miss := min(max(0, g.owed), float64(len(mine))), math.Inf(1)
	if best >= 0 {
		gain = g.closes(best)
		miss = math.Abs(gain - wanted)
	}
	for draws, trials := 0, 0; draws < mostDraws && trials < mostTrials && miss > 0.5+wanted/8; draws++ {
		var v int32
		if gain > wanted {
			if v, trials = g.atRandom(u), trials+3; v < 0 {
				break
			}
		} else {
			v = pick(g.near[pick(mine, g.rng)], g.rng)
			if s := &g.state[v]; v == u || s.free == 0 || s.lead <= 0 || s.takenBy == g.chosen || quota[s.block] == 0 {
				continue
			}
			trials++
		}
		if closed := g.closes(v); math.Abs(closed-wanted) < miss {
			best, gain, miss = v, closed, math.Abs(closed-wanted)
		}
	}
	g.owed -= gain
	return best
}

// atRandom returns a random free end that u may take, if it can one that is not ahead of its pace, or -1.
func (g *growth) atRandom(u int32) int32 {
	r := g.block[u]
	for try := range 32 {
		s := g.slots[r].draw(g.rng, func(s int32) (*int32, int32) { return &g.bagged[r][s], g.quota[r][s] })
		v := g.stub(int(s))
		if v >= 0 && g.state[v].takenBy != g.chosen && (g.state[v].lead > 0 || try >= 4) {
			return v
		}
	}
	return -1
}

func (g *growth) stub(block int) int32 {
	return g.stubs[block].draw(g.rng, func(v int32) (*int32, int32) { return &g.state[v].bagged, g.state[v].free })
}

// closes returns how many of the chosen are v's neighbours.
func (g *growth) closes(v int32) float64 {
	s, count := &g.state[v], int32(0)
	if s.countBy == g.chosen {
		count = s.count
	}
	for _, x := range g.near[v][:s.back] {
		if g.state[x].takenBy == g.chosen {
			count++
		}
	}
	return float64(count)
}

func (g *growth) take(u, v int32) {
	g.link(u, v)
	s := &g.state[v]
	s.free, s.lead, s.takenBy = s.free-1, s.lead-1, g.chosen
	g.state[u].back++
	g.quota[g.block[u]][s.block]--
	for _, x := range g.near[v][:s.back] {
		t := &g.state[x]
		if t.countBy != g.chosen {
			t.countBy, t.count = g.chosen, 0
		}
		t.count++
	}
}

// leftovers pairs the nodes that found no neighbour with the ends that are still free.
func (g *growth) leftovers(unfilled [][]int32) (left []graph.Edge) {
	for r, nodes := range unfilled {
		shuffle(nodes, g.rng)
		for s, count := range g.quota[r] {
			for range count {
				v := g.stub(s)
				g.state[v].free--
				left, nodes = append(left, graph.Edge{U: nodes[0], V: v}), nodes[1:]
			}
		}
	}
	return left
}

// A bag holds copies of items. It sheds those that are used up only when it meets them.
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
		(*b)[i], *b = (*b)[last], (*b)[:last]
	}
	return -1
}
