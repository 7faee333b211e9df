package graphlayout

import (
	"math"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A tree sums the repulsion among n bodies in time O(n log n), by taking each far box of them for one body.
// Its boxes are halved across their longer side.
//
// Reference: Barnes and Hut, Nature 1986. The bodies of a leaf share one walk of the tree.
type tree struct {
	bodies []body // In the order of the leaves.
	boxes  []box  // Each comes before its two halves.
	leaves []int32
}

type body struct {
	x, y, mass float64
	node       int32
}

type box struct {
	center                   body // Of mass.
	left, right, bottom, top float64
	lo, hi                   int32 // Its bodies.
	after                    int32 // The next box that is not inside it.
}

const (
	leafBodies = 12
	// theta is the largest ratio of a box's side to its distance at which it counts as one body.
	theta = 1.0
)

func newTree(masses []float64) *tree {
	t := &tree{bodies: make([]body, len(masses))}
	for v, mass := range masses {
		t.bodies[v] = body{mass: mass, node: int32(v)}
	}
	return t
}

// repel sets each node's push to the sum of mᵤmᵥ/d away from each other node, or of mᵤmᵥ/d² if it is steep.
// The node's stiffness is the sum of the rates at which these fall with d.
func (t *tree) repel(places, pushes []complex128, stiffness []float64, steep bool) {
	for i, b := range t.bodies {
		t.bodies[i].x, t.bodies[i].y = real(places[b.node]), imag(places[b.node])
	}
	t.boxes, t.leaves = t.boxes[:0], t.leaves[:0]
	t.add(0, len(t.bodies))
	parallel.Each(len(t.leaves), nodesInBlock/leafBodies, func(block parallel.Block) {
		var room [256]body
		sources := room[:]
		for _, i := range t.leaves[block.Lo:block.Hi] {
			leaf := &t.boxes[i]
			sources = t.appendSources(sources[:0], leaf)
			for _, b := range t.bodies[leaf.lo:leaf.hi] {
				pushes[b.node], stiffness[b.node] = b.repelledBy(sources, steep)
			}
		}
	})
}

func (b body) repelledBy(sources []body, steep bool) (push complex128, stiffness float64) {
	var x, y, sum float64
	for i := range sources {
		s := &sources[i]
		dx, dy := b.x-s.x, b.y-s.y
		power := dx*dx + dy*dy
		if power == 0 {
			continue
		}
		if steep {
			power *= math.Sqrt(power)
		}
		rate := s.mass / power
		x, y, sum = x+rate*dx, y+rate*dy, sum+rate
	}
	if steep {
		sum *= 2
	}
	return complex(b.mass*x, b.mass*y), b.mass * sum
}

// add appends the box of some bodies, and those inside it.
func (t *tree) add(lo, hi int) {
	bodies := t.bodies[lo:hi]
	b := box{left: math.Inf(1), right: math.Inf(-1), bottom: math.Inf(1), top: math.Inf(-1)}
	var x, y, mass float64
	for i := range bodies {
		p := &bodies[i]
		x, y, mass = x+p.mass*p.x, y+p.mass*p.y, mass+p.mass
		b.left, b.right = lesser(b.left, p.x), greater(b.right, p.x)
		b.bottom, b.top = lesser(b.bottom, p.y), greater(b.top, p.y)
	}
	b.center, b.lo, b.hi = body{x: x / mass, y: y / mass, mass: mass}, int32(lo), int32(hi)
	index := len(t.boxes)
	t.boxes = append(t.boxes, b)
	if len(bodies) <= leafBodies {
		t.leaves = append(t.leaves, int32(index))
	} else {
		middle := lo + b.halve(bodies)
		t.add(lo, middle)
		t.add(middle, hi)
	}
	t.boxes[index].after = int32(len(t.boxes))
}

// halve moves the bodies in the box's first half to the front, and counts them. Neither half is empty.
func (b *box) halve(bodies []body) (first int) {
	isWide := b.right-b.left > b.top-b.bottom
	x, y := (b.left+b.right)/2, (b.bottom+b.top)/2
	for i := range bodies {
		if isWide && bodies[i].x < x || !isWide && bodies[i].y < y {
			bodies[i], bodies[first] = bodies[first], bodies[i]
			first++
		}
	}
	if first == 0 { // They share a spot.
		return len(bodies) / 2
	}
	return first
}

// appendSources appends the bodies near a leaf, its own too, and the centres of the boxes that are far from it.
func (t *tree) appendSources(sources []body, leaf *box) []body {
	for i := int32(0); int(i) < len(t.boxes); {
		b := &t.boxes[i]
		dx := greater(0, greater(leaf.left-b.center.x, b.center.x-leaf.right))
		dy := greater(0, greater(leaf.bottom-b.center.y, b.center.y-leaf.top))
		side := greater(b.right-b.left, b.top-b.bottom)
		holdsLeaf := b.lo <= leaf.lo && leaf.lo < b.hi
		switch {
		case side*side < theta*theta*(dx*dx+dy*dy) && !holdsLeaf:
			sources, i = append(sources, b.center), b.after
		case b.after == i+1:
			sources, i = append(sources, t.bodies[b.lo:b.hi]...), b.after
		default:
			i++
		}
	}
	return sources
}

// lesser and greater are min and max without their slow care for NaN and -0.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}
