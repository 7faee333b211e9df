package stats

import (
	"github.com/lgg-go/lggbench/lgg/graph"
)

// Components returns the connected components, numbered in order of their
// lowest nodes. An isolated node is a component.
//
// Joining each node to two of its neighbours finds most of a giant component,
// whose other edges then need no look. Time O(n + m log n) at worst, space O(n).
//
// Reference: Sutton, Ben-Nun and Barak, IPDPS 2018 (Afforest).
func Components(g *graph.Graph) Partition {
	f := forest(singletons(g.NumNodes()))
	for v := range f {
		if neighbors := g.Neighbors(v); len(neighbors) > 0 {
			f.join(int32(v), neighbors[0])
			f.join(int32(v), neighbors[len(neighbors)/2])
		}
	}
	giant := f.commonRoot()
	for v := range f {
		if f.root(int32(v)) != f.root(giant) {
			for _, u := range g.Neighbors(v) {
				f.join(int32(v), u)
			}
		}
	}
	return f.partition()
}

// A forest gives each node a parent with a lower number, or itself for a root.
type forest []int32

func (f forest) root(v int32) int32 {
	for f[v] != v {
		f[v] = f[f[v]]
		v = f[v]
	}
	return v
}

func (f forest) join(u, v int32) {
	u, v = f.root(u), f.root(v)
	f[max(u, v)] = min(u, v)
}

// commonRoot returns the root of the majority of the nodes, if there is one, by Boyer and Moore's vote.
func (f forest) commonRoot() (leader int32) {
	lead := 0
	for v, parent := range f {
		f[v] = f[parent]
		switch {
		case f[v] == leader:
			lead++
		case lead == 0:
			leader, lead = f[v], 1
		default:
			lead--
		}
	}
	return leader
}

// partition numbers the trees in order of their roots, and uses up the forest.
func (f forest) partition() Partition {
	p := Partition{Of: f}
	for v, parent := range f {
		if int(parent) == v {
			p.Of[v], p.Sizes = int32(len(p.Sizes)), append(p.Sizes, 0)
		} else {
			p.Of[v] = p.Of[parent]
		}
		p.Sizes[p.Of[v]]++
	}
	return p
}

// LargestComponent returns the subgraph of the first of the largest components.
// Its nodes keep their ids and all that is known of them.
func LargestComponent(g *graph.Graph) *graph.Graph {
	p := Components(g)
	largest, _ := g.Induced(p.Members(p.Largest())) // They are g's own nodes.
	return largest
}

// connectedParts returns the components that remain with only the edges that keep accepts.
func connectedParts(g *graph.Graph, keep func(u, v int32) bool) Partition {
	f := forest(singletons(g.NumNodes()))
	for e := range g.Edges() {
		if keep(e.U, e.V) {
			f.join(e.U, e.V)
		}
	}
	return f.partition()
}
