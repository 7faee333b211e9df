package graphmaker

import (
	"fmt"
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

type tensor = neural.Tensor

// The arrays that the networks read.
const (
	inTime      = "time"
	inFeatures  = "features shown"
	inLabels    = "labels"
	inMean      = "mean of neighbours"
	inNodes     = "nodes" // The rows whose features are to be predicted.
	inPrior     = "log of frequencies"
	inEmbedding = "embedding"
)

const timeWidth = 16

// A shape is all that a network's programs depend on, besides the sizes of its inputs.
type shape struct {
	features, classes, hidden, layers int
	outputs                           int
	sparse, passesMessages            bool
	dropout                           float64
}

// purpose names a program, so that networks of one shape share it.
func (s shape) purpose(verb string) string { return fmt.Sprint(verb, s) }

// A tower embeds each node from its features, its label, the time and, if it passes
// messages, those of the nodes around it.
type tower struct {
	shape
	weights            *neural.Weights
	time, input, label neural.Layer
	perFeature, bias   neural.Weight
	ofFeatures         []neural.Layer
	ofLabels           []neural.Layer
	output             neural.Layer
}

func newTower(name string, s shape) tower {
	w, labelWidth := &neural.Weights{Name: name}, s.hidden/2
	t := tower{shape: s, weights: w, time: mlp(w, 1, timeWidth, timeWidth), input: w.Dense(s.hidden, s.hidden)}
	start := neural.Uniform(1 / math.Sqrt(float64(s.features)))
	t.perFeature, t.bias = w.Matrix(s.features, s.hidden, start), w.Matrix(1, s.hidden, start)
	t.label = w.Embedding(s.classes, labelWidth, neural.Normal(1))
	for range s.layers {
		t.ofFeatures = append(t.ofFeatures, update(w, s.hidden+labelWidth+timeWidth, s.hidden))
		t.ofLabels = append(t.ofLabels, update(w, labelWidth, labelWidth))
	}
	t.output = mlp(w, (s.layers+1)*(s.hidden+labelWidth)+timeWidth, 2*s.hidden, s.outputs)
	return t
}

func mlp(w *neural.Weights, inputs, hidden, outputs int) neural.Layer {
	first, second := w.Dense(inputs, hidden), w.Dense(hidden, outputs)
	return func(n *neural.Net, h tensor) tensor { return second(n, neural.ReLU(first(n, h))) }
}

// update's norm has no weights, since only dense layers read it.
func update(w *neural.Weights, inputs, outputs int) neural.Layer {
	dense := w.Dense(inputs, outputs)
	return func(n *neural.Net, h tensor) tensor { return neural.Standardized(neural.ReLU(dense(n, h))) }
}

func (t tower) readFeatures(n *neural.Net, rows int) (h tensor) {
	if t.sparse {
		h = n.Times(inFeatures, rows, n.Weight(t.perFeature))
	} else {
		h = neural.MatMul(n.Input(inFeatures), n.Weight(t.perFeature))
	}
	return neural.ReLU(ops.Add(h, n.Weight(t.bias)))
}

// layersOf returns every layer's output, side by side.
func (t tower) layersOf(n *neural.Net, dropout float64) tensor {
	y := t.label(n, n.Input(inLabels))
	rows := y.Shape().Dim(0)
	x := neural.ReLU(t.input(n, t.readFeatures(n, rows)))
	time := ops.BroadcastToDims(neural.ReLU(t.time(n, n.Input(inTime))), rows, timeWidth)
	all := []tensor{time, x, y}
	for i := range t.layers {
		both := ops.Concatenate([]tensor{x, y}, 1)
		if t.passesMessages {
			both = n.Times(inMean, rows, both)
		}
		x = n.Dropout(t.ofFeatures[i](n, ops.Concatenate([]tensor{both, time}, 1)), dropout)
		y = n.Dropout(t.ofLabels[i](n, ops.SliceAxis(both, 1, ops.AxisRange(t.hidden))), dropout)
		all = append(all, x, y)
	}
	return ops.Concatenate(all, 1)
}

// A featureNetwork predicts the clean features.
type featureNetwork struct{ tower }

// logits turns rows of the tower's layers into a belief about their features: rows × categories × columns.
func (f featureNetwork) logits(n *neural.Net, layers tensor) tensor {
	others := ops.Reshape(f.output(n, layers), layers.Shape().Dim(0), -1, f.features)
	first := ops.Zeros(n.Graph(), shapes.Make(dtypes.Float32, layers.Shape().Dim(0), 1, f.features))
	return ops.Add(ops.Concatenate([]tensor{first, others}, 1), n.Input(inPrior))
}

// An edgeNetwork predicts the clean edges.
type edgeNetwork struct {
	tower
	pairHidden, pairBias, pairOutput, pairOffset neural.Weight // The MLP that scores a pair.
}

func (e edgeNetwork) embed(n *neural.Net, dropout float64) tensor {
	return e.output(n, e.layersOf(n, dropout))
}

// score returns what to add to the log odds of an edge between the nodes of two embeddings.
func (e edgeNetwork) score(n *neural.Net, u, v tensor) tensor {
	hidden := neural.ReLU(ops.Add(ops.MatMul(ops.Mul(u, v), n.Weight(e.pairHidden)), n.Weight(e.pairBias)))
	return ops.Reshape(ops.Add(ops.MatMul(hidden, n.Weight(e.pairOutput)), n.Weight(e.pairOffset)), -1)
}

// scoreAll is score for each row of u with each row of v. It folds u into the first
// layer's weights, which spares forming the pairs.
func (e edgeNetwork) scoreAll(n *neural.Net, u, v tensor) tensor {
	alongUnits := func(w neural.Weight) tensor { return ops.Reshape(n.Weight(w), 1, e.hidden, 1) }
	folded := ops.Mul(ops.InsertAxes(u, 1), ops.InsertAxes(ops.Transpose(n.Weight(e.pairHidden), 0, 1), 0))
	hidden := ops.Reshape(ops.Einsum("ad,vd->av", ops.Reshape(folded, -1, e.hidden), v), u.Shape().Dim(0), e.hidden, -1)
	hidden = neural.ReLU(ops.Add(hidden, alongUnits(e.pairBias)))
	return ops.Add(ops.ReduceSum(ops.Mul(hidden, alongUnits(e.pairOutput)), 1), n.Weight(e.pairOffset))
}

// networks declares the model's two networks.
func (m *state) networks() (featureNetwork, edgeNetwork) {
	o := m.Options
	s := shape{m.Columns.width(), roundUp(len(m.ClassSizes), 8), o.Hidden, o.Layers, o.Hidden, m.Columns.sparse(), true, *o.Dropout}
	edges := edgeNetwork{tower: newTower("edges", s)}
	declare := func(rows, columns int) neural.Weight {
		return edges.weights.Matrix(rows, columns, neural.Uniform(1/math.Sqrt(float64(o.Hidden))))
	}
	edges.pairHidden, edges.pairBias, edges.pairOutput, edges.pairOffset = declare(o.Hidden, o.Hidden), declare(1, o.Hidden), declare(o.Hidden, 1), declare(1, 1)
	s.outputs, s.passesMessages = s.features*(m.Columns.categories()-1), o.Variant == Sync
	return featureNetwork{newTower("features", s)}, edges
}

// checkMemory refuses to run the networks on a graph for which the machine is too small.
func (m *state) checkMemory(n int) error {
	o, width := m.Options, float64(m.Columns.width())
	hidden, outputs := float64(o.Hidden), width*float64(m.Columns.categories())
	floats := float64(n)*(3*width+hidden*(float64(12*(o.Layers+1))+m.Degree/2)) + 8*hidden*float64(o.Pairs) +
		8*outputs*(nodeBatch+2*hidden) + 100*hidden*hidden*float64(o.Layers)
	return sys.CheckMemory(fmt.Sprintf("GraphMaker of width %d on %s", o.Hidden, prose.Count(n, "node")), 4*floats)
}
