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
// rows of the node table. Time O(n), and the size of what they have.
func (g *Graph) Induced(nodes []int) (*Graph, error) {
	nodes = slices.Compact(slices.Sorted(slices.Values(nodes)))
	for _, v := range nodes {
		if v < 0 || v >= g.NumNodes() {
			return nil, fmt.Errorf("there is no node %d: the nodes are 0 to %d", v, g.NumNodes()-1)
		}
	}
	return g.keeping(nodes), nil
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
	reached := make([]bool, g.NumNodes())
	reached[nodes[0]] = true
	for start := 0; steps > 0 && start < len(nodes); steps-- {
		frontier := nodes[start:]
		start = len(nodes)
		for _, u := range frontier {
			for _, v := range g.Neighbors(u) {
				if !reached[v] {
					reached[v], nodes = true, append(nodes, int(v))
				}
			}
		}
	}
	slices.Sort(nodes)
	name := fmt.Sprintf("%s around %s", g.Name(), id)
	return g.keeping(nodes).WithNodeSource(Selected).WithName(name), nil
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
	reach := func(v int) {
		if !reached[v] {
			reached[v], nodes = true, append(nodes, v)
		}
	}
	for root, next := 0, 0; root < len(reached); root++ {
		for reach(root); next < len(nodes); next++ {
			for _, v := range g.Neighbors(nodes[next]) {
				reach(int(v))
			}
		}
	}
	nodes = nodes[:int(math.Ceil(share*float64(len(nodes))))]
	slices.Sort(nodes)
	name := fmt.Sprintf("%.3g%% of %s", 100*share, g.Name())
	return g.keeping(nodes).WithNodeSource(Selected).WithName(name), nil
}

// Shuffled returns g with its nodes in random order. They keep their ids and all that is known of them.
func (g *Graph) Shuffled(src random.Source) *Graph { return g.keeping(src.Rand().Perm(g.NumNodes())) }

// ShuffledByID returns g with its nodes in an order that rng draws from their ids alone. Unlike
// that of [Graph.Shuffled], the result is the same however they were numbered. Time O(n log n + m).
func (g *Graph) ShuffledByID(rng *rand.Rand) *Graph {
	sorted := g.nodesExcept(-1)
	if g.ids != nil { // Shorter ids come first, so that numbers are in their own order.
		slices.SortFunc(sorted, func(u, v int) int {
			return cmp.Or(len(g.ids[u])-len(g.ids[v]), strings.Compare(g.ids[u], g.ids[v]))
		})
	}
	return g.keeping(num.Pick(sorted, rng.Perm(len(sorted)), 0))
}

// Skeleton returns g with its nodes, their ids and its edges, and no weights, features, labels, split or table.
func (g *Graph) Skeleton() *Graph {
	h := *g
	h.weights, h.features, h.labels, h.split = nil, Matrix{}, Labels{}, nil
	h.table, h.derived, h.everDerived, h.verbatim = table.Table{}, false, false, Labels{}
	return &h
}

// keeping returns the subgraph of distinct nodes, where -1 stands for a new and blank one.
func (g *Graph) keeping(nodes []int) *Graph {
	h := &Graph{name: g.name, origin: g.origin, table: g.table, derived: g.derived, ids: make([]string, len(nodes))}
	h.nodeSource, h.public, h.everDerived = g.nodeSource, g.public, g.everDerived
	if g.features.Cols > 0 {
		h.features = NewMatrix(len(nodes), g.features.Cols)
	}
	renumbered := slices.Repeat([]int32{-1}, g.NumNodes())
	var edges []Edge
	if len(nodes) >= g.NumNodes() {
		edges = make([]Edge, 0, g.NumEdges())
	}
	var weights []float64
	if g.Weighted() {
		weights = []float64{}
	}
	for to, from := range nodes {
		if from < 0 {
			continue
		}
		renumbered[from], h.ids[to] = int32(to), g.ID(from)
		copy(h.features.Row(to), g.features.Row(from))
		for i, neighbor := range g.Neighbors(from) {
			if earlier := renumbered[neighbor]; earlier >= 0 {
				if edges = append(edges, Edge{earlier, int32(to)}); g.Weighted() {
					weights = append(weights, g.Weights(from)[i])
				}
			}
		}
	}
	h.setEdges(len(nodes), edges, weights)
	if g.labels.Classes != nil {
		h.labels = Labels{num.Pick(g.labels.Of, nodes, Unlabeled), g.labels.Classes}
	}
	if g.verbatim.Of != nil {
		h.verbatim = Labels{num.Pick(g.verbatim.Of, nodes, Unlabeled), g.verbatim.Classes}
	}
	if g.split != nil {
		h.split = num.Pick(g.split, nodes, Unused)
	}
	h.table = g.table.Rows(nodes)
	return h
}
