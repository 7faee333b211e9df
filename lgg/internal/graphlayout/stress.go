package graphlayout

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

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

// byStress starts from classical scaling, which puts nodes with the same
// neighbours on one spot, and then by stress majorisation lowers Σ (|pᵢ−pⱼ| − dᵢⱼ)²/dᵢⱼ².
// An edge is then about 1 long. Time O(n³).
//
// Reference: Gansner, Koren and North, Graph Drawing 2004.
func byStress(steps *mat.SymDense) []complex128 {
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
