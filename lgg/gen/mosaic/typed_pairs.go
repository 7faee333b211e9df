package mosaic

import (
	"cmp"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
)

// degrees counts some edges of a relation at each node of its two sets.
func (w *world) degrees(relation int, edges []graph.Edge) (degrees [2][]int32) {
	for end, s := range w.Relations[relation].Sets {
		degrees[end] = make([]int32, w.sets[s].size())
	}
	for _, e := range edges {
		degrees[0][e.U]++
		degrees[1][e.V]++
	}
	return degrees
}

func keyOf(e graph.Edge) uint64 { return uint64(e.U)<<32 | uint64(e.V) }

func edgeOf(key uint64) graph.Edge { return graph.Edge{U: int32(key >> 32), V: int32(key)} }

// distinct returns each pair once, in order. Unless they are ordered, the lesser end comes first.
func distinct(edges []graph.Edge, ordered bool) []graph.Edge {
	keys := make([]uint64, len(edges))
	for i, e := range edges {
		if !ordered {
			e = pairs.Of(int(e.U), int(e.V))
		}
		keys[i] = keyOf(e)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	all := make([]graph.Edge, len(keys))
	for i, key := range keys {
		all[i] = edgeOf(key)
	}
	return all
}

// strandsOf groups some edges by their pair. It returns the strands, and their rows one after the other. If the edges
// can go both ways, those of a pair are one strand whichever way they go, and a strand always has a forward row.
func (r *relation) strandsOf(edges []graph.Edge) (strands []timeline.Strand, order []int32) {
	type keyed struct {
		key uint64
		row int32
	}
	sorted := make([]keyed, len(edges))
	for row, e := range edges {
		sorted[row] = keyed{keyOf(e) << 1, int32(row)}
		if r.oneMode() {
			sorted[row].key = keyOf(pairs.Of(int(e.U), int(e.V)))<<1 | uint64(oneIf(r.Directed && e.U > e.V))
		}
	}
	slices.SortFunc(sorted, func(a, b keyed) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return int(a.row - b.row)
	})
	order = make([]int32, len(edges))
	for i, own := range sorted {
		order[i] = own.row
		e := edges[own.row]
		if i == 0 || own.key>>1 != sorted[i-1].key>>1 {
			strands = append(strands, timeline.Strand{Ends: [2]int32{e.U, e.V}})
		}
		if s := &strands[len(strands)-1]; e.U == s.Ends[0] || !r.Directed {
			s.Forward++
		} else {
			s.Backward++
		}
	}
	return strands, order
}

// edgesOf returns the rows of some strands, one after the other.
func edgesOf(strands []timeline.Strand) (edges []graph.Edge) {
	for _, s := range strands {
		for range s.Forward {
			edges = append(edges, graph.Edge{U: s.Ends[0], V: s.Ends[1]})
		}
		for range s.Backward {
			edges = append(edges, graph.Edge{U: s.Ends[1], V: s.Ends[0]})
		}
	}
	return edges
}

// pairsAmong returns the ends of each strand.
func pairsAmong(strands []timeline.Strand) []graph.Edge {
	all := make([]graph.Edge, len(strands))
	for i, s := range strands {
		all[i] = graph.Edge{U: s.Ends[0], V: s.Ends[1]}
	}
	return all
}
