// Package graphvae is GraphVAE, a variational autoencoder of whole small graphs.
//
// A graph is encoded as one latent vector. From that a perceptron decodes, in one
// shot, the chance of a node in each of k slots and of an edge between each two.
// The slots have no order, so the graph is matched to its reconstruction, by
// max-pooling matching and Hungarian rounding, before the two are compared.
//
// It learns structure alone, so there are no heads for types of node and edge.
//
// [GraphVAE] learns from a set of small graphs, and [Patches] from one large graph.
//
// Reference: Simonovsky and Komodakis, "GraphVAE: Towards Generation of Small
// Graphs Using Variational Autoencoders", ICANN 2018.
package graphvae

import (
	"cmp"
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// maxNodes is the most nodes that a graph to learn from may have. The authors go up to 38.
const maxNodes = 100

// A Rule turns the decoder's chances into edges.
type Rule string

// The rules.
const (
	Likeliest Rule = "likeliest" // The authors' point estimate: the edges with a chance above one half.
	Random    Rule = "random"    // Each edge with its chance, which is the distribution that the loss fits.
)

// GraphVAE is the method, for a set of small graphs. It is a [patch.Learner].
type GraphVAE struct {
	Preset       gen.Preset `json:"preset,omitempty" help:"defaults of the other options: test, quick or paper (default quick)"`
	Latent       int        `json:"latent,omitempty" help:"length of a graph's latent vector (default 16)"`
	Hidden       int        `json:"hidden,omitempty" help:"width of the pooling and of the decoder's first layer; the others are in proportion (default 64)"`
	Iterations   int        `json:"iterations,omitempty" help:"rounds of max-pooling matching (default 20)"`
	Polish       *bool      `json:"polish,omitempty" help:"after matching, exchange slots while that lowers the loss, which the authors do not (default true; in paper, false)"`
	KL           float64    `json:"kl,omitempty" help:"weight of the divergence from the prior, against the summed cross-entropy of the pairs (default 0.5)"`
	Edges        Rule       `json:"edges,omitempty" help:"how chances become edges: random, or likeliest as the authors have it (default random)"`
	Updates      *int       `json:"updates,omitempty" help:"steps of the optimiser, each on 32 graphs; 0 leaves the network untrained (default 3,000)"`
	LearningRate float64    `json:"learning_rate,omitempty" help:"Adam's largest step size (default 0.005)"`
}

// Name returns "graphvae".
func (GraphVAE) Name() string { return "graphvae" }

// PatchSize returns 20; 12 in the preset test, and 38 in paper.
func (o GraphVAE) PatchSize() int {
	size, _ := gen.ByPreset(o.Preset, leastSlots, 20, 38) // Learn refuses an unknown preset.
	return size
}

// Check implements [patch.Learner].
func (o GraphVAE) Check() error {
	_, err := o.filled()
	return err
}

// Untrained implements [patch.Learner].
func (o GraphVAE) Untrained() patch.Learner {
	o.Updates = new(0)
	return o
}

// filled returns the options with the defaults written out, or what is wrong with them.
func (o GraphVAE) filled() (GraphVAE, error) {
	preset, err := gen.ByPreset(o.Preset,
		GraphVAE{Latent: 4, Hidden: 16, Iterations: 10, KL: 0.5, Edges: Random, Updates: new(200), LearningRate: 0.02},
		GraphVAE{Latent: 16, Hidden: 64, Iterations: 20, KL: 0.5, Edges: Random, Updates: new(3000), LearningRate: 0.005},
		GraphVAE{Latent: 40, Hidden: 128, Iterations: 75, KL: 1, Edges: Likeliest, Updates: new(89_000), LearningRate: 0.001})
	o.Latent, o.Hidden, o.Iterations = cmp.Or(o.Latent, preset.Latent), cmp.Or(o.Hidden, preset.Hidden), cmp.Or(o.Iterations, preset.Iterations)
	o.Polish, o.KL, o.Edges = cmp.Or(o.Polish, new(o.Preset != gen.Paper)), cmp.Or(o.KL, preset.KL), cmp.Or(o.Edges, preset.Edges)
	o.Updates, o.LearningRate = cmp.Or(o.Updates, preset.Updates), cmp.Or(o.LearningRate, preset.LearningRate)
	if err == nil && o.Edges != Likeliest && o.Edges != Random {
		err = prose.Unknown("rule for edges", string(o.Edges), []string{string(Likeliest), string(Random)})
	}
	return o, cmp.Or(err,
		neural.CheckRange("latent", o.Latent, 1, 1024),
		neural.CheckRange("hidden", o.Hidden, 4, 512),
		neural.CheckRange("iterations", o.Iterations, 1, 500),
		neural.CheckRange("kl", o.KL, 0, 1e6),
		neural.CheckRange("updates", *o.Updates, 0, math.MaxInt32),
		neural.CheckRange("learning_rate", o.LearningRate, 0, 1),
	)
}

// Patches is GraphVAE as a generator for one large graph: see package patch.
type Patches struct {
	GraphVAE
	patch.Options
}

// Name returns "graphvae+patches".
func (p Patches) Name() string { return p.GraphVAE.Name() + patch.Suffix }

// Fit returns a [*patch.Model].
func (p Patches) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return p.FitWith(ctx, p.GraphVAE, g, src)
}

// Load implements [gen.Loader].
func (p Patches) Load(_ context.Context, path string) (gen.Model, error) {
	return patch.LoadModel(path, p.GraphVAE)
}
