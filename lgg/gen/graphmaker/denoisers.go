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

// The arrays that the denoisers read.
const (
	inTime      = "time"
	inFeatures  = "noisy features"
	inLabels    = "labels"
	inMean      = "mean of neighbours"
	inNodes     = "nodes" // The rows whose features are to be predicted.
	inPrior     = "log of frequencies"
	inEmbedding = "embedding"
)

const timeWidth = 16

// An architecture is all that a denoiser's programs depend on, besides the sizes of its inputs.
type architecture struct {
	features, classes, hidden, layers int
	outputs                           int
	sparse, passesMessages            bool
	dropout                           float64
}

// purpose names a program, so that denoisers of one architecture share it.
func (s architecture) purpose(verb string) string { return fmt.Sprint(verb, s) }

// An encoder embeds each node from its features, its label, the time and, if it passes
// messages, those of the nodes around it.
type encoder struct {
	architecture
	weights            *neural.Weights
	time, input, label neural.Layer
	perFeature, bias   neural.Weight
	ofFeatures         []neural.Layer
	ofLabels           []neural.Layer
	output             neural.Layer
}

func newEncoder(name string, s architecture) encoder {
	w, labelWidth := &neural.Weights{Name: name}, s.hidden/2
	e := encoder{architecture: s, weights: w, time: mlp(w, 1, timeWidth, timeWidth), input: w.Dense(s.hidden, s.hidden)}
	start := neural.Uniform(1 / math.Sqrt(float64(s.features)))
	e.perFeature, e.bias = w.Matrix(s.features, s.hidden, start), w.Matrix(1, s.hidden, start)
	e.label = w.Embedding(s.classes, labelWidth, neural.Normal(1))
	for range s.layers {
		e.ofFeatures = append(e.ofFeatures, update(w, s.hidden+labelWidth+timeWidth, s.hidden))
		e.ofLabels = append(e.ofLabels, update(w, labelWidth, labelWidth))
	}
	e.output = mlp(w, (s.layers+1)*(s.hidden+labelWidth)+timeWidth, 2*s.hidden, s.outputs)
	return e
}

func mlp(w *neural.Weights, inputs, hidden, outputs int) neural.Layer {
	first, second := w.Dense(inputs, hidden), w.Dense(hidden, outputs)
	return func(n *neural.Net, h tensor) tensor { return second(n, neural.ReLU(first(n, h))) }
}

// update declares a dense layer, ReLU and a layer norm. The norm has no weights, since only dense layers read it.
func update(w *neural.Weights, inputs, outputs int) neural.Layer {
	dense := w.Dense(inputs, outputs)
	return func(n *neural.Net, h tensor) tensor { return neural.Standardized(neural.ReLU(dense(n, h))) }
}

func (e encoder) readFeatures(n *neural.Net, rows int) (h tensor) {
	if e.sparse {
		h = n.Times(inFeatures, rows, n.Weight(e.perFeature))
	} else {
		h = neural.MatMul(n.Input(inFeatures), n.Weight(e.perFeature))
	}
	return neural.ReLU(ops.Add(h, n.Weight(e.bias)))
}

// layersOf returns every layer's output, side by side.
func (e encoder) layersOf(n *neural.Net, dropout float64) tensor {
	y := e.label(n, n.Input(inLabels))
	rows := y.Shape().Dim(0)
	x := neural.ReLU(e.input(n, e.readFeatures(n, rows)))
	time := ops.BroadcastToDims(neural.ReLU(e.time(n, n.Input(inTime))), rows, timeWidth)
	all := []tensor{time, x, y}
	for i := range e.layers {
		both := ops.Concatenate([]tensor{x, y}, 1)
		if e.passesMessages {
			both = n.Times(inMean, rows, both)
		}
		x = n.Dropout(e.ofFeatures[i](n, ops.Concatenate([]tensor{both, time}, 1)), dropout)
		y = n.Dropout(e.ofLabels[i](n, ops.SliceAxis(both, 1, ops.AxisRange(e.hidden))), dropout)
		all = append(all, x, y)
	}
	return ops.Concatenate(all, 1)
}

// A featureDenoiser predicts the clean features.
type featureDenoiser struct{ encoder }

