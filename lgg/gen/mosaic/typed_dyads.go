package mosaic

import (
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// dyads say which edge lists have each edge of a set's skeleton, and which way they go.
type dyads struct {
	// A state has two bits for each edge list within the set. The lower is for rows from the end of lesser degree.
	// An undirected list has only that one.
	States []uint64 `json:"states"`         // From the commonest down.
	Edges  mix      `json:"edges_by_state"` // By the groups of [world.orientedEdges].
}

const (
	mostDyadRelations = 26 // A JSON number holds their bits exactly.
	mostStates        = 64
)

// orientedEdges returns the skeleton's edges, each from its end of lesser degree, and five groupings of them: by the
// tile of either end, by its band, and by the octave of the ratio of their degrees.
func (w *world) orientedEdges(s int) (edges []graph.Edge, groupings [][]int32) {
	p := &w.sets[s]
	bands := make([]int32, p.size())
	for v := range bands {
		bands[v] = int32(bandOf(w.Sets[s].Nodes.Bands, p.own.Degree(v)))
	}
	var ratios []int32
	for e := range p.own.Edges() {
		lead := p.own.Degree(int(e.U)) - p.own.Degree(int(e.V))
		if lead > 0 || lead == 0 && p.at.tile[e.U] > p.at.tile[e.V] {
			e.U, e.V = e.V, e.U
		}
		ratio := p.own.Degree(int(e.V)) / p.own.Degree(int(e.U))
		edges, ratios = append(edges, e), append(ratios, int32(min(bits.Len(uint(ratio)), 6)))
	}
	ends := endsOf(edges)
	return edges, [][]int32{
		gathered(p.at.tile, ends[0]), gathered(p.at.tile, ends[1]), gathered(bands, ends[0]), gathered(bands, ends[1]),
		ratios,
	}
}

func (f *fitting) fitDyads(s int) {
	edges, groupings := f.orientedEdges(s)
	if edges == nil {
		return
	}
	states, counts := make([]uint64, len(edges)), map[uint64]int{}
	for place, r := range f.dyadRelations(s) {
		directed := f.Relations[r].Directed
		var keys []uint64
		for _, pair := range distinct(f.relations[r].edges, directed) {
			keys = append(keys, keyOf(pair))
		}
		has := func(e graph.Edge) uint64 {
			_, found := slices.BinarySearch(keys, keyOf(e))
			return uint64(oneIf(found))
		}
		for i, e := range edges {
			forward, backward := has(e), has(graph.Edge{U: e.V, V: e.U})
			if !directed {
				forward, backward = forward|backward, 0
			}
			states[i] |= (forward | backward<<1) << (2 * place)
		}
	}
	for _, state := range states {
		counts[state]++
	}
	d := &dyads{States: slices.Sorted(maps.Keys(counts))}
	slices.SortStableFunc(d.States, func(a, b uint64) int { return counts[b] - counts[a] })
	d.States = d.States[:min(mostStates, len(d.States))]
	categories := make([]int32, len(edges))
	for i, state := range states {
		categories[i] = int32(slices.Index(d.States, state))
	}
	d.Edges = tally.Count(categories, groupings...)
	f.Sets[s].Dyads = d
}

// drawDyads gives the edge lists within a set one row for each of their pairs.
func (w *world) drawDyads(s int, rng *rand.Rand) {
	d := w.Sets[s].Dyads
	if d == nil {
		return
	}
	edges, groupings := w.orientedEdges(s)
	within := w.dyadRelations(s)
	for i, category := range d.Edges.Draw(rng, groupings...) {
		for place, r := range within {
			own, state := &w.relations[r], d.States[category]>>(2*place)
			if state&1 != 0 {
				own.edges = append(own.edges, edges[i])
			}
			if state&2 != 0 {
				own.edges = append(own.edges, graph.Edge{U: edges[i].V, V: edges[i].U})
			}
		}
	}
}
