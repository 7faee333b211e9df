// Package graphrnn is GraphRNN, which writes a graph one node and one link at a time.
//
// In a breadth-first order a node links only to a window of nodes just before it,
// so it is a short row of bits. A recurrent network over the nodes reads the rows so
// far, and starts a second one that emits the next row bit by bit. A row of zeros
// ends the graph, which is therefore connected.
//
// [GraphRNN] learns from a set of small graphs, and [Patches] from one large graph.
//
// Reference: You, Ying, Ren, Hamilton and Leskovec, "GraphRNN: Generating Realistic
// Graphs with Deep Auto-regressive Models", ICML 2018.
package graphrnn

import (
	"cmp"
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

// GraphRNN is the method, for a set of small graphs. It is a [patch.Learner].
type GraphRNN struct {
	Preset       gen.Preset `json:"preset,omitempty" help:"defaults of the other options: test, quick or paper (default quick)"`
	Hidden       int        `json:"hidden,omitempty" help:"width of the network over nodes (default 64; in paper, 128)"`
	EdgeHidden   int        `json:"edge_hidden,omitempty" help:"width of the network over a node's links (default 16)"`
	Layers       int        `json:"layers,omitempty" help:"recurrent layers of each (default 2; in paper, 4)"`
	Window       int        `json:"window,omitempty" help:"earlier nodes that a node can link to (default: the most that 2,000 random orders need)"`
	Batch        int        `json:"batch,omitempty" help:"graphs in an update (default 16; in paper, 32)"`
	Updates      *int       `json:"updates,omitempty" help:"steps of the optimiser; 0 leaves the network untrained (default 1,500; in paper, 96,000)"`
	LearningRate float64    `json:"learning_rate,omitempty" help:"Adam's largest step size (default 0.01; in paper, 0.003)"`
}

// maxNodes is the size of the largest graph that it learns from.
const maxNodes = 4096

// Name returns "graphrnn".
func (GraphRNN) Name() string { return "graphrnn" }

// PatchSize returns 8, 32 or 200, by the preset.
func (o GraphRNN) PatchSize() int {
	size, _ := gen.ByPreset(o.Preset, 8, 32, 200) // Check reports an unknown preset.
	return size
}

// Check implements [patch.Learner].
func (o GraphRNN) Check() error {
	_, err := o.filled()
	return err
}

// Untrained implements [patch.Learner].
func (o GraphRNN) Untrained() patch.Learner {
	o.Updates = new(0)
	return o
}

// filled returns the options with the defaults written out, or what is wrong with them. Window may stay 0.
func (o GraphRNN) filled() (GraphRNN, error) {
	preset, err := gen.ByPreset(o.Preset,
		GraphRNN{Hidden: 16, EdgeHidden: 16, Layers: 1, Batch: 16, Updates: new(150), LearningRate: 0.02},
		GraphRNN{Hidden: 64, EdgeHidden: 16, Layers: 2, Batch: 16, Updates: new(1500), LearningRate: 0.01},
		GraphRNN{Hidden: 128, EdgeHidden: 16, Layers: 4, Batch: 32, Updates: new(96_000), LearningRate: 0.003})
	o.Hidden, o.EdgeHidden, o.Layers = cmp.Or(o.Hidden, preset.Hidden), cmp.Or(o.EdgeHidden, preset.EdgeHidden), cmp.Or(o.Layers, preset.Layers)
	o.Batch, o.Updates, o.LearningRate = cmp.Or(o.Batch, preset.Batch), cmp.Or(o.Updates, preset.Updates), cmp.Or(o.LearningRate, preset.LearningRate)
	return o, cmp.Or(err,
		neural.CheckRange("hidden", o.Hidden, 2, 2048),
		neural.CheckRange("edge_hidden", o.EdgeHidden, 2, 2048),
		neural.CheckRange("layers", o.Layers, 1, 16),
		neural.CheckRange("window", o.Window, 0, maxNodes),
		neural.CheckRange("batch", o.Batch, 1, 4096),
		neural.CheckRange("updates", *o.Updates, 0, math.MaxInt32),
		neural.CheckRange("learning_rate", o.LearningRate, 0, 1),
	)
}

// rate returns the learning rate of an update. The authors lower theirs at epochs 400 and 1,000 of 3,000.
func (o GraphRNN) rate(update int) float64 {
	if o.Preset == gen.Paper {
		return o.LearningRate * neural.Stepped(update, *o.Updates, 400.0/3000, 1000.0/3000)
	}
	return o.LearningRate * neural.Annealed(update, *o.Updates)
}

// Patches is GraphRNN as a generator for one large graph: see package patch.
type Patches struct {
	GraphRNN
	patch.Options
}

// Name returns "graphrnn+patches".
func (p Patches) Name() string { return p.GraphRNN.Name() + patch.Suffix }

// Fit returns a [*patch.Model].
func (p Patches) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return p.FitWith(ctx, p.GraphRNN, g, src)
}

// Load implements [gen.Loader].
func (p Patches) Load(_ context.Context, path string) (gen.Model, error) {
	return patch.LoadModel(path, p.GraphRNN)
}
