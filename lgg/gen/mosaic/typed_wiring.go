package mosaic

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/bipartite"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// A wiring is a degree-corrected block model of a link, or of the pairs of an edge list between two sets.
type wiring struct {
	Blocks      []histogram `json:"edges_by_tile"` // For each tile of the sources, by that of the targets.
	Arrivals    histogram   `json:"edges_by_target_tile"`
	Ends        [2]wiredEnd `json:"ends"`
	Butterflies *float64    `json:"butterflies,omitempty"`
}

// fitWiring takes a relation's rows, less any self-loops that are counted apart.
func (f *fitting) fitWiring(ctx context.Context, i int, edges []graph.Edge, rng *rand.Rand) error {
	r, k := &f.Relations[i], f.options.MinGroup
	m := &wiring{}
	r.Wiring = m
	for end, s := range r.Sets {
		if f.Sets[s].Public != nil {
			m.Ends[end].Common = commonNodes(endsOf(edges)[end], f.sets[s].size(), f.peopleOn(r, edges), k)
		}
	}
	tiles := f.endTiles(i)
	edges = slices.DeleteFunc(slices.Clone(edges), func(e graph.Edge) bool { return tiles[0][e.U] == given.None })
	if f.joinsPublicSets(i) {
		edges = withRarePairsMixed(edges, k, rng)
	} else {
		edges = distinct(edges, r.Directed)
	}
	ends, degrees := endsOf(edges), f.degrees(i, edges)
	var weights [2][]float64
	for end, s := range r.Sets {
		count := len(m.Ends[end].Common) + 1
		if f.Sets[s].Public == nil {
			count = len(f.Sets[s].Nodes.Tiles)
		}
		weights[end] = m.Ends[end].fit(degrees[end], tiles[end], count, k)
		m.Ends[end].fitLoyalty(ends[end], tiles[end], gathered(tiles[1-end], ends[1-end]))
	}
	m.fitBlocks(edges, tiles, weights)
	if r.Link || r.oneMode() || f.joinsPublicSets(i) {
		return nil
	}
	butterflies, err := bipartite.New(edges, len(tiles[0]), len(tiles[1])).Butterflies(ctx)
	m.Butterflies = new(round(float64(butterflies)))
	return err
}

// commonNodes returns those of n public nodes whose rows are about k people or more.
func commonNodes(nodes []int32, n int, people given.People, k int) (common []int32) {
	crowd := people.Crowd()
	for v, own := range given.SortedInto(n, upTo(len(nodes)), nodes) {
		if crowd.Reaches(k, own) {
			common = append(common, int32(v))
		}
	}
	return common
}

// withRarePairsMixed shuffles the targets among the rows of all pairs that have under k rows.
func withRarePairsMixed(edges []graph.Edge, k int, rng *rand.Rand) []graph.Edge {
	counts := map[graph.Edge]int{}
	for _, e := range edges {
		counts[e]++
	}
	rare := slices.DeleteFunc(upTo(len(edges)), func(row int32) bool { return counts[edges[row]] >= k })
	rng.Shuffle(len(rare), func(i, j int) {
		a, b := &edges[rare[i]], &edges[rare[j]]
		a.V, b.V = b.V, a.V
	})
	return edges
}

// fitBlocks counts each edge as the product of its ends' weights. Each tile keeps the sum of its own.
func (m *wiring) fitBlocks(edges []graph.Edge, tiles [2][]int32, weights [2][]float64) {
	var whole rounder
	for _, own := range given.SortedInto(len(m.Ends[0].Tiles), upTo(len(edges)), gathered(tiles[0], endsOf(edges)[0])) {
		sums := map[int32]float64{}
		var wanted, total float64
		for _, row := range own {
			e := edges[row]
			sums[tiles[1][e.V]] += weights[0][e.U] * weights[1][e.V]
			total += weights[0][e.U] * weights[1][e.V]
			wanted += weights[0][e.U]
		}
		var block histogram
		for _, tile := range slices.Sorted(maps.Keys(sums)) {
			if count := whole.Next(sums[tile] * wanted / total); count > 0 {
				block = append(block, tally.Entry{Key: int(tile), Count: count})
			}
		}
		m.Blocks = append(m.Blocks, block)
	}
	sums, arrivals := make([]float64, len(m.Ends[1].Tiles)), make([]int, len(m.Ends[1].Tiles))
	for _, e := range edges {
		sums[tiles[1][e.V]] += weights[1][e.V]
	}
	for tile, sum := range sums {
		arrivals[tile] = whole.Next(sum)
	}
	m.Arrivals = tally.New(arrivals)
}

