package condense

import (
	"math"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

const (
	teacherWidth = 256
	teacherBatch = 256
	teacherRate  = 0.01
	teacherL2    = 0.3 // Over the number of classes. A teacher that is sure of itself gives X′ no gradient.

	inTeacherBatch  = "teacher's batch" // A batch of training nodes' rows of Â²X.
	inTeacherLabels = "teacher's labels"
	inCenter        = "center"
	inSpread        = "spread"
)

// A teacher is SimGC's classifier of rows of Â²X. It sees them from their centre, in units
// of the classes' distance from that, so that one weight decay suits all graphs.
type teacher struct {
	weights       *neural.Weights
	first, second neural.Layer
}

func newTeacher(d design) teacher {
	w := &neural.Weights{Name: "teacher"}
	return teacher{w, w.Dense(d.features, teacherWidth), w.Dense(teacherWidth, d.classes)}
}

func (t teacher) logits(n *net, h tensor) tensor {
	return t.second(n, neural.ReLU(t.first(n, ops.Div(ops.Sub(h, n.Input(inCenter)), n.Input(inSpread)))))
}

// train leaves the teacher in the session, where nothing changes it again.
func (t teacher) train(
	s *session, o *original, propagated graph.Matrix, steps int, src random.Source,
) (result.LossCurve, error) {
	nodes, classes := slices.Concat(o.members...), len(o.members)
	rng := src.For("batches").Rand()
	center, squares := rows.Mean(propagated, nodes), 0.0
	for _, members := range o.members {
		for j, mean := range rows.Mean(propagated, members) {
			squares += math.Pow(float64(mean-center[j]), 2) * float64(len(members)) / float64(len(nodes))
		}
	}
	s.SetFloats(inCenter, center, 1, len(center))
	s.SetFloats(inSpread, []float32{float32(max(math.Sqrt(squares), 1e-3))})
	l2 := teacherL2 / float64(present(sizes(o.members)))
	adam := s.NewOptimizer(t.weights, t.weights.Draw(src.For("weights")), neural.Adam{Rate: teacherRate, L2: l2})
	return s.Train("SimGC's teacher", steps, func(int) float64 {
		batch, labels := drawSome(nodes, teacherBatch, rng), []int32{}
		for _, v := range batch {
			labels = append(labels, int32(o.Label(int(v))))
		}
		s.SetFloats(inTeacherBatch, rowsOf(propagated, batch).Data, teacherBatch, propagated.Cols)
		s.SetFloats(inTeacherLabels, oneHot(labels, classes), teacherBatch, classes)
		return adam.Step("train teacher", func(n *net) tensor {
			return crossEntropy(t.logits(n, n.Input(inTeacherBatch)), n.Input(inTeacherLabels))
		})
	}, rng, &nodes)
}
