package gnn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Classifier is a model trained to predict the classes of nodes.
type Classifier struct {
	network
	Classes []string
}

// Trainable returns nil if a classifier can be trained on g, and otherwise why not.
func Trainable(g *graph.Graph) error {
	switch {
	case g.Labels().Classes == nil:
		return errors.New("the graph has no labels")
	case g.Features().Cols == 0:
		return errNoFeatures
	case g.Split() == nil:
		return errors.New("the graph has no split into training, validation and test nodes")
	case g.Labeled(graph.Train) == nil:
		return errors.New("the graph has no labelled training node")
	}
	return nil
}

var errNoFeatures = errors.New("the graph has no features")

// Train fits a model to the labels of g's training nodes, by cross-entropy and
// Adam, and keeps the epoch with the best accuracy on its validation nodes (on
// the training nodes, if it has none). It reads no other label.
func Train(ctx context.Context, model Model, g *graph.Graph, options Options, src random.Source) (*Classifier, error) {
	if err := Trainable(g); err != nil {
		return nil, err
	}
	classes := g.Labels().Classes
	n, err := fit(ctx, model, len(classes), classification{g}, g, options, src)
	if err != nil {
		return nil, err
	}
	return &Classifier{n, classes}, nil
}

// Posteriors returns for each node of g the probability of each of the classifier's classes.
func (c *Classifier) Posteriors(ctx context.Context, g *graph.Graph) (graph.Matrix, error) {
	return c.apply(ctx, "classify", g, nil, func(net *Net) Tensor { return ops.Softmax(logits(net)) })
}

// Predict returns the likeliest class for each node of g.
func (c *Classifier) Predict(ctx context.Context, g *graph.Graph) (graph.Labels, error) {
	posteriors, err := c.Posteriors(ctx, g)
	if err != nil {
		return graph.Labels{}, err
	}
	labels := graph.Labels{Of: make([]int32, g.NumNodes()), Classes: c.Classes}
	for v := range labels.Of {
		row := posteriors.Row(v)
		if labels.Of[v] = int32(slices.Index(row, slices.Max(row))); labels.Of[v] < 0 {
			return graph.Labels{}, fmt.Errorf("%s: the output for node %s is not a number; its features are too large", c.model.Name(), g.ID(v))
		}
	}
	return labels, nil
}

// Accuracy returns the share of g's labelled nodes of a role that the classifier
// gets right. Classes are matched by name, so g need not be the training graph.
func (c *Classifier) Accuracy(ctx context.Context, g *graph.Graph, role graph.Role) (float64, error) {
	nodes := g.Labeled(role)
	if nodes == nil {
		return 0, errors.New("the graph has no labelled node to score")
	}
	predicted, err := c.Predict(ctx, g)
	if err != nil {
		return 0, err
	}
	right := 0
	for _, v := range nodes {
		if c.Classes[predicted.Of[v]] == g.Labels().Classes[g.Label(v)] {
			right++
		}
	}
	return float64(right) / float64(len(nodes)), nil
}

type classification struct{ g *graph.Graph }

func (classification) name() string { return "classifier" }

func (c classification) putTargets(f *feed) {
	train, validation := c.g.Labeled(graph.Train), c.g.Labeled(graph.Validation)
	if validation == nil {
		validation = train
	}
	labels := make([]int32, f.rows)
	for _, v := range slices.Concat(train, validation) {
		labels[v] = int32(c.g.Label(v))
	}
	put(f, inLabels, labels, f.rows)
	f.putMask(inTrain, train)
	f.putMask(inValidation, validation)
}

func (classification) trainLoss(net *Net) Tensor {
	return maskedMean(crossEntropy(net, logits(net)), net.input(inTrain))
}

func (classification) validate(net *Net) (loss, score Tensor) {
	z, mask := logits(net), net.input(inValidation)
	right := ops.Equal(ops.ArgMax(z, 1, dtypes.Int32), net.input(inLabels))
	return maskedMean(crossEntropy(net, z), mask), maskedMean(ops.ConvertDType(right, dtypes.Float32), mask)
}

func logits(net *Net) Tensor { return net.forward(net.input(inFeatures)) }

func crossEntropy(net *Net, logits Tensor) Tensor {
	truth := ops.OneHot(net.input(inLabels), net.Outputs, dtypes.Float32)
	return ops.Neg(ops.ReduceSum(ops.Mul(truth, ops.LogSoftmax(logits)), 1))
}

// maskedMean averages a number for each node over those where mask is 1; it is 0 if there are none.
func maskedMean(values, mask Tensor) Tensor {
	mask = ops.StopGradient(ops.Reshape(mask, -1))
	return ops.Div(ops.ReduceAllSum(ops.Mul(values, mask)), ops.MaxScalar(ops.ReduceAllSum(mask), 1))
}
