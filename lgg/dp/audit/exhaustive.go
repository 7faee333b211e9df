package audit

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// MaxNodes is the most nodes for an exhaustive search. There are 32,768 labelled
// graphs on 6 nodes, and 2,097,152 on 7.
const MaxNodes = 7

// Sensitivity returns the most that a statistic differs between neighbours, the
// larger of which has the given number of nodes.
func Sensitivity(ctx context.Context, nodes int, unit dp.Unit, statistic Statistic) (Finding, error) {
	return Worst(ctx, nodes, unit, statistic, distance)
}

// Loss returns the exact ε of a mechanism on graphs of that many nodes: the
// largest logarithm of the ratio of an outcome's probabilities under two
// neighbours. law lists those probabilities, with the outcomes in a fixed order.
func Loss(ctx context.Context, nodes int, unit dp.Unit, law Statistic) (Finding, error) {
	return Worst(ctx, nodes, unit, law, func(a, b []float64) float64 {
		ratio := 1.0
		for i, p := range a {
			if p != 0 {
				ratio = max(ratio, p/at(b, i))
			}
		}
		return math.Log(ratio)
	})
}

// Worst measures every graph on the nodes a, b, c, … once, and returns the
// neighbours A and B for which gap(measure(A), measure(B)) is largest. It tries
// each pair in both orders. Under [dp.Node] one graph lacks a node, and the rest
// keep their ids.
func Worst[T any](
	ctx context.Context, nodes int, unit dp.Unit, measure func(*graph.Graph) T, gap func(a, b T) float64,
) (Finding, error) {
	if err := checkUnit(unit); err != nil {
		return Finding{}, err
	}
	if nodes < 2 || nodes > MaxNodes {
		return Finding{}, fmt.Errorf("an exhaustive search takes from 2 to %d nodes, not %d", MaxNodes, nodes)
	}
	all := newUniverse(nodes)
	table := make([]T, 1<<len(all.pairs))
	for mask := range table {
		if err := ctx.Err(); err != nil {
			return Finding{}, err
		}
		table[mask] = measure(all.graph(bitGraph{mask, noNode}))
	}
	var found Finding
	var worstA, worstB bitGraph
	compare := func(a, b bitGraph, ofA, ofB T) {
		forth, back := gap(ofA, ofB), gap(ofB, ofA)
		if back > forth {
			a, b = b, a
		}
		if found.consider(max(forth, back)) {
			worstA, worstB = a, b
		}
	}
	for mask := range table {
		if err := ctx.Err(); err != nil {
			return Finding{}, err
		}
		for bit := 1; unit == dp.Edge && bit < len(table); bit *= 2 {
			if mask&bit == 0 {
				compare(bitGraph{mask, noNode}, bitGraph{mask | bit, noNode}, table[mask], table[mask|bit])
			}
		}
		for v, own := range all.pairsOf {
			if unit == dp.Node && mask&own == 0 {
				without := measure(all.graph(bitGraph{mask, v}))
				for edges := range subsets(own) {
					compare(bitGraph{mask, v}, bitGraph{mask | edges, noNode}, without, table[mask|edges])
				}
			}
			for edges := range subsets(own) {
				other := mask&^own | edges
				if unit != Rewire || other >= mask {
					break
				}
				compare(bitGraph{other, noNode}, bitGraph{mask, noNode}, table[other], table[mask])
			}
		}
	}
	found.A, found.B = all.graph(worstA).WithName("A"), all.graph(worstB).WithName("B")
	return found, nil
}

// subsets yields each subset of a mask's bits, in ascending order.
func subsets(mask int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for subset := 0; yield(subset) && subset != mask; {
			subset = (subset - mask) & mask
		}
	}
}

// A universe numbers the pairs among a few nodes, so that a graph is a mask of bits.
type universe struct {
	pairs   []graph.Edge
	pairsOf []int // For each node, the mask of its pairs.
	ids     []string
}

// A bitGraph is a graph in a universe: its edges, and a node that it lacks.
type bitGraph struct{ mask, absent int }

const noNode = MaxNodes

func newUniverse(nodes int) universe {
	all := universe{pairsOf: make([]int, nodes)}
	for v := range int32(nodes) {
		for u := range v {
			all.pairsOf[u] |= 1 << len(all.pairs)
			all.pairsOf[v] |= 1 << len(all.pairs)
			all.pairs = append(all.pairs, graph.Edge{U: u, V: v})
		}
		all.ids = append(all.ids, string('a'+v))
	}
	return all
}

func (all universe) graph(s bitGraph) *graph.Graph {
	number := func(v int32) int32 {
		if int(v) > s.absent {
			return v - 1
		}
		return v
	}
	edges := make([]graph.Edge, 0, len(all.pairs))
	for mask := uint(s.mask); mask != 0; mask &= mask - 1 {
		e := all.pairs[bits.TrailingZeros(mask)]
		edges = append(edges, graph.Edge{U: number(e.U), V: number(e.V)})
	}
	ids := all.ids
	if s.absent != noNode {
		ids = slices.Concat(ids[:s.absent], ids[s.absent+1:])
	}
	g, _ := graph.New(len(ids), edges) // The edges are in range,
	g, _ = g.WithIDs(ids)              // and the ids distinct.
	return g
}
