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
type partialGraph struct {
	nodes   int
	edges   []graph.Edge // V is the later end.
	linked  int          // How many of them are the newest node's.
	isNew   bool         // Whether the newest node has no state yet.
	linking bool         // Whether the next decision is about an edge.
	done    bool
}

var oneNode = partialGraph{nodes: 1, isNew: true}

// after returns the graph that a decision leaves. Edge decisions end once the newest node is joined to all others.
func (k partialGraph) after(d decision) partialGraph {
	k.isNew = d == addNode
	switch d {
	case addNode:
		k.nodes++
		k.linked = 0
		k.linking = true
	case no:
		k.done = !k.linking
		k.linking = false
	default:
		k.edges = append(slices.Clip(k.edges), pairs.Of(int(d), k.nodes-1))
		k.linked++
		k.linking = k.linked < k.nodes-1
	}
	return k
}

// The masks over the nodes.
const (
	maskOld    = iota // The node has a state.
	maskNew           // It is to get one.
	maskNewest        // Its edges are being decided.
	maskOpen          // An edge from the newest may go to it.
	masks
)

// feed gives the GNN up to size graphs, padded to width nodes.
func feed(s *neural.Session, graphs []partialGraph, size, width int) {
	s.FillFloats("adjacency", func(adjacency []float32) {
		for b, k := range graphs {
			for _, e := range k.edges {
				adjacency[(b*width+int(e.U))*width+int(e.V)] = 1
				adjacency[(b*width+int(e.V))*width+int(e.U)] = 1
			}
		}
	}, size, width, width)
	s.FillFloats("marks", func(all []float32) {
		for b, k := range graphs {
			of := func(mask int) []float32 { return all[(mask*size+b)*width:] }
			newest := k.nodes - 1
			for v := range newest {
				of(maskOld)[v], of(maskOpen)[v] = 1, 1
			}
			for _, e := range k.edges[len(k.edges)-k.linked:] {
				of(maskOpen)[e.U] = 0
			}
			of(maskNewest)[newest] = 1
			if k.isNew {
				of(maskNew)[newest] = 1
			} else {
				of(maskOld)[newest] = 1
			}
		}
	}, masks, size, width, 1)
}

// head returns which of a step's two logits, for a node and for an edge, makes the next decision.
func (k partialGraph) head() int {
	if k.linking {
		return 1
	}
	return 0
}

func allDone(graphs []partialGraph) bool {
	return !slices.ContainsFunc(graphs, func(k partialGraph) bool { return !k.done })
}
