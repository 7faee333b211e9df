package private

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A dendrogram is a binary tree whose leaves are a graph's n nodes. Its inner nodes are numbered from n, the root last.
//
// Reference: Clauset, Moore and Newman, Nature 453, 2008.
type dendrogram struct {
	nodes  []treeNode
	root   int32
	marked []bool // For each leaf. All are false between steps.

	moved []graph.Edge // Scratch space,
	few   []int32      // and more.
}

type treeNode struct {
	parent, size int32 // The size counts the leaves.
	children     [2]int32
	edges        []graph.Edge // Those whose ends have this as their lowest common ancestor.
}

// newDendrogram returns the balanced tree over g's nodes, in their order.
func newDendrogram(g *graph.Graph) *dendrogram {
	n := g.NumNodes()
	d := &dendrogram{nodes: slices.Repeat([]treeNode{{size: 1}}, n), marked: make([]bool, n)}
	var build func(lo, hi int32) int32
	build = func(lo, hi int32) int32 {
		if hi-lo == 1 {
			return lo
		}
		middle := (lo + hi) / 2
		r := treeNode{size: hi - lo, children: [2]int32{build(lo, middle), build(middle, hi)}}
		for u := lo; u < middle; u++ {
			for _, v := range g.Neighbors(int(u)) {
				if middle <= v && v < hi {
					r.edges = append(r.edges, graph.Edge{U: u, V: v})
				}
			}
		}
		for _, child := range r.children {
			d.nodes[child].parent = int32(len(d.nodes))
		}
		d.nodes = append(d.nodes, r)
		return int32(len(d.nodes) - 1)
	}
	d.root = build(0, int32(n))
	return d
}

// leaves appends those below r, from left to right.
func (d *dendrogram) leaves(list []int32, r int32) []int32 {
	for int(r) >= len(d.marked) {
		list = d.leaves(list, d.nodes[r].children[0])
		r = d.nodes[r].children[1]
	}
	return append(list, r)
}

func (d *dendrogram) edgesBelow(r int32) int {
	node := d.nodes[r]
	if node.size == 1 {
		return 0
	}
	return len(node.edges) + d.edgesBelow(node.children[0]) + d.edgesBelow(node.children[1])
}

// logLikelihood returns an inner node's term, if so many of its pairs are edges and that share is their chance.
func logLikelihood(edges, pairs int) float64 {
	if edges == 0 || edges == pairs {
		return 0
	}
	p := float64(edges) / float64(pairs)
	return float64(edges)*math.Log(p) + float64(pairs-edges)*math.Log1p(-p)
}

// likelihoodSensitivity returns the most that one edge moves the log-likelihood of any dendrogram over n nodes.
func likelihoodSensitivity(n int) float64 { return -logLikelihood(1, n*n/4) }

// walk takes Metropolis steps, towards the law in proportion to e^(rate · log-likelihood). It needs three leaves.
//
// A step proposes that a random inner node trade a random child for its sibling. It lists the leaves of that node's
// smaller child and the edges at its parent, which on average are O(log n + m/n) in a tree of any shape.
func (d *dendrogram) walk(steps int, rate float64, rng *rand.Rand) {
	n := len(d.marked)
	for range steps {
		choice := rng.IntN(2 * (n - 2))
		d.propose(int32(n+choice/2), choice%2, rate, rng)
	}
}

// propose turns ((leaving, staying), sibling) into ((sibling, staying), leaving), if Metropolis's rule accepts that.
func (d *dendrogram) propose(at int32, side int, rate float64, rng *rand.Rand) {
	r := &d.nodes[at]
	parent := &d.nodes[r.parent]
	place := 1 - slices.Index(parent.children[:], at)
	leaving, staying, sibling := r.children[side], r.children[1-side], parent.children[place]
	a, b, c := int(d.nodes[leaving].size), int(d.nodes[staying].size), int(d.nodes[sibling].size)

	smaller := staying
	if a < b {
		smaller = leaving
	}
	sinking := d.gather(parent.edges, smaller, smaller == staying) // The edges between staying and sibling.
	inner, outer := len(r.edges), len(parent.edges)
	gain := logLikelihood(sinking, b*c) + logLikelihood(inner+outer-sinking, a*(b+c)) -
		logLikelihood(inner, a*b) - logLikelihood(outer, (a+b)*c)
	if rng.ExpFloat64() < -rate*gain {
		return
	}

	d.moved = append(d.moved[:0], parent.edges[outer-sinking:]...)
	parent.edges = append(parent.edges[:outer-sinking], r.edges...)
	r.edges = append(r.edges[:0], d.moved...)
	if cap(r.edges) > 8*len(r.edges)+64 { // Or in time every node would have room for the longest list.
		r.edges = slices.Clone(r.edges)
	}
	r.children[side], parent.children[place] = sibling, leaving
	d.nodes[sibling].parent, d.nodes[leaving].parent = at, r.parent
	r.size = int32(b + c)
}

// gather moves to the end of the list the edges that have an end below r, or those that have none, and counts them.
func (d *dendrogram) gather(edges []graph.Edge, r int32, below bool) int {
	if len(edges) == 0 {
		return 0
	}
	d.few = d.leaves(d.few[:0], r)
	for _, v := range d.few {
		d.marked[v] = true
	}
	end := len(edges)
	for i := end - 1; i >= 0; i-- {
		if e := edges[i]; (d.marked[e.U] || d.marked[e.V]) == below {
			end--
			edges[i], edges[end] = edges[end], e
		}
	}
	for _, v := range d.few {
		d.marked[v] = false
	}
	return len(edges) - end
}