// drawWiring returns a relation's pairs, or its rows if it joins public sets.
func (w *world) drawWiring(ctx context.Context, i int, scale float64, rng *rand.Rand) ([]graph.Edge, error) {
	r, tiles := &w.Relations[i], w.endTiles(i)
	m := r.Wiring
	var members [2][][]int32
	for end, of := range tiles {
		nodes := upTo(len(of))
		shuffle(nodes, rng)
		members[end] = given.SortedInto(len(m.Ends[end].Tiles), nodes, of)
	}
	blocks := m.drawBlocks(members, w.Sets[r.Sets[0]].Public != nil && !r.Link, scale, rng)
	var ends [2][]int32
	for end := range ends {
		most := len(tiles[1-end])
		if w.joinsPublicSets(i) {
			most = len(blocks[end])
		}
		ends[end] = m.Ends[end].deal(ctx, members[end], blocks[end], blocks[1-end], most, rng)
	}
	edges := make([]graph.Edge, len(ends[0]))
	for row := range edges {
		edges[row] = graph.Edge{U: ends[0][row], V: ends[1][row]}
	}
	if w.joinsPublicSets(i) || ctx.Err() != nil {
		return edges, ctx.Err()
	}
	edges = bipartite.Simplify(ctx, edges, tiles, r.oneMode(), rng)
	if m.Butterflies == nil {
		return edges, ctx.Err()
	}
	wanted, movable := *m.Butterflies, [2]bool{}
	for end, s := range r.Sets {
		if movable[end] = w.Sets[s].Public == nil; !movable[end] {
			wanted *= scale // Any two of a public node's neighbours may share another.
		}
	}
	g := bipartite.New(edges, len(tiles[0]), len(tiles[1]))
	err := g.Trade(ctx, int64(min(wanted*scale, 1e18)), tiles, movable, rng)
	return g.Edges(), err
}

// drawBlocks returns the tiles at the two ends of each edge, in random order. The edges of a tile of sources grow
// as it does or, if its nodes are fixed, by the scale.
func (m *wiring) drawBlocks(members [2][][]int32, areFixed bool, scale float64, rng *rand.Rand) (blocks [2][]int32) {
	whole := rounder{Carry: rng.Float64() - 0.5}
	var edges []graph.Edge
	for tile, block := range m.Blocks {
		growth := float64(len(members[0][tile])) / float64(max(1, m.Ends[0].Tiles[tile].Total()))
		if areFixed {
			growth = scale
		}
		least, most := m.Ends[0].room(tile, len(members[0][tile]))
		for _, target := range block.Sample(min(max(least, whole.Next(growth*float64(block.Total()))), most), rng) {
			edges = append(edges, graph.Edge{U: int32(tile), V: target})
		}
	}
	shuffle(edges, rng)
	arrivals := make([]int, len(members[1]))
	for _, tile := range m.Arrivals.Sample(len(edges), rng) {
		arrivals[tile]++
	}
	return endsOf(redirected(edges, m.Ends[1].admit(arrivals, members[1], rng)))
}

// admit returns how many edges each tile takes: those that arrive, as far as it has room for them and no node of it is
// left without the edge that it must have. The total is kept if it can be.
func (e *wiredEnd) admit(arrivals []int, members [][]int32, rng *rand.Rand) []int {
	taken, left := make([]int, len(arrivals)), num.Sum(arrivals)
	for tile, count := range arrivals {
		least, most := e.room(tile, len(members[tile]))
		taken[tile] = min(max(least, count), most)
		left -= taken[tile]
	}
	for before := 0; left != 0 && left != before; {
		before = left
		total := float64(max(1, num.Sum(taken)))
		for _, tile := range rng.Perm(len(taken)) {
			least, most := e.room(tile, len(members[tile]))
			step := int(math.Ceil(math.Abs(float64(before)) * float64(max(1, taken[tile])) / total))
			next := min(max(least, taken[tile]+min(max(-step, left), step)), most)
			left -= next - taken[tile]
			taken[tile] = next
		}
	}
	return taken
}

// redirected sends the edges for which their target has no room to targets that have some left, in the same order,
// and drops any that are left then.
func redirected(edges []graph.Edge, room []int) []graph.Edge {
	var refused []int
	for row, e := range edges {
		if room[e.V] == 0 {
			refused = append(refused, row)
		} else {
			room[e.V]--
		}
	}
	slices.SortStableFunc(refused, func(a, b int) int { return int(edges[a].V - edges[b].V) })
	var open []int32
	for target, count := range room {
		open = append(open, slices.Repeat([]int32{int32(target)}, count)...)
	}
	for i, row := range refused {
		edges[row].V = graph.NoNode
		if i < len(open) {
			edges[row].V = open[i]
		}
	}
	return slices.DeleteFunc(edges, func(e graph.Edge) bool { return e.V == graph.NoNode })
}
