package utility

import (
	"context"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// ConcealLabels returns g for a generator that needs a label everywhere, and whose output is to be
// scored on g's test nodes. Training and validation nodes keep their labels. Every other node gets
// the prediction of a linear classifier on [X, Â²X] that has seen only those. A model that
// learns from the predictions too can beat one that learns from g's own labels. On a typed graph the classifier is
// an R-GCN, and only the nodes of the labelled set get a label.
//
// A graph on which no classifier can be trained has no test score to protect,
// and is returned as it is.
func ConcealLabels(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	var model gnn.Model = labeler{}
	if g.Typed() {
		model = gnn.RGCN{}
	}
	if trainable := gnn.CheckTrainableBy(model, g) == nil; !trainable {
		return g, nil
	}
	known := slices.Concat(g.Labeled(graph.Train), g.Labeled(graph.Validation))
	roles := make([]graph.Role, g.NumNodes())
	for place, i := range src.For("stopping").Shuffled(len(known)) {
		roles[known[i]] = graph.Train
		if place%stoppingOneIn == stoppingOneIn-1 {
			roles[known[i]] = graph.Validation
		}
	}
	resplit, err := g.WithSplit(roles)
	if err != nil {
		return nil, err
	}
	classifier, err := gnn.Train(ctx, model, resplit, gnn.Options{}, src)
	if err != nil {
		return nil, err
	}
	labels, err := classifier.Predict(ctx, g)
	if err != nil {
		return nil, err
	}
	for _, v := range known {
		labels.Of[v] = int32(g.Label(v))
	}
	concealed, err := g.WithLabels(labels)
	if err != nil {
		return nil, err
	}
	return concealed.WithPublic(g.Public()), nil
}

// stoppingOneIn of the known labels choose the labeler's epoch, and the rest train it.
const stoppingOneIn = 8

// labeler is the linear model on a node's own and its propagated features. Its own are far noisier,
// and at full weight would fit a few labels before anything is learnt from the neighbours'.
type labeler struct{}

func (labeler) Name() string { return "labeler" }

func (labeler) Forward(net *gnn.Net, x gnn.Tensor) gnn.Tensor {
	return ops.Add(ops.MulScalar(net.Linear(x, net.Outputs), 0.3), gnn.SGC{}.Forward(net, x))
}
