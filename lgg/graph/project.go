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
	two, err := g.Select(relation)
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

// bytesPerProjectedArc is for a neighbour and its weight.
const bytesPerProjectedArc = 4 + 8

// projection counts each node's neighbours, and then lists them. It stops counting once they cannot fit in memory.
func (g *Graph) projection(side, rowOf []int32) (s skeleton, err error) {
	s.offsets = make([]int, len(side)+1)
	var total atomic.Int64
	available, err := sys.AvailableMemory()
	if err != nil {
		return s, err
	}
	most := int64(available / bytesPerProjectedArc)
	g.eachTwoStepsAway(side, rowOf, func(row int, others, _ []int32) bool {
		s.offsets[row+1] = len(others)
		return total.Add(int64(len(others))) <= most
	})
	if total.Load() > most {
		return s, fmt.Errorf("the projection has over %s, which do not fit in memory", prose.Count(int(most/2), "edge"))
	}
	for row := range side {
		s.offsets[row+1] += s.offsets[row]
	}
	s.neighbors, s.weights = make([]int32, total.Load()), make([]float64, total.Load())
	g.eachTwoStepsAway(side, rowOf, func(row int, others, shared []int32) bool {
		slices.Sort(others)
		for i, other := range others {
			s.neighbors[s.offsets[row]+i] = other
			s.weights[s.offsets[row]+i] = float64(shared[other])
		}
		return true
	})
	return s, nil
}

// eachTwoStepsAway visits each row of a side, with the other rows that share a neighbour with it, and for every
// row the number shared. Visits run at the same time, until one returns false.
func (g *Graph) eachTwoStepsAway(side, rowOf []int32, visit func(row int, others, shared []int32) bool) {
	counts := make([][]int32, parallel.Workers())
	var stopped atomic.Bool
	parallel.Each(len(side), 64, func(b parallel.Block) {
		if counts[b.Worker] == nil {
			counts[b.Worker] = make([]int32, len(side))
		}
		shared := counts[b.Worker]
		var others []int32
		for row := b.Lo; row < b.Hi && !stopped.Load(); row++ {
			others = others[:0]
			for _, middle := range g.Neighbors(int(side[row])) {
				for _, v := range g.Neighbors(int(middle)) {
					other := rowOf[v]
					if shared[other] == 0 && int(other) != row {
						others = append(others, other)
					}
					shared[other]++
				}
			}
			if !visit(row, others, shared) {
				stopped.Store(true)
			}
			shared[row] = 0
			for _, other := range others {
				shared[other] = 0
			}
		}
	})
}
