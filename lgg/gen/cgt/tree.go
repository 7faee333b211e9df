package cgt

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// maxTree limits a tree's nodes, on which the time to compile depends.
const maxTree = 2000

// A tree is the shape of a full tree. Its nodes are numbered level by level from the root, 0.
type tree struct{ depth, branches int }

// first returns the first node of a level.
func (t tree) first(level int) (node int) {
	for range level {
		node = node*t.branches + 1
	}
	return node
}

func (t tree) size() int { return t.first(t.depth + 1) }

// parent returns −1 for the root.
func (t tree) parent(node int) int { return (node+t.branches-1)/t.branches - 1 }

// path returns the nodes from the root down to the given one, or none for −1.
func (t tree) path(node int) []int {
	if node < 0 {
		return nil
	}
	return append(t.path(t.parent(node)), node)
}

// none stands where a node has too few neighbours.
const none = -1

// sample returns a computation tree of g's root. A node's children are up to
// fanout distinct neighbours, and then random nodes. A node of g may appear often.
func (t tree) sample(g *graph.Graph, root int32, fanout int, rng *rand.Rand) []int32 {
	nodes := append(make([]int32, 0, t.size()), root)
	for parent := range t.first(t.depth) {
		start := len(nodes)
		var neighbors []int32
		if nodes[parent] != none {
			neighbors = g.Neighbors(int(nodes[parent]))
		}
		for i := max(0, len(neighbors)-fanout); i < len(neighbors); i++ { // Floyd's sample.
			v := neighbors[rng.IntN(i+1)]
			if slices.Contains(nodes[start:], v) {
				v = neighbors[i]
			}
			nodes = append(nodes, v)
		}
		for len(nodes) < start+fanout {
			nodes = append(nodes, none)
		}
		for len(nodes) < start+t.branches {
			nodes = append(nodes, rng.Int32N(int32(g.NumNodes())))
		}
	}
	return nodes
}
