package graph

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// Project returns the plain graph of one side of a two-mode relation, in which two nodes are joined if they share a
// neighbour, with the number that they share as the weight. In a graph of one relation, its name may be empty.
// A projection too large for memory is refused.
//
// Time is the sum of the squared degrees on the other side, on every core.
func (g *Graph) Project(relation, onto string) (*Graph, error) {
	two, err := g.alone(relation)
	if err != nil {
		return nil, err
	}
	if r := two.relations[0]; !r.TwoMode() {
		return nil, fmt.Errorf("only a relation between two node sets has projections, and %s is within %s",
			prose.Quote(r.Name), r.From)
	}
	side, err := two.NodeSet(onto)
	if err != nil {
		return nil, err
	}
	h, rowOf, err := two.ofSets(side.Name)
	if err != nil {
		return nil, err
	}
	if h.skeleton, err = two.projection(side.Nodes, rowOf); err != nil {
		return nil, err
	}
	h.types = types{}
	return h.WithNodeSource(Projected).WithName(side.Name + " of " + g.Name()), nil
}

// alone is [Graph.Select] for one relation, but does no work if g has nothing else.
func (g *Graph) alone(relation string) (*Graph, error) {
	if r, err := g.Relation(relation); err == nil && r.TwoMode() && len(g.relations) == 1 && len(g.sets) == 2 {
		return g, nil
	}
	return g.Select(relation)
}

// bytesPerProjectedArc is for a neighbour and its weight, as a block has them and as the graph does.
const bytesPerProjectedArc = 4 + 4 + 4 + 8

// projection lists each node's neighbours, a block of nodes at a time. It stops once they cannot fit in memory.
func (g *Graph) projection(side, rowOf []int32) (s skeleton, err error) {
	available, err := sys.AvailableMemory()
	if err != nil {
		return s, err
	}
	const size = 64
	most := int64(available / bytesPerProjectedArc)
	var total atomic.Int64
	if least := g.leastProjectedArcs(side); least > most {
		total.Store(least)
	}
	s.offsets = make([]int, len(side)+1)
	blocks, workers := make([][]shared, parallel.Count(len(side), size)), make([]*sharing, parallel.Workers())
	rows := make([]int32, len(g.neighbors))
	for i, v := range g.neighbors {
		rows[i] = rowOf[v]
	}
	parallel.Each(len(side), size, func(b parallel.Block) {
		if workers[b.Worker] == nil {
			workers[b.Worker] = &sharing{offsets: g.offsets, rows: rows, counts: make([]int32, len(side))}
		}
		w := workers[b.Worker]
		w.found = w.found[:0]
		for row := b.Lo; row < b.Hi && total.Load() <= most; row++ {
			s.offsets[row+1] = w.add(int32(row), g.Neighbors(int(side[row])))
			total.Add(int64(s.offsets[row+1]))
		}
		blocks[b.Index] = slices.Clone(w.found)
	})
	if total.Load() > most {
		return s, fmt.Errorf("the projection has over %s, which do not fit in memory", prose.Count(int(most/2), "edge"))
	}
	for row := range side {
		s.offsets[row+1] += s.offsets[row]
	}
	s.neighbors, s.weights = make([]int32, total.Load()), make([]float64, total.Load())
	parallel.Each(len(side), size, func(b parallel.Block) {
		neighbors, weights := s.neighbors[s.offsets[b.Lo]:], s.weights[s.offsets[b.Lo]:]
		for i, other := range blocks[b.Index] {
			neighbors[i], weights[i] = other.row, float64(other.count)
		}
	})
	return s, nil
}

// leastProjectedArcs counts only those through each node's largest neighbour, which is enough to refuse a hub at once.
func (g *Graph) leastProjectedArcs(side []int32) (arcs int64) {
	for _, v := range side {
		largest := 1
		for _, middle := range g.Neighbors(int(v)) {
			largest = max(largest, g.Degree(int(middle)))
		}
		arcs += int64(largest - 1)
	}
	return arcs
}

// shared is another row of a side, and the number of neighbours that it has in common with one.
type shared struct{ row, count int32 }

// sharing is one worker's part of a projection.
type sharing struct {
	offsets []int   // The two-mode graph's.
	rows    []int32 // Its neighbours, as rows of the side.
	counts  []int32 // For each row. They are 0 between calls.
	found   []shared
}

// add appends the rows that share any of a row's neighbours, in order, and returns their number.
func (w *sharing) add(row int32, middles []int32) int {
	counts, steps := w.counts, 0
	for _, middle := range middles {
		reached := w.rows[w.offsets[middle]:w.offsets[middle+1]]
		steps += len(reached)
		for _, other := range reached {
			counts[other]++
		}
	}
	counts[row] = 0
	before := len(w.found)
	if steps > len(counts)/16 { // Reading all the counts is quicker than sorting.
		for other, count := range counts {
			if count > 0 {
				w.found = append(w.found, shared{int32(other), count})
			}
		}
		clear(counts)
		return len(w.found) - before
	}
	for _, middle := range middles {
		for _, other := range w.rows[w.offsets[middle]:w.offsets[middle+1]] {
			if counts[other] > 0 {
				w.found = append(w.found, shared{other, counts[other]})
				counts[other] = 0
			}
		}
	}
	slices.SortFunc(w.found[before:], func(a, b shared) int { return int(a.row - b.row) })
	return len(w.found) - before
}
