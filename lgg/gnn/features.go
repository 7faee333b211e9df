package gnn

import (
	"slices"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// inFeatures has the scaled features of the view's nodes.
var inFeatures = recipe("features", func(s *session) neural.Array {
	x := s.g.Features()
	return neural.NewArray(s.Device, func(to []float32) {
		parallel.Each(len(s.nodes), 1024, func(b parallel.Block) {
			for row := b.Lo; row < b.Hi; row++ {
				s.scaler.apply(to[row*x.Cols:][:x.Cols], x.Row(s.nodes[row]))
			}
		})
	}, s.rows, x.Cols)
})

// featureMatrix is inFeatures as a sparse matrix.
var featureMatrix = matrix{name: "features", entries: func(s *session) (*neural.Sparse, int, int) {
	x := s.g.Features()
	m, scaled := neural.NewSparse(len(s.nodes), 0), make([]float32, x.Cols)
	for _, u := range s.nodes {
		s.scaler.apply(scaled, x.Row(u))
		for j, value := range scaled {
			m.Add(int32(j), value)
		}
		m.EndRow()
	}
	return m, s.rows, x.Cols
}}

// aggregated returns the recipe for m times another's array, which it computes once, in Go.
func aggregated(m matrix, x neural.Recipe) neural.Recipe {
	return recipe(m.name+" of "+x.Name, func(s *session) neural.Array {
		source := s.Array(x)
		width := source.Shape().Dimensions[1]
		entries, rows, _ := m.entries(s)
		return neural.NewArray(s.Device, func(to []float32) {
			tensors.MustConstFlatData(source, func(from []float32) { entries.AddProduct(to, from, width) })
		}, rows, width)
	})
}

// A form is how a program takes the features.
type form int

const (
	plainFeatures  form = iota
	reusedFeatures      // For many steps: their aggregates are computed once, and become inputs.
	sparseFeatures      // For many steps: their products with weights are sparse.
)

// formForManySteps returns the quicker way to train on the features. A sparse
// product wins below a density of about 1 in 20, if it is worth compiling.
func (s *session) formForManySteps(x graph.Matrix) form {
	shifted := slices.ContainsFunc(s.scaler.shift, func(shift float32) bool { return shift != 0 })
	if s.schema != nil || x.Cols < 512 || shifted {
		return reusedFeatures
	}
	nonzero := 0
	for _, value := range x.Data {
		if value != 0 {
			nonzero++
		}
	}
	if 20*nonzero > len(x.Data) {
		return reusedFeatures
	}
	return sparseFeatures
}

// features returns the features, and notes the shortcuts that their form allows.
func (n *Net) features() Tensor {
	x := n.input(inFeatures)
	switch n.session.form {
	case reusedFeatures:
		n.fixed[x] = inFeatures
	case sparseFeatures:
		n.entries[x] = tiles.values
	case plainFeatures:
	}
	return x
}
