package stats

import (
	"slices"
	"sync"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A Relation measures one relation of a typed graph, with its directions, repeats and times. It builds each index
// of the rows once, when that is first needed, and is safe for concurrent use. Rows that lack an end are left out.
//
// Values for nodes are in the order of a node set's rows: those of sources, such as out-degrees, follow the set that
// the relation is from, and those of targets the set that it leads to. In a graph of one set, that is by node.
// In an undirected relation both ends of a row are sources, and both are targets.
type Relation struct {
	g        *graph.Graph
	of       graph.Relation
	from, to graph.NodeSet

	// The n nodes are numbered by their rows, and those of a second set come after the first's.
	n     int
	edges []graph.Edge // In those numbers. An undirected one has U ≤ V.

	simple   func() *graph.Graph // The skeleton of this relation alone.
	pairs    func() pairs
	timeline func() timeline
}

// Of returns the named relation of a typed graph, to be measured. In a graph of one relation, the name may be empty.
// Time O(n + rows).
func Of(g *graph.Graph, relation string) (*Relation, error) {
	of, err := g.Relation(relation)
	if err != nil {
		return nil, err
	}
	return newRelation(g, of), nil
}

func newRelation(g *graph.Graph, of graph.Relation) *Relation {
	r := &Relation{g: g, of: of, edges: of.Edges}
	r.from, _ = g.NodeSet(of.From) // A relation's sets exist.
	r.to, _ = g.NodeSet(of.To)
	nodes := r.from.Nodes
	if of.TwoMode() {
		nodes = slices.Concat(nodes, r.to.Nodes)
	}
	r.n = len(nodes)
	sameNumbers := r.n == g.NumNodes() && slices.IsSorted(nodes)
	if !sameNumbers || !of.Directed {
		r.edges = renumbered(of, nodes, g.NumNodes())
	}
	r.simple = sync.OnceValue(func() *graph.Graph {
		if sameNumbers && len(g.Relations()) == 1 {
			return g.Topology()
		}
		simple, _ := graph.New(r.n, r.edges) // Their ends are below n.
		return simple
	})
	r.pairs = sync.OnceValue(func() pairs { return newPairs(r.n, r.edges) })
	r.timeline = sync.OnceValue(r.newTimeline)
	return r
}

// renumbered returns a relation's edges by the places of their ends in a list of some of the n nodes.
func renumbered(r graph.Relation, nodes []int32, n int) []graph.Edge {
	place := make([]int32, n)
	for i, v := range nodes {
		place[v] = int32(i)
	}
	edges := make([]graph.Edge, len(r.Edges))
	for row, e := range r.Edges {
		u, v := place[e.U], place[e.V]
		if !r.Directed {
			u, v = min(u, v), max(u, v)
		}
		edges[row] = graph.Edge{U: u, V: v}
	}
	return edges
}

// String gives the relation's name, its ends and its size.
func (r *Relation) String() string { return r.of.String() }

// ofSources cuts values for all n nodes to those of the set that the relation is from.
func (r *Relation) ofSources(values []float64) []float64 { return values[:len(r.from.Nodes)] }

// ofTargets cuts values for all n nodes to those of the set that the relation leads to.
func (r *Relation) ofTargets(values []float64) []float64 { return values[r.n-len(r.to.Nodes):] }