// logits turns rows of the encoder's layers into a belief about their features: rows × categories × columns.
func (f featureDenoiser) logits(n *neural.Net, layers tensor) tensor {
	others := ops.Reshape(f.output(n, layers), layers.Shape().Dim(0), -1, f.features)
	first := ops.Zeros(n.Graph(), shapes.Make(dtypes.Float32, layers.Shape().Dim(0), 1, f.features))
	return ops.Add(ops.Concatenate([]tensor{first, others}, 1), n.Input(inPrior))
}

// An edgeDenoiser predicts the clean edges.
type edgeDenoiser struct {
	encoder
	pairHidden, pairBias, pairOutput, pairOffset neural.Weight // The MLP that scores a pair.
}

func (e edgeDenoiser) embed(n *neural.Net, dropout float64) tensor {
	return e.output(n, e.layersOf(n, dropout))
}

// score returns what to add to the log odds of an edge between the nodes of two embeddings.
func (e edgeDenoiser) score(n *neural.Net, u, v tensor) tensor {
	hidden := neural.ReLU(ops.Add(ops.MatMul(ops.Mul(u, v), n.Weight(e.pairHidden)), n.Weight(e.pairBias)))
	return ops.Reshape(ops.Add(ops.MatMul(hidden, n.Weight(e.pairOutput)), n.Weight(e.pairOffset)), -1)
}

// scoreAll is score for each row of u with each row of v. It folds u into the first
// layer's weights, which spares forming the pairs.
func (e edgeDenoiser) scoreAll(n *neural.Net, u, v tensor) tensor {
	alongUnits := func(w neural.Weight) tensor { return ops.Reshape(n.Weight(w), 1, e.hidden, 1) }
	folded := ops.Mul(ops.InsertAxes(u, 1), ops.InsertAxes(ops.Transpose(n.Weight(e.pairHidden), 0, 1), 0))
	hidden := ops.Reshape(ops.Einsum("ad,vd->av", ops.Reshape(folded, -1, e.hidden), v), u.Shape().Dim(0), e.hidden, -1)
	hidden = neural.ReLU(ops.Add(hidden, alongUnits(e.pairBias)))
	return ops.Add(ops.ReduceSum(ops.Mul(hidden, alongUnits(e.pairOutput)), 1), n.Weight(e.pairOffset))
}

// denoisers declares the model's two denoisers.
func (m *state) denoisers() (featureDenoiser, edgeDenoiser) {
	o := m.Options
	s := architecture{
		features: m.Columns.width(), classes: neural.RoundUp(len(m.ClassSizes), 8), hidden: o.Hidden, layers: o.Layers,
		outputs: o.Hidden, sparse: m.Columns.sparse(), passesMessages: true, dropout: *o.Dropout,
	}
	edges := edgeDenoiser{encoder: newEncoder("edges", s)}
	declare := func(rows, columns int) neural.Weight {
		return edges.weights.Matrix(rows, columns, neural.Uniform(1/math.Sqrt(float64(o.Hidden))))
	}
	edges.pairHidden, edges.pairBias = declare(o.Hidden, o.Hidden), declare(1, o.Hidden)
	edges.pairOutput, edges.pairOffset = declare(o.Hidden, 1), declare(1, 1)
	s.outputs = s.features * (m.Columns.categories() - 1)
	s.passesMessages = o.Variant == Sync
	return featureDenoiser{newEncoder("features", s)}, edges
}

// checkMemory refuses to run the denoisers on a graph for which the machine is too small.
func (m *state) checkMemory(n int) error {
	o, width := m.Options, float64(m.Columns.width())
	hidden, outputs := float64(o.Hidden), width*float64(m.Columns.categories())
	floats := float64(n)*(3*width+hidden*(float64(12*(o.Layers+1))+m.Degree/2)) + 8*hidden*float64(o.Pairs) +
		8*outputs*(nodeBatch+2*hidden) + 100*hidden*hidden*float64(o.Layers)
	return sys.CheckMemory(fmt.Sprintf("GraphMaker of width %d on %s", o.Hidden, prose.Count(n, "node")), 4*floats)
}
