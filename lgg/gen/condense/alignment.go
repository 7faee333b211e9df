package condense

import (
	"math"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

const (
	inMeans      = "means" // Of each class's rows of [X, ÂX, Â²X].
	inDeviations = "deviations"
	inVaries     = "varies" // 1 for a class with two nodes or more in both graphs.
	inAlignment  = "alignment"
)

// An aligner holds what SimGC takes from the original: a teacher, and the classes' statistics.
type aligner struct {
	*learner
	teacher teacher
}

func newAligner(l *learner, o *original, c SimGC, src random.Source) (*aligner, result.LossCurve, error) {
	a := &aligner{l, newTeacher(l.design())}
	once := neural.Must(o.propagate(l.ctx, o.x))
	twice := neural.Must(o.propagate(l.ctx, once))
	a.setStatistics(o.members, o.x, once, twice)
	a.SetFloats(inAlignment, []float32{float32(*c.Alignment)})
	curve, err := a.teacher.train(l.session, o, twice, c.TeacherSteps, src)
	return a, curve, err
}

func (a *aligner) setStatistics(members [][]int32, propagated ...graph.Matrix) {
	width := len(propagated) * a.Columns
	means, deviations := graph.NewMatrix(len(members), width), graph.NewMatrix(len(members), width)
	varies := make([]float32, len(members))
	for class, nodes := range members {
		for hop, h := range propagated {
			h.Moments(nodes, means.Row(class)[hop*h.Cols:][:h.Cols], deviations.Row(class)[hop*h.Cols:][:h.Cols])
		}
		if count := float64(len(nodes)); count > 1 && a.counts[class] > 1 {
			varies[class] = 1
			for j := range width {
				deviations.Row(class)[j] *= float32(math.Sqrt(count / (count - 1)))
			}
		}
	}
	a.SetFloats(inMeans, means.Data, len(members), width)
	a.SetFloats(inDeviations, deviations.Data, len(members), width)
	a.SetFloats(inVaries, varies, len(members), 1)
}

// loss is SimGC's [objective].
func (a *aligner) loss(n *net, h hops) tensor {
	logitLoss := crossEntropy(a.teacher.logits(n, h[2]), n.Input(inTruth))
	return ops.Add(logitLoss, ops.Mul(n.Input(inAlignment), misalignment(n, ops.Concatenate(h[:], 1))))
}

// misalignment returns the mean over classes, by their weights, of the mean squared
// errors of z's means and deviations. Deviations divide by one less than the count.
func misalignment(n *net, z tensor) tensor {
	truth := n.Input(inTruth)
	counts := ops.InsertAxes(ops.ReduceSum(truth, 0), -1)
	perClass := func(h, count tensor) tensor {
		return ops.Div(ops.Einsum("nc,nf->cf", truth, h), ops.StopGradient(ops.MaxScalar(count, 1)))
	}
	means := perClass(z, counts)
	variances := perClass(ops.Square(ops.Sub(z, ops.MatMul(truth, means))), ops.AddScalar(counts, -1))
	squaredError := func(got tensor, want string) tensor {
		return ops.ReduceAndKeep(ops.Square(ops.Sub(got, n.Input(want))), ops.ReduceMean, 1)
	}
	deviations := ops.Sqrt(ops.AddScalar(variances, 1e-8))
	errors := ops.Add(squaredError(means, inMeans), ops.Mul(n.Input(inVaries), squaredError(deviations, inDeviations)))
	weights := n.Input(inClassWeights)
	return ops.Div(ops.ReduceAllSum(ops.Mul(weights, errors)), ops.ReduceAllSum(weights))
}
