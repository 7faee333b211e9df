package deepgmg

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A decision is no, addNode, or the earlier node to which the newest gets an edge.
type decision int

const no, addNode decision = -1, -2

// decisionsOf returns the decisions that build g in a random order, with each node's edges from the earliest node up.
func decisionsOf(g *graph.Graph, by Order, src random.Source) (decisions []decision) {
	order := src.Shuffled(g.NumNodes())
	if by == BreadthFirst {
		order = smallgraph.BreadthFirst(g, src)
	}
	for v := 1; v < len(order); v++ {
		decisions = append(decisions, addNode)
		edges := 0
		for u := range v {
			if g.HasEdge(int(order[u]), int(order[v])) {
				decisions = append(decisions, decision(u))
				edges++
			}
		}
		if edges < v {
			decisions = append(decisions, no)
		}
	}
	return append(decisions, no)
}

// A partialGraph is a graph being built. It is a value: a decision leaves the old one as it was.
type sketch struct {
	nodes   int
	edges   []graph.Edge // V is the later end.
	linked  int          // How many of them are the newest node's.
	born    bool         // Whether the newest node has no state yet.
	linking bool         // Whether the next decision is about an edge.
	done    bool
}

var firstSketch = sketch{nodes: 1, born: true}

// after returns the graph that a decision leaves. Edge decisions end once the newest node is joined to all others.
func (k sketch) after(d decision) sketch {
	k.born = d == addNode
	switch d {
	case addNode:
		k.nodes++
		k.linked = 0
		k.linking = true
	case no:
		k.done, k.linking = !k.linking, false
	default:
		k.edges = append(slices.Clip(k.edges), pairs.Of(int(d), k.nodes-1))
		k.linked++
		k.linking = k.linked < k.nodes-1
	}
	return k
}

// The masks over the nodes.
const (
	markOld    = iota // The node has a state.
	markBorn          // It is to get one.
	markNewest        // Its edges are being decided.
	markOpen          // An edge from the newest may go to it.
	marks
)

// show feeds the GNN up to size graphs, padded to room nodes.
func show(s *neural.Session, sketches []sketch, size, room int) {
	s.FillFloats("adjacency", func(adjacency []float32) {
		for b, k := range sketches {
			for _, e := range k.edges {
				adjacency[(b*room+int(e.U))*room+int(e.V)] = 1
				adjacency[(b*room+int(e.V))*room+int(e.U)] = 1
			}
		}
	}, size, room, room)
	s.FillFloats("marks", func(marked []float32) {
		for b, k := range sketches {
			of := func(mark int) []float32 { return marked[(mark*size+b)*room:] }
			newest := k.nodes - 1
			for v := range newest {
				of(markOld)[v], of(markOpen)[v] = 1, 1
			}
			for _, e := range k.edges[len(k.edges)-k.linked:] {
				of(markOpen)[e.U] = 0
			}
			of(markNewest)[newest] = 1
			if k.born {
				of(markBorn)[newest] = 1
			} else {
				of(markOld)[newest] = 1
			}
		}
	}, marks, size, room, 1)
}

// question returns which of a step's two logits, for a node and for an edge, makes the next decision.
func (k sketch) question() int {
	if k.linking {
		return 1
	}
	return 0
}

func allDone(sketches []sketch) bool {
	return !slices.ContainsFunc(sketches, func(k sketch) bool { return !k.done })
}
