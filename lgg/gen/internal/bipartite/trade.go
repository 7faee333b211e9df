package bipartite

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Trade lets pairs of nodes on one movable side trade neighbours, as in the Curveball algorithm, but only those that
// bring the number of butterflies nearer to the one wanted. Two nodes are of one tile or, once those have little
// more to trade, of tiles with near numbers. It stops within 0.5%, or after work in proportion to the edges.
//
// Reference: Strona, Nappo, Boccacci, Fattorini and San-Miguel-Ayanz, Nature Communications 5, 2014.
func (g Graph) Trade(ctx context.Context, wanted int64, tiles [2][]int32, movable [2]bool, rng *rand.Rand) error {
	const mostSweeps, leastWork, workPerEdge = 40, 400_000_000, 1000
	present, err := g.Butterflies(ctx)
	if err != nil {
		return err
	}
	side := 0
	if !movable[0] || movable[1] && g.wedges(0) < g.wedges(1) {
		side = 1
	}
	t := newTrader(g[side], g[1-side], tiles[side], rng)
	t.lacking, t.work = wanted-present, leastWork
	for _, neighbors := range t.own {
		t.work += workPerEdge * len(neighbors)
	}
	isDone := func() bool { return 200*abs(t.lacking) <= wanted || t.work < 0 || ctx.Err() != nil }
	for sweep := 0; sweep < mostSweeps && !isDone(); sweep++ {
		before := abs(t.lacking)
		for _, u := range rng.Perm(len(t.own)) {
			if x := t.partner(int32(u)); x != int32(u) && !isDone() {
				t.trade(int32(u), x)
			}
		}
		if 10*abs(t.lacking) > 9*before {
			t.reach = min(2*t.reach+1, 1<<20)
		}
	}
	return ctx.Err()
}

// wedges returns about twice the number of paths of two edges whose middle is on a side.
func (g Graph) wedges(side int) (sum float64) {
	for _, neighbors := range g[side] {
		sum += math.Pow(float64(len(neighbors)), 2)
	}
	return sum
}

func abs[T int32 | int64](x T) T { return max(x, -x) }

type trader struct {
	own, other [][]int32 // The neighbours on the side that trades, and on the other.
	tiles      []int32
	mates      map[int32][]int32
	rng        *rand.Rand

	reach   int32 // How far apart the tiles of two partners may be.
	lacking int64 // Butterflies.
	work    int

	shared [2][]int32 // How many neighbours each node has in common with either partner.
	holder []int8     // One bit for each partner that has a node of the other side.
	offers [2][]offer
}

// An offer is a neighbour that only one partner has, and the butterflies that its move to the other would add.
type offer struct {
	node int32
	gain int64
}

func newTrader(own, other [][]int32, tiles []int32, rng *rand.Rand) *trader {
	t := &trader{own: own, other: other, tiles: tiles, mates: map[int32][]int32{}, rng: rng}
	t.shared, t.holder = [2][]int32{make([]int32, len(own)), make([]int32, len(own))}, make([]int8, len(other))
	for u, tile := range tiles {
		t.mates[tile] = append(t.mates[tile], int32(u))
	}
	return t
}

func (t *trader) pick(nodes []int32) int32 { return nodes[t.rng.IntN(len(nodes))] }

// partner returns a node that has a neighbour which would close a butterfly at u, if it finds one in reach.
// Otherwise it returns any of u's tile, which may be u.
func (t *trader) partner(u int32) int32 {
	const walks = 8
	if len(t.own[u]) == 0 {
		return u
	}
	for walk := 0; walk < walks && t.lacking > 0; walk++ {
		sibling := t.pick(t.other[t.pick(t.own[u])])
		x := t.pick(t.other[t.pick(t.own[sibling])])
		if sibling != u && x != u && x != sibling && abs(t.tiles[x]-t.tiles[u]) <= t.reach {
			return x
		}
	}
	return t.pick(t.mates[t.tiles[u]])
}

// trade exchanges the most gainful neighbours of two nodes, up to a tenth of those that they do not share.
func (t *trader) trade(u, x int32) {
	partners := [2]int32{u, x}
	t.note(partners, 1)
	sign := int64(cmp.Compare(t.lacking, 0))
	for from, node := range partners {
		t.offers[from] = t.offers[from][:0]
		for _, v := range t.own[node] {
			if t.holder[v] != 3 {
				t.offers[from] = append(t.offers[from], offer{v, sign * t.gain(v, from, partners)})
			}
		}
		slices.SortFunc(t.offers[from], func(a, b offer) int { return cmp.Compare(b.gain, a.gain) })
	}
	for i := range (min(len(t.offers[0]), len(t.offers[1])) + 9) / 10 {
		v, w := t.offers[0][i].node, t.offers[1][i].node
		gain := t.move(v, 0, partners) + t.move(w, 1, partners)
		if abs(t.lacking-gain) >= abs(t.lacking) {
			t.move(v, 1, partners)
			t.move(w, 0, partners)
			break
		}
		t.lacking -= gain
	}
	t.note(partners, 0)
}

// note counts what the partners share with all others, or with a step of 0 clears that again.
func (t *trader) note(partners [2]int32, step int32) {
	for side, node := range partners {
		for _, v := range t.own[node] {
			t.holder[v] = (t.holder[v] | 1<<side) * int8(step)
			t.work -= 2 * len(t.other[v])
			for _, y := range t.other[v] {
				t.shared[side][y] = t.shared[side][y]*step + step
			}
		}
	}
}

// gain returns the butterflies that moving v from one partner to the other would add.
func (t *trader) gain(v int32, from int, partners [2]int32) (gain int64) {
	for _, y := range t.other[v] {
		if y != partners[from] {
			gain += int64(t.shared[1-from][y] - t.shared[from][y] + 1)
		}
	}
	return gain
}

// move hands v from one partner to the other, and returns the gain.
func (t *trader) move(v int32, from int, partners [2]int32) int64 {
	gain, giver, taker := t.gain(v, from, partners), partners[from], partners[1-from]
	for i, y := range t.other[v] {
		if y == giver {
			t.other[v][i] = taker
		} else {
			t.shared[from][y]--
			t.shared[1-from][y]++
		}
	}
	at := slices.Index(t.own[giver], v)
	t.own[giver], t.own[taker] = slices.Delete(t.own[giver], at, at+1), append(t.own[taker], v)
	return gain
}
