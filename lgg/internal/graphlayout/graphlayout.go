// Package graphlayout places the nodes of a graph in the plane.
package graphlayout

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const (
	// SmallNodes is the most nodes that are laid out by stress, which takes cubic time.
	SmallNodes = 1000

	mostNodes = 1_000_000
	mostEdges = 10_000_000
)

// Check refuses a graph that is too large to lay out. Time O(1).
func Check(g *graph.Graph) error {
	if g.NumNodes() <= mostNodes && g.NumEdges() <= mostEdges {
		return nil
	}
	return fmt.Errorf("%s has %s and %s, and a drawing holds %s and %s; draw a subgraph or the adjacency matrix",
		g.Name(), prose.Count(g.NumNodes(), "node"), prose.Count(g.NumEdges(), "edge"),
		prose.Count(mostNodes, "node"), prose.Count(mostEdges, "edge"))
}

// Of returns x and y for each node in turn. They depend only on the number of nodes and on the edges, less their
// weights, and not on the number of cores. The components are set in rows, largest first.
//
// A graph of up to [SmallNodes] is laid out by stress, and an edge is about 1 long. A larger one is laid out by a
// multilevel force-directed method, in time O((n + m) log n), and each node has an area of about 1.
func Of(ctx context.Context, g *graph.Graph) ([]float64, error) {
	if err := Check(g); err != nil {
		return nil, err
	}
	return kept.Do(ctx, kept.Key{"layout", g.Topology()}, func(ctx context.Context) ([]float64, error) {
		return layOut(ctx, g)
	})
}

func layOut(ctx context.Context, g *graph.Graph) ([]float64, error) {
	members := components(g)
	if g.NumNodes() <= SmallNodes {
		pieces := make([][]complex128, len(members))
		for i, nodes := range members {
			pieces[i] = byStress(stepsAmong(g, nodes))
		}
		return inRows(g.NumNodes(), members, pieces, 0.7, 1.3), ctx.Err()
	}
	pieces, err := largePieces(ctx, g, members)
	if err != nil {
		return nil, err
	}
	return inRows(g.NumNodes(), members, pieces, 1.5, 1), nil
}

// components returns the ascending nodes of each component, from the largest.
func components(g *graph.Graph) [][]int {
	parts := stats.Components(g)
	members := make([][]int, len(parts.Sizes))
	for v, part := range parts.Of {
		members[part] = append(members[part], v)
	}
	slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) })
	return members
}

// largePieces lays out each component by forces. The cores share a large one, and take whole small ones.
func largePieces(ctx context.Context, g *graph.Graph, members [][]int) ([][]complex128, error) {
	ctx, task := progress.Start(ctx, "Laying out "+g.Name(), g.NumNodes())
	defer task.End()
	local := make([]int32, g.NumNodes())
	for _, nodes := range members {
		for i, v := range nodes {
			local[v] = int32(i)
		}
	}
	pieces := make([][]complex128, len(members))
	for first, done := 0, 0; first < len(members) && ctx.Err() == nil; {
		last, nodes := first, 0
		for ; last < len(members) && nodes < 5*nodesInBlock; last++ {
			nodes += len(members[last])
		}
		parallel.Each(last-first, 1, func(b parallel.Block) {
			report := func(share float64) {
				if b.Index == 0 { // A task takes reports from one goroutine.
					task.Report(done+int(share*float64(nodes)), "")
				}
			}
			pieces[first+b.Index] = byForces(ctx, newLevel(g, members[first+b.Index], local), report)
		})
		first, done = last, done+nodes
	}
	return pieces, ctx.Err()
}

// inRows sets the pieces a gap apart, in rows that are so many times as long as the side of a square of their area.
func inRows(n int, members [][]int, pieces [][]complex128, gap, aspect float64) []float64 {
	var area, rowWidth float64
	for _, piece := range pieces {
		_, size := Extent(piece)
		area += (real(size) + gap) * (imag(size) + gap)
		rowWidth = max(rowWidth, real(size)+gap)
	}
	rowWidth = max(rowWidth, aspect*math.Sqrt(area))
	xy := make([]float64, 2*n)
	var x, y, rowHeight float64
	for i, piece := range pieces {
		corner, size := Extent(piece)
		if x > 0 && x+real(size) > rowWidth {
			x, y, rowHeight = 0, y-rowHeight, 0
		}
		for j, v := range members[i] {
			p := piece[j] - corner + complex(x, y-imag(size))
			xy[2*v], xy[2*v+1] = real(p), imag(p)
		}
		x = x + real(size) + gap
		rowHeight = max(rowHeight, imag(size)+gap)
	}
	return xy
}

// Points returns the result of [Of] as complex numbers.
func Points(xy []float64) []complex128 {
	points := make([]complex128, len(xy)/2)
	for v := range points {
		points[v] = complex(xy[2*v], xy[2*v+1])
	}
	return points
}

// Extent returns the lower left corner and the size of the box around some points.
func Extent(points []complex128) (corner, size complex128) {
	if len(points) == 0 {
		return 0, 0
	}
	low, high := points[0], points[0]
	for _, p := range points {
		low = complex(min(real(low), real(p)), min(imag(low), imag(p)))
		high = complex(max(real(high), real(p)), max(imag(high), imag(p)))
	}
	return low, high - low
}
