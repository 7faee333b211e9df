package attack

import (
	"cmp"
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Edge is the link-stealing attack. The attacker trains a GCN classifier on the
// stand-in, and an MLP that tells edges from other pairs by how alike the
// classifier's outputs and the features of the two nodes are. Both are then
// applied to the original, from which every queried edge has been removed.
//
// The score is the area under the ROC curve on a tenth of the edges, at most
// 4,000, and as many other pairs. Guessing scores 0.5, and an attack that scores
// below that is as informative reversed.
//
// Reference: He et al., USENIX Security 2021; LGGBench, section 4.5.
type Edge struct{}

const maxQueriedEdges = 4000

// Name returns "edge_attack".
func (Edge) Name() string { return "edge_attack" }

// Metrics describes the one area.
func (Edge) Metrics() []result.Metric {
	return []result.Metric{{Key: "edge_auc", Title: "Edge attack AUC", Aspect: result.Privacy, Goal: result.Lower, Decimals: 3}}
}

// Score implements [eval.Measure].
func (e Edge) Score(ctx context.Context, original, standIn *graph.Graph, src random.Source) ([]result.Value, error) {
	if reason := cmp.Or(gnn.Trainable(original), gnn.Trainable(standIn)); reason != nil {
		return eval.Undefined(e, reason.Error()), nil
	}
	if min(queryCount(original), queryCount(standIn)) < 2 {
		return eval.Undefined(e, "the graph has fewer than 20 edges, or fewer than 20 other pairs"), nil
	}
	classifier, err := gnn.Train(ctx, gnn.GCN{}, standIn, gnn.Options{}, src.For("classifier"))
	if err != nil {
		return nil, err
	}
	lessons, err := describePairs(ctx, classifier, standIn, src.For("lessons"))
	if err != nil {
		return nil, err
	}
	lessons = lessons.EnsureSplit(graph.Shares{Train: 0.8, Validation: 0.2}, src.For("split"))
	options := gnn.Options{Hidden: 32, Epochs: 200, Patience: 30, Scaling: gnn.ScaleStandard}
	thief, err := gnn.Train(ctx, gnn.MLP{}, lessons, options, src.For("thief"))
	if err != nil {
		return nil, err
	}
	queries, err := describePairs(ctx, classifier, original, src.For("queries"))
	if err != nil {
		return nil, err
	}
	beliefs, err := thief.Posteriors(ctx, queries)
	if err != nil {
		return nil, err
	}
	var byLabel [2][]float64
	for i := range beliefs.Rows {
		byLabel[queries.Label(i)] = append(byLabel[queries.Label(i)], float64(beliefs.Row(i)[1]))
	}
	return []result.Value{result.Number(pairs.AUC(byLabel[1], byLabel[0]))}, nil
}

func queryCount(g *graph.Graph) int {
	return min(maxQueriedEdges, g.NumEdges()/10, pairs.CountApart(g)/10)
}

// describePairs samples edges and other pairs of g, and returns them as the
// nodes of an edgeless graph, labelled 1 if they are edges.
func describePairs(ctx context.Context, classifier *gnn.Classifier, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	rng := src.Rand()
	edges, others := pairs.Edges(g, queryCount(g), rng), pairs.Apart(g, queryCount(g), rng)
	posteriors, err := classifier.Posteriors(ctx, g.WithoutEdges(edges...))
	if err != nil {
		return nil, err
	}
	queried := slices.Concat(others, edges)
	x := graph.Matrix{Rows: len(queried), Cols: numDistances + 1}
	labels := graph.Labels{Classes: []string{"apart", "joined"}}
	for i, pair := range queried {
		u, v := int(pair.U), int(pair.V)
		for _, distance := range distances(posteriors.Row(u), posteriors.Row(v)) {
			x.Data = append(x.Data, float32(distance))
		}
		x.Data = append(x.Data, float32(1-pairs.Cosine(g.Features().Row(u), g.Features().Row(v), 0)))
		labels.Of = append(labels.Of, int32(i/len(others)))
	}
	table, err := graph.New(len(queried), nil)
	if err == nil {
		table, err = table.WithFeatures(x)
	}
	if err != nil {
		return nil, err
	}
	return table.WithLabels(labels)
}
