// Package lgg makes synthetic stand-ins for graphs, and judges them on fidelity,
// utility, privacy and scalability.
//
// It is the front door: [Load] a graph, [Generate] a stand-in, [Train] a network,
// or [Bench] many generators at once. The packages below it hold the parts, and
// package figure turns graphs and results into tables and plots.
package lgg

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/advisor"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// An Option adjusts [Generate], [Train] or [Release]. Each ignores those that it has no use for.
type Option func(*config)

type config struct {
	nodes    int
	training gnn.Options

	seed      uint64
	seeded    bool // Whether a seed was given.
	mechanism dp.Mechanism
	unit      dp.Unit
	facts     advisor.Facts
	name      string
	ledger    *dp.Ledger
}

// DefaultSeed is the seed when none is given, so that a rerun gives the same result.
const DefaultSeed = 1

func configure(options []Option) config {
	c := config{seed: DefaultSeed}
	for _, option := range options {
		option(&c)
	}
	return c
}

func (c config) source() random.Source { return random.Seed(c.seed) }

// Seed sets the seed of every random choice. That includes the noise of a private
// method, whose result is then not private, and is not charged to a ledger.
func Seed(seed uint64) Option {
	return func(c *config) { c.seed, c.seeded = seed, true }
}

// Nodes sets the size of the stand-in that [Generate] makes. By default it is the original's.
func Nodes(n int) Option { return func(c *config) { c.nodes = n } }

// Training sets the size of the network that [Train] fits, and how it does so.
func Training(options gnn.Options) Option { return func(c *config) { c.training = options } }

// Generate fits a generator to g, labels and all, and draws a stand-in. To score
// a generator on g's test labels use [Bench], which hides those from it.
//
// Unless [Seed] is given, a [private.Mechanism] takes secure noise, and its stand-in is
// a release: drawn and charged once, as [Release] describes, and kept with the ledger.
func Generate(ctx context.Context, g *graph.Graph, generator gen.Generator, options ...Option) (*graph.Graph, error) {
	c := configure(options)
	if mechanism, ok := generator.(private.Mechanism); ok && !c.seeded {
		ledger, err := c.ledgerFor(ctx, g)
		if err != nil {
			return nil, err
		}
		standIn, _, err := private.Release(ctx, ledger, c.name, mechanism, g, c.nodes)
		return standIn, err
	}
	standIn, _, err := gen.Generate(ctx, generator, g, c.nodes, c.source())
	return standIn, err
}

// LoadClassifier reads what [gnn.Classifier.Save] wrote. If its model is not in the catalogue, pass that too.
func LoadClassifier(ctx context.Context, path string, own ...gnn.Model) (*gnn.Classifier, error) {
	return gnn.Load(ctx, path, slices.Concat(own, methods(Models()))...)
}

// A Trained is a classifier with its score on the graph that it was trained on.
type Trained struct {
	*gnn.Classifier
	TestAccuracy result.Value // From 0 to 1.
}

// Train fits a model to the labels of g's training nodes and scores it on the
// test nodes. A graph without a split gets a random one of 60, 20 and 20 per cent.
func Train(ctx context.Context, g *graph.Graph, model gnn.Model, options ...Option) (Trained, error) {
	c := configure(options)
	g = g.EnsureSplit(g.Shares(), c.source().For("split"))
	classifier, err := gnn.Train(ctx, model, g, c.training, c.source().For("train"))
	if err != nil {
		return Trained{}, err
	}
	if g.Labeled(graph.Test) == nil {
		return Trained{classifier, result.Undefined("the graph has no labelled test node")}, nil
	}
	accuracy, err := classifier.Accuracy(ctx, g, graph.Test)
	if err != nil {
		return Trained{}, err
	}
	return Trained{classifier, result.Number(accuracy)}, nil
}
