package mosaic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
)

// A wiredEnd is the degrees of the nodes at one end of a wiring.
type wiredEnd struct {
	// Common are the nodes of a public set whose edges are about MinGroup people or more. Each is a tile of its own,
	// and all others are in one more.
	Common []int32     `json:"common,omitempty"`
	Bands  []band      `json:"degree_bands"`
	Tiles  []histogram `json:"nodes_by_band"` // Empty for the common nodes.

	// No node has fewer edges than Least, nor more than Most unless that is 0. Beyond 1, they are known only
	// if the outer band has one degree.
	Least int `json:"least,omitempty"`
	Most  int `json:"most,omitempty"`

	// Loyalty is, for each tile, the correlation between the tiles that two edges of one node lead to.
	Loyalty numbers `json:"loyalty"`
}

// fit returns for each node the factor that moves its degree to what the model tells of it.
func (e *wiredEnd) fit(degrees, tileOf []int32, tiles, k int) []float64 {
	degree := func(v int) int { return int(degrees[v]) }
	nodes := slices.DeleteFunc(upTo(len(tileOf)), func(v int32) bool { return int(tileOf[v]) < len(e.Common) })
	e.Bands = fitBands(degree, nodes, k)
	if e.Bands != nil {
		first, last := e.Bands[0], e.Bands[len(e.Bands)-1]
		e.Least = int(oneIf(!slices.Contains(gathered(degrees, nodes), 0)))
		if first.Deviation == 0 {
			e.Least = int(first.Mean)
		}
		if last.Deviation == 0 && int(slices.Max(degrees)) == int(last.Mean) {
			e.Most = int(last.Mean)
		}
	}
	if slices.Max(degrees) == 1 {
		e.Most = 1
	}
	if e.Common != nil { // They are the hubs, so the last band is left empty.
		e.Bands = append(e.Bands, band{From: math.MaxInt32})
	}
	bands := slices.Repeat([]int32{given.None}, len(tileOf))
	for _, v := range nodes {
		bands[v] = int32(bandOf(e.Bands, degree(int(v))))
	}
	e.Tiles = tally.Count(bands, tileOf)[0]
	e.Tiles = append(e.Tiles, make([]histogram, tiles-len(e.Tiles))...)
	if weights := blurHubs(degree, len(tileOf), nodes, e.Bands); weights != nil {
		return weights
	}
	return slices.Repeat([]float64{1}, len(tileOf))
}

// fitLoyalty takes each edge's node at this end, and its tile at the other. It is the intraclass correlation.
func (e *wiredEnd) fitLoyalty(nodes, tileOf, others []int32) {
	type sums struct{ n, x, squares float64 }
	add := func(s sums, x float64) sums { return sums{s.n + 1, s.x + x, s.squares + x*x} }
	scatter := func(s sums) float64 { return s.squares - s.x*s.x/s.n }
	byNode := make([]sums, len(tileOf))
	for row, v := range nodes {
		byNode[v] = add(byNode[v], float64(others[row]))
	}
	byTile, within, freedom := make([]sums, len(e.Tiles)), make([]float64, len(e.Tiles)), make([]float64, len(e.Tiles))
	for v, s := range byNode {
		if s.n > 0 {
			t := tileOf[v]
			byTile[t] = sums{byTile[t].n + s.n, byTile[t].x + s.x, byTile[t].squares + s.squares}
			within[t] += scatter(s)
			freedom[t] += s.n - 1
		}
	}
	e.Loyalty = make(numbers, len(e.Tiles))
	for t, s := range byTile {
		if freedom[t] > 0 && scatter(s) > 1e-6 {
			correlation := 1 - within[t]/freedom[t]/(scatter(s)/(s.n-1))
			e.Loyalty[t] = float32(math.Round(100*min(max(0, correlation), 1)) / 100)
		}
	}
}

// room returns the fewest and the most edges that so many nodes of a tile can have.
func (e *wiredEnd) room(tile, nodes int) (least, most int) {
	bands := e.Tiles[tile]
	switch {
	case nodes > 0 && tile < len(e.Common):
		return 0, cmp.Or(e.Most, math.MaxInt32)
	case nodes == 0, len(bands) == 0, e.Bands[bands[len(bands)-1].Key].Mean == 0:
		return 0, 0
	}
	return nodes * e.Least, cmp.Or(nodes*e.Most, math.MaxInt32)
}

// deal returns a node for each edge, given its tile at this end and at the other. The members of each tile are in
// random order. They take turns at the edges, of which a loyal tile has sorted a share by where they lead.
func (e *wiredEnd) deal(ctx context.Context, members [][]int32, own, others []int32, most int, rng *rand.Rand) []int32 {
	nodes := make([]int32, len(own))
	if len(own) == 0 {
		return nodes
	}
	sorted := slices.Concat(given.SortedInto(numGroups(others), upTo(len(others)), others)...)
	edges := given.SortedInto(len(members), sorted, own)
	for tile, degrees := range e.drawDegrees(ctx, members, edges, most, rng) {
		list, loyal := edges[tile], math.Sqrt(float64(e.Loyalty[tile]))
		loose := slices.DeleteFunc(upTo(len(list)), func(int32) bool { return rng.Float64() < loyal })
		rng.Shuffle(len(loose), func(i, j int) { list[loose[i]], list[loose[j]] = list[loose[j]], list[loose[i]] })
		for i, degree := range degrees {
			degree = min(degree, len(list)) // It is more only if ctx has ended.
			for _, row := range list[:degree] {
				nodes[row] = members[tile][i]
			}
			list = list[degree:]
		}
	}
	return nodes
}

// drawDegrees shares the edges of each tile among its members.
func (e *wiredEnd) drawDegrees(ctx context.Context, members, edges [][]int32, most int, rng *rand.Rand) [][]int {
	degrees, stubs := make([][]int, len(members)), make([]int, len(members))
	var nodes []node
	for tile, own := range members {
		switch count := len(edges[tile]); {
		case count == 0:
		case tile < len(e.Common):
			degrees[tile] = []int{count}
		default:
			stubs[tile] = count
			bands := e.Tiles[tile].Sample(len(own), rng)
			if e.Bands[bands[len(bands)-1]].Mean == 0 { // Some node has to bear them.
				bands[0] = int32(e.Tiles[tile][len(e.Tiles[tile])-1].Key)
			}
			shuffle(bands, rng)
			for _, b := range bands {
				nodes = append(nodes, node{block: int32(tile), band: b})
			}
		}
	}
	drawDegrees(ctx, nodes, e.Bands, stubs, max(1, most), rng)
	for _, v := range nodes {
		degrees[v.block] = append(degrees[v.block], int(v.degree))
	}
	for _, own := range degrees[len(e.Common):] {
		confine(own, e.Least, cmp.Or(e.Most, math.MaxInt32))
	}
	return degrees
}

// confine moves edges between some nodes until each has from least to most, as far as their sum allows.
func confine(degrees []int, least, most int) {
	spare := 0
	for i, degree := range degrees {
		degrees[i] = min(max(least, degree), most)
		spare += degree - degrees[i]
	}
	for spare != 0 {
		before := spare
		for i := 0; i < len(degrees) && spare != 0; i++ {
			next := min(max(least, degrees[i]+cmp.Compare(spare, 0)), most)
			spare, degrees[i] = spare+degrees[i]-next, next
		}
		if spare == before {
			least, most = 0, math.MaxInt32
		}
	}
}
