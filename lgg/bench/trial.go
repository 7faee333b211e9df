package bench

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A trial is one graph under one seed. All methods share its split.
type trial struct {
	*Grid
	graph *graph.Graph
	seed  uint64

	split  *graph.Graph
	inputs map[view]*graph.Graph
}

// A view says what of the graph is hidden from a generator.
type view struct {
	withholder *Measure // Nil for all other measures.
	testLabels labelPolicy
}

// A labelPolicy says what a generator sees of the labels that are neither for training nor for validation.
type labelPolicy int

const (
	trueLabels labelPolicy = iota
	predictedLabels
	noLabels
)

// original returns the graph with a split.
func (t *trial) original() *graph.Graph {
	if t.split == nil {
		t.split = t.graph.EnsureSplit(t.graph.Shares(), random.Seed(t.seed).For("split"))
		t.inputs = map[view]*graph.Graph{}
	}
	return t.split
}

// sameLabels reports whether the original's models and all generators are held to the same labels.
func (t *trial) sameLabels() bool {
	return t.Conceal != nil && !t.Predicted && t.graph.Labels().Classes != nil
}

// baseline returns the graph that stands for the original where it is compared with synthetic graphs.
// It is what a generator that hands back its input would make.
func (t *trial) baseline(ctx context.Context) (*graph.Graph, error) {
	if !t.sameLabels() {
		return t.original(), nil
	}
	return t.input(ctx, view{testLabels: noLabels})
}

// inputFor returns what a generator may see when it makes a synthetic graph for a withholder, or else for all other
// measures.
func (t *trial) inputFor(ctx context.Context, generator gen.Generator, withholder *Measure) (*graph.Graph, error) {
	g, err := t.input(ctx, view{withholder, t.policyFor(generator, withholder)})
	if c, external := generator.(Command); err == nil && external && c.takesTables(g) {
		return withLabelColumn(g, t.graph)
	}
	return g, err
}

func (t *trial) policyFor(generator gen.Generator, withholder *Measure) labelPolicy {
	_, protector := generator.(gen.Protector)
	command, external := generator.(Command)
	switch {
	case is[eval.Attack](withholder) || t.graph.Labels().Classes == nil || t.Conceal == nil && !external:
		return trueLabels
	case t.Conceal != nil && (command.Predicted || t.Predicted && !protector && !external):
		return predictedLabels
	}
	return noLabels
}

func (t *trial) input(ctx context.Context, v view) (*graph.Graph, error) {
	original := t.original()
	if t.inputs[v] == nil {
		g, err := t.hide(ctx, original, v)
		if err != nil {
			return nil, fmt.Errorf("hiding the test labels of %s: %w", t.graph.Name(), err)
		}
		t.inputs[v] = g.WithPublic(original.Public()) // Hiding adds no secret.
	}
	return t.inputs[v], nil
}

// hide withholds before it conceals, since predicted labels depend on the edges.
func (t *trial) hide(ctx context.Context, g *graph.Graph, v view) (*graph.Graph, error) {
	if v.withholder != nil {
		w, _ := v.withholder.Measure.(eval.Withholder)
		g = w.Withhold(g, t.sourceFor(v.withholder))
	}
	if v.testLabels == trueLabels {
		return g, nil
	}
	if t.sameLabels() {
		g = withMostForTraining(g, random.Seed(t.seed).For("known labels"))
	}
	if v.testLabels == predictedLabels {
		return t.Conceal(ctx, g, random.Seed(t.seed).For("conceal"))
	}
	return withKnownLabels(g), nil
}

// likeBaseline returns a synthetic graph with its labels put to the uses that the baseline's are.
// One that was made from predicted labels keeps only those of its own training and validation nodes.
func (t *trial) likeBaseline(synthetic, baseline *graph.Graph, generator gen.Generator) *graph.Graph {
	if !t.sameLabels() {
		return synthetic
	}
	if t.policyFor(generator, nil) == predictedLabels {
		return withKnownLabels(synthetic)
	}
	return withNoneForTesting(synthetic, baseline.Shares(), random.Seed(t.seed).For("synthetic labels"))
}

func (t *trial) sourceFor(measure *Measure) random.Source {
	return random.Seed(t.seed).For(measure.Name())
}

func (t *trial) release() { t.split, t.inputs = nil, nil }
