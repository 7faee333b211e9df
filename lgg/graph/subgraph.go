package graph

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Induced returns the subgraph of the given nodes and the edges among them.
// Nodes stay in ascending order and keep their ids, features, labels, roles and
// rows of the node table. Time O(n), plus the size of their edges and data.
func (g *Graph) Induced(nodes []int) (*Graph, error) {
	nodes = slices.Compact(slices.Sorted(slices.Values(nodes)))
	for _, v := range nodes {
		if v < 0 || v >= g.NumNodes() {
			return nil, fmt.Errorf("there is no node %d: the nodes are 0 to %d", v, g.NumNodes()-1)
		}
	}
	return g.subset(nodes), nil
}

// Ego returns the subgraph induced by the node with this id and all within so many steps of it.
func (g *Graph) Ego(id string, steps int) (*Graph, error) {
	if steps < 0 {
		return nil, fmt.Errorf("an ego network cannot reach %d steps", steps)
	}
	nodes, err := g.Nodes(id)
	if err != nil {
		return nil, err
	}
	nodes = g.breadthFirst(nil, make([]bool, g.NumNodes()), nodes[0], steps)
	return g.selected(nodes, g.Name()+" around "+id), nil
}

// Part returns the subgraph of a share of the nodes, above 0 and up to 1: those that a breadth-first
// search from node 0 finds first, going on from the next node when a component ends. A random sample
// would lose most of each node's edges. Time O(n + m).
func (g *Graph) Part(share float64) (*Graph, error) {
	if !(0 < share && share <= 1) {
		return nil, fmt.Errorf("a part is a share above 0 and up to 1, not %v", share)
	}
	var nodes []int
	reached := make([]bool, g.NumNodes())
	for root := range reached {
		if !reached[root] {
			nodes = g.breadthFirst(nodes, reached, root, MaxNodes)
		}
	}
	nodes = nodes[:int(math.Ceil(share*float64(len(nodes))))]
	return g.selected(nodes, fmt.Sprintf("%.3g%% of %s", 100*share, g.Name())), nil
}

// breadthFirst appends to found the root and the nodes within so many steps of it, in order, and marks them as reached.
func (g *Graph) breadthFirst(found []int, reached []bool, root, steps int) []int {
	reached[root] = true
	found = append(found, root)
	for start := len(found) - 1; steps > 0 && start < len(found); steps-- {
		frontier := found[start:]
		start = len(found)
		for _, u := range frontier {
			for _, v := range g.Neighbors(u) {
				if !reached[v] {
					reached[v] = true
					found = append(found, int(v))
				}
			}
		}
	}
	return found
}

func (g *Graph) selected(nodes []int, name string) *Graph {
	slices.Sort(nodes)
	return g.subset(nodes).WithNodeSource(Selected).WithName(name)
}

// Shuffled returns g with its nodes in random order. They keep their ids and all that is known of them.
func (g *Graph) Shuffled(src random.Source) *Graph { return g.subset(src.Rand().Perm(g.NumNodes())) }

// ShuffledByID returns g with its nodes in an order that rng draws from their ids alone. Unlike
// that of [Graph.Shuffled], the result is the same however they were numbered. The rows of its relations
// are shuffled too, whatever order they had, and so are the two ends of an undirected one. Time O(n log n + m),
// and O(rows log rows) more for a typed graph.
func (g *Graph) ShuffledByID(rng *rand.Rand) *Graph {
	sorted := g.nodesExcept(-1)
	if g.ids != nil { // Shorter ids come first, so that numbers are in their own order.
		slices.SortFunc(sorted, func(u, v int) int {
			return cmp.Or(len(g.ids[u])-len(g.ids[v]), strings.Compare(g.ids[u], g.ids[v]))
		})
	}
	h := g.subset(num.Pick(sorted, rng.Perm(len(sorted)), 0))
	for i, r := range h.relations {
		h.relations[i] = r.shuffled(rng)
	}
	return h
}

// shuffled returns the complete rows in an order that depends on nothing but what they hold, and rng.
func (r Relation) shuffled(rng *rand.Rand) Relation {
	r.Edges = slices.Clone(r.Edges)
	for row, e := range r.Edges {
		if !r.Directed && e.U > e.V {
			r.Edges[row] = Edge{e.V, e.U}
		}
	}
	rows := table.AllRows(len(r.Edges))
	slices.SortFunc(rows, func(a, b int) int {
		order := cmp.Or(cmp.Compare(r.Edges[a].U, r.Edges[b].U), cmp.Compare(r.Edges[a].V, r.Edges[b].V))
		for i := 0; order == 0 && i < len(r.Table.Columns); i++ {
			c := &r.Table.Columns[i]
			x, _ := c.Number(a)
			y, _ := c.Number(b)
			if order = cmp.Compare(x, y); order == 0 {
				order = strings.Compare(c.Cell(a), c.Cell(b))
			}
		}
		return order
	})
	return r.Rows(num.Pick(rows, rng.Perm(len(rows)), 0))
}

// Skeleton returns g with its nodes, their ids and its edges, and no weights, features, labels, split,
// table or relations.
func (g *Graph) Skeleton() *Graph {
	h := *g.Plain()
	h.weights = nil
	h.nodeData = nodeData{ids: g.ids}
	return &h
}

// Topology returns g's numbered nodes and its edges, and nothing else: no ids, weights or name either.
func (g *Graph) Topology() *Graph {
	return &Graph{skeleton: skeleton{offsets: g.offsets, neighbors: g.neighbors}}
}

// subset returns the subgraph of distinct nodes, in their order, where -1 stands for a new and blank one
// in a plain graph.
func (g *Graph) subset(nodes []int) *Graph {
	return &Graph{
		g.skeleton.subset(nodes), g.nodeData.subset(nodes), g.types.subset(nodes, g.NumNodes()), g.provenance.subset(),
	}
}
