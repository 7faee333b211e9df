package gnn

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A targets names the arrays that say which rows have which classes.
type targets struct {
	rows, classes string
	counts        string // 1, or 0 for padding.
	places        string // Of each row in rows; for other rows, padding.
}

var trainTargets, validationTargets = targetsNamed("training"), targetsNamed("validation")

func targetsNamed(name string) targets {
	return targets{name + " rows", name + " classes", name + " counts", name + " places"}
}

// set gives the session the classes of the nodes in some of its rows.
func (t targets) set(s *session, rows []int) {
	size := s.padded(t.rows, max(64, len(rows)+1), 3)
	chosen, classes := make([]int32, len(rows)), make([]int32, len(rows))
	places := slices.Repeat([]int32{int32(size - 1)}, s.rows)
	for i, row := range rows {
		chosen[i] = int32(row)
		classes[i] = int32(s.g.Label(s.nodes[row]))
		places[row] = int32(i)
	}
	s.SetInts(t.rows, chosen, size, 1)
	s.SetInts(t.classes, classes, size)
	s.SetFloats(t.counts, slices.Repeat([]float32{1}, len(rows)), size, 1)
	s.SetInts(t.places, places, s.rows, 1)
}

// evaluate returns the mean cross-entropy and the accuracy of a pass on the targets.
func (t targets) evaluate(net *Net) (loss, accuracy Tensor) {
	logits, input := net.onFeatures(), net.program.Input
	z, classes, counts := ops.Gather(logits, input(t.rows)), input(t.classes), input(t.counts)
	truth, logProbabilities := ops.OneHot(classes, net.Outputs, dtypes.Float32), ops.LogSoftmax(z)
	loss = maskedMean(ops.Neg(ops.ReduceSum(ops.Mul(truth, logProbabilities), 1)), counts)
	right := ops.ConvertDType(ops.Equal(ops.ArgMax(z, 1, dtypes.Int32), classes), dtypes.Float32)
	loss = neural.WithGradient(loss, []Tensor{logits}, func(v Tensor) []Tensor {
		residuals := ops.Sub(ops.Exp(logProbabilities), truth)
		shares := ops.Mul(counts, ops.Div(v, ops.ReduceAllSum(counts)))
		return []Tensor{ops.Gather(ops.Mul(residuals, shares), input(t.places))}
	})
	return loss, maskedMean(right, counts)
}

// maskedMean averages a number for each row over those where mask is 1; it is 0 if there are none.
func maskedMean(values, mask Tensor) Tensor {
	mask = ops.StopGradient(ops.Reshape(mask, -1))
	return ops.Div(ops.ReduceAllSum(ops.Mul(values, mask)), ops.MaxScalar(ops.ReduceAllSum(mask), 1))
}
