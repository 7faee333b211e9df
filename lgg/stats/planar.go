package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// IsPlanar reports whether g can be drawn in the plane without a crossing. Time O(n log n).
//
// Reference: Brandes, "The Left-Right Planarity Test", 2009.
func IsPlanar(g *graph.Graph) bool {
	n := g.NumNodes()
	if n > 2 && g.NumEdges() > 3*n-6 {
		return false
	}
	t := leftRight{g: g, height: slices.Repeat([]int{-1}, n), out: make([][]*searchArc, n)}
	for v := range n {
		if t.height[v] < 0 {
			t.height[v] = 0
			t.orient(v, &searchArc{from: -1})
			if !t.test(v, nil) {
				return false
			}
		}
	}
	return true
}

// A searchArc is an edge as a depth-first search directs it.
type searchArc struct {
	from, to  int
	low, low2 int        // The two lowest heights that it leads back to.
	depth     int        // Of nesting.
	lower     *searchArc // The next back arc of its interval.
}

// An arcInterval is back arcs that must lie on one side. Its zero value is empty.
type arcInterval struct{ low, high *searchArc }

// A conflict is two intervals that must lie on opposite sides.
type conflict struct{ left, right arcInterval }

type leftRight struct {
	g      *graph.Graph
	height []int
	out    [][]*searchArc
	stack  []conflict
}

// orient searches on from v, which in led to, and sorts v's arcs from the innermost out.
func (t *leftRight) orient(v int, in *searchArc) {
	for _, w := range t.g.Neighbors(v) {
		a := &searchArc{from: v, to: int(w), low: t.height[v], low2: t.height[v]}
		switch {
		case t.height[w] < 0:
			t.height[w] = t.height[v] + 1
			t.orient(a.to, a)
		case t.height[w] < t.height[v] && a.to != in.from:
			a.low = t.height[w]
		default:
			continue
		}
		a.depth = 2 * a.low
		if a.low2 < t.height[v] {
			a.depth++
		}
		switch {
		case a.low < in.low:
			in.low, in.low2 = a.low, min(in.low, a.low2)
		case a.low > in.low:
			in.low2 = min(in.low2, a.low)
		default:
			in.low2 = min(in.low2, a.low2)
		}
		t.out[v] = append(t.out[v], a)
	}
	slices.SortFunc(t.out[v], func(a, b *searchArc) int { return a.depth - b.depth })
}

// test reports whether the back arcs from v and beyond can be given sides.
func (t *leftRight) test(v int, in *searchArc) bool {
	for i, a := range t.out[v] {
		bottom := len(t.stack)
		if t.height[a.to] < t.height[v] {
			t.stack = append(t.stack, conflict{right: arcInterval{a, a}})
		} else if !t.test(a.to, a) {
			return false
		}
		if i > 0 && a.low < t.height[v] && !t.constrain(a, in, bottom) {
			return false
		}
	}
	if in != nil {
		t.trim(in.from)
	}
	return true
}

// constrain puts a's back arcs, which are the stack above bottom, on one side, and those that they cross on the other.
func (t *leftRight) constrain(a, in *searchArc, bottom int) bool {
	var merged conflict
	for ; len(t.stack) > bottom; t.stack = t.stack[:len(t.stack)-1] {
		top := t.stack[len(t.stack)-1]
		if top.left.high != nil {
			top.left, top.right = top.right, top.left
		}
		if top.left.high != nil {
			return false
		}
		if top.right.low.low > in.low {
			merged.right.extend(top.right)
		}
	}
	crosses := func(i arcInterval) bool { return i.high != nil && i.high.low > a.low }
	for ; len(t.stack) > 0; t.stack = t.stack[:len(t.stack)-1] {
		top := t.stack[len(t.stack)-1]
		if crosses(top.right) {
			top.left, top.right = top.right, top.left
		}
		if crosses(top.right) {
			return false
		}
		if !crosses(top.left) {
			break
		}
		merged.right.extend(top.right)
		merged.left.extend(top.left)
	}
	if merged != (conflict{}) {
		t.stack = append(t.stack, merged)
	}
	return true
}

func (i *arcInterval) extend(below arcInterval) {
	if i.high == nil {
		*i = below
	} else if below.high != nil {
		i.low.lower, i.low = below.high, below.low
	}
}

// trim removes the back arcs that end at v.
func (t *leftRight) trim(v int) {
	for ; len(t.stack) > 0; t.stack = t.stack[:len(t.stack)-1] {
		top := &t.stack[len(t.stack)-1]
		for _, side := range []*arcInterval{&top.left, &top.right} {
			for side.high != nil && side.high.to == v {
				side.high = side.high.lower
			}
			if side.high == nil {
				side.low = nil
			}
		}
		if *top != (conflict{}) {
			return
		}
	}
}
