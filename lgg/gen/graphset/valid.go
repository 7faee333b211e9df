package graphset

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func connected(g *graph.Graph) bool { return len(stats.Components(g).Sizes) == 1 }

// IsCycle reports whether g is one cycle through all its nodes.
func IsCycle(g *graph.Graph) bool {
	return connected(g) && slices.Equal(stats.DegreeCounts(g), []int{0, 0, g.NumNodes()})
}

// IsTree reports whether g is connected and has no cycle.
func IsTree(g *graph.Graph) bool { return connected(g) && g.NumEdges() == g.NumNodes()-1 }

// IsConnectedPlanar reports whether g is connected, and can be drawn without a crossing.
func IsConnectedPlanar(g *graph.Graph) bool { return connected(g) && stats.IsPlanar(g) }

// IsGrid reports whether g is a square lattice with at least 2 nodes a side.
func IsGrid(g *graph.Graph) bool {
	var corners []int
	for v := range g.NumNodes() {
		if g.Degree(v) == 2 {
			corners = append(corners, v)
		}
	}
	return len(corners) == 4 && connected(g) &&
		slices.ContainsFunc(corners[1:], func(v int) bool { return isGridAlong(g, corners[0], v) })
}

// isGridAlong takes two nodes for the ends of a side. Their distances then give every node its place.
func isGridAlong(g *graph.Graph, left, right int) bool {
	n := g.NumNodes()
	fromLeft := stats.Distances(g, left)
	fromRight := stats.Distances(g, right)
	width := int(fromLeft[right]) + 1
	place, taken := make([]int, n), make([]bool, n)
	for v := range n {
		x := (int(fromLeft[v]-fromRight[v]) + width - 1) / 2
		place[v] = (int(fromLeft[v])-x)*width + x
		if place[v] >= n || taken[place[v]] {
			return false
		}
		taken[place[v]] = true
	}
	for e := range g.Edges() {
		low := min(place[e.U], place[e.V])
		high := max(place[e.U], place[e.V])
		if high-low != width && (high-low != 1 || high%width == 0) {
			return false
		}
	}
	return n%width == 0 && g.NumEdges() == 2*n-width-n/width
}
