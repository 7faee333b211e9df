package figure

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// layOut places the nodes in the plane, as complex numbers, so that an edge is
// about 1 long. It sets the components in rows, largest first. Time O(n³).
func layOut(g *graph.Graph) []complex128 {
	parts := stats.Components(g)
	members := make([][]int, len(parts.Sizes))
	for v, part := range parts.Of {
		members[part] = append(members[part], v)
	}
	slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) })
	const gap = 0.7
	pieces := make([][]complex128, len(members))
	var area, rowWidth float64
	for i, nodes := range members {
		pieces[i] = layOutConnected(stepsAmong(g, nodes))
		_, size := extent(pieces[i])
		area += (real(size) + gap) * (imag(size) + gap)
		rowWidth = max(rowWidth, real(size)+gap)
	}
	rowWidth = max(rowWidth, 1.3*math.Sqrt(area))
	places := make([]complex128, g.NumNodes())
	var x, y, rowHeight float64
	for i, piece := range pieces {
		corner, size := extent(piece)
		if x > 0 && x+real(size) > rowWidth {
			x, y, rowHeight = 0, y-rowHeight, 0
		}
		for j, v := range members[i] {
			places[v] = piece[j] - corner + complex(x, y-imag(size))
		}
		x = x + real(size) + gap
		rowHeight = max(rowHeight, imag(size)+gap)
	}
	return places
}

// extent returns the lower left corner and the size of the box around some points.
func extent(points []complex128) (corner, size complex128) {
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

// stepsAmong returns the distances among the ascending nodes of a component.
func stepsAmong(g *graph.Graph, nodes []int) *mat.SymDense {
	steps := mat.NewSymDense(len(nodes), nil)
	for i, source := range nodes {
		distances := stats.Distances(g, source)
		for j, v := range nodes[:i] {
			steps.SetSym(i, j, float64(distances[v]))
		}
	}
	return steps
}

// layOutConnected starts from classical scaling, which puts nodes with the same
// neighbours on one spot, and then by stress majorisation lowers Σ (|pᵢ−pⱼ| − dᵢⱼ)²/dᵢⱼ².
//
// Reference: Gansner, Koren and North, Graph Drawing 2004.
func layOutConnected(steps *mat.SymDense) []complex128 {
	n := steps.SymmetricDim()
	var start mat.Dense
	dimensions, _ := mds.TorgersonScaling(&start, nil, steps)
	places := make([]complex128, n)
	rng := random.Seed(0).Rand()
	for i := range places {
		places[i] = complex(rng.NormFloat64(), rng.NormFloat64()) / 100
		for axis, unit := range []complex128{1, 1i}[:min(2, dimensions)] {
			places[i] += unit * complex(start.At(i, axis), 0)
		}
	}
	for round := 0; round < 200 && n > 1; round++ {
		for i := range places {
			var sum complex128
			var weights float64
			for j, other := range places {
				apart := places[i] - other
				if squared := real(apart)*real(apart) + imag(apart)*imag(apart); squared > 0 {
					d := steps.At(i, j)
					sum += (other + apart*complex(d/math.Sqrt(squared), 0)) * complex(1/(d*d), 0)
					weights += 1 / (d * d)
				}
			}
			places[i] = sum * complex(1/weights, 0)
		}
	}
	return levelled(places)
}

// levelled turns points so that they are spread most from side to side, with the first on the left.
func levelled(points []complex128) []complex128 {
	var center, moment complex128
	for _, p := range points {
		center += p / complex(float64(len(points)), 0)
	}
	for _, p := range points {
		moment += (p - center) * (p - center)
	}
	turn := cmplx.Rect(1, -cmplx.Phase(moment)/2)
	if real((points[0]-center)*turn) > 0 {
		turn = -turn
	}
	for i, p := range points {
		points[i] = (p - center) * turn
	}
	return points
}
