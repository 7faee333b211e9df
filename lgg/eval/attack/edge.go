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

// Edge is the link-stealing attack, as LGGBench scores it. The attacker trains a GCN
// classifier on the synthetic graph, and an MLP that tells edges from other pairs by how alike the
// classifier's outputs and the features of the two nodes are. Both are then
// applied to the original, from which every queried edge has been removed.
//
// The score is the area under the ROC curve on a tenth of the edges, at most
// 4,000, and as many other pairs. Guessing scores 0.5, and an attack that scores
// below that is as informative reversed.
//
// Reference: He et al., USENIX Security 2021; LGGBench, section 4.5.
type Edge struct{}

const (
	maxQueriedEdges = 4000
	tooFewPairs     = inapplicable("the graph has fewer than 20 edges, or fewer than 20 other pairs")
)

// Name returns "edge_attack".
func (Edge) Name() string { return "edge_attack" }

// Metrics describes the one area.
func (Edge) Metrics() []result.Metric {
	return []result.Metric{{Key: "edge_auc", Title: "Edge attack AUC", Aspect: result.Privacy, Goal: result.Lower, Decimals: 3}}
}

// Score implements [eval.Measure].
func (e Edge) Score(ctx context.Context, original, synthetic *graph.Graph, src random.Source) ([]result.Value, error) {
	if reason := cmp.Or(gnn.CheckTrainable(original), gnn.CheckTrainable(synthetic), needFeatures(original, synthetic)); reason != nil {
		return eval.Undefined(e, reason.Error()), nil
	}
	if min(queryCount(original), queryCount(synthetic)) < 2 {
		return eval.Undefined(e, string(tooFewPairs)), nil
	}
	classifier, err := gnn.Train(ctx, gnn.GCN{}, synthetic, gnn.Options{}, src.For("classifier"))
	if err != nil {
		return nil, err
	}
	joined, apart := drawPairs(original, src.For("queries"))
	scores, err := stealLinks(ctx, classifier, synthetic, original.WithoutEdges(joined...), slices.Concat(joined, apart), src)
	if err != nil {
		return nil, err
	}
	return []result.Value{result.Number(pairs.AUC(scores[:len(joined)], scores[len(joined):]))}, nil
}

var stealingMetrics = []result.Metric{number("edge_auc", "Edge attack AUC")}

// linkStealing asks the attacker of [Edge] about fitted edges, held-out ones and other pairs.
func linkStealing(ctx context.Context, s *game, r readings) ([]float64, error) {
	if min(queryCount(s.original), queryCount(s.synthetic), len(s.edges)) < 2 {
		return nil, tooFewPairs
	}
	classifier, err := s.overfitted(ctx)
	if err != nil {
		return nil, err
	}
	apart := pairs.Apart(s.original, len(s.edges), s.src.For("apart").Rand())
	scores, err := stealLinks(ctx, classifier, s.synthetic, s.known, slices.Concat(s.edges, apart), s.src)
	if err != nil {
		return nil, err
	}
	r["edge_auc"] = auc(scores[:len(s.edges)], scores[len(s.edges):])
	return scores[:len(s.edges)], nil
}

// stealLinks learns what edges look like on the synthetic graph, and returns its belief that each queried pair of the known graph is one.
func stealLinks(ctx context.Context, classifier *gnn.Classifier, synthetic, known *graph.Graph, queried []graph.Edge, src random.Source) ([]float64, error) {
	joined, apart := drawPairs(synthetic, src.For("lessons"))
	training, err := describePairs(ctx, classifier, synthetic.WithoutEdges(joined...), slices.Concat(joined, apart))
	if err != nil {
		return nil, err
	}
	queries, err := describePairs(ctx, classifier, known, queried)
	if err != nil {
		return nil, err
	}
	return discriminate(ctx, training[:len(joined)], training[len(joined):], queries, src)
}

func queryCount(g *graph.Graph) int {
	return min(maxQueriedEdges, g.NumEdges()/10, pairs.CountApart(g)/10)
}

func drawPairs(g *graph.Graph, src random.Source) (joined, apart []graph.Edge) {
	rng := src.Rand()
	return pairs.Edges(g, queryCount(g), rng), pairs.Apart(g, queryCount(g), rng)
}

// describePairs gives the distances between the posteriors of each pair, and that of its features.
func describePairs(ctx context.Context, classifier *gnn.Classifier, g *graph.Graph, queried []graph.Edge) (t examples, err error) {
	posteriors, err := classifier.Posteriors(ctx, g)
	if err != nil {
		return nil, err
	}
	for _, pair := range queried {
		u, v := int(pair.U), int(pair.V)
		row := distances(posteriors.Row(u), posteriors.Row(v))
		t = append(t, append(row[:], 1-pairs.Cosine(g.Features().Row(u), g.Features().Row(v), 0)))
	}
	return t, nil
}
