package utility

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Link is link prediction. The generator sees 85% of the original's edges. A
// graph autoencoder is trained on the synthetic graph, and chooses its epoch on edges
// held out there. Frozen, it embeds the original by those 85%, and must tell its
// test edges from as many pairs that are not edges: uniform ones and, which is
// harder, ones at distance 2.
//
// Two scores that learn nothing stand beside it, the same for every synthetic graph:
// the number of common neighbours, and the cosine of the features.
//
// Reference: LGGBench, section 3.3, which defines it and reports no result.
type Link struct {
	Training gnn.Options `json:"training"`
}

// Name returns "link".
func (Link) Name() string { return "link" }

// Metrics describes four scores against uniform pairs, and the same against near ones.
func (Link) Metrics() (metrics []result.Metric) {
	add := func(key, against string) {
		metrics = append(metrics,
			percentage(key+"auc", "Link AUC"+against, result.Higher),
			percentage(key+"ap", "Link AP"+against, result.Unranked),
			percentage(key+"common_neighbors_auc", "Common neighbours' AUC"+against, result.Unranked),
			percentage(key+"cosine_auc", "Feature cosine's AUC"+against, result.Unranked))
	}
	add("link_", "")
	add("link_near_", ", near pairs")
	return metrics
}

// SplitEdges picks each edge for validation with chance 5%, or for testing with
// chance 10%. An edge's group depends on its ends and src alone, so changing the
// test edges moves no other.
func SplitEdges(g *graph.Graph, src random.Source) (validation, test []graph.Edge) {
	key := src.For("edges").Rand().Uint64()
	stream := &rand.PCG{}
	rng := rand.New(stream)
	for e := range g.Edges() {
		stream.Seed(key, uint64(e.U)<<32|uint64(e.V))
		if draw := rng.Float64(); draw < 0.1 {
			test = append(test, e)
		} else if draw < 0.15 {
			validation = append(validation, e)
		}
	}
	return validation, test
}

// Withhold implements [eval.Withholder].
func (Link) Withhold(original *graph.Graph, src random.Source) *graph.Graph {
	validation, test := SplitEdges(original, src)
	return original.WithoutEdges(slices.Concat(validation, test)...)
}

// Train returns the linker that Score judges. Given the original twice, it learns
// from the 85% and validates on the 5%; a synthetic graph's edges are split in that ratio.
func (l Link) Train(ctx context.Context, original, synthetic *graph.Graph, src random.Source) (*gnn.Linker, error) {
	heldOut := pairs.Edges(synthetic, synthetic.NumEdges()/18, src.For("held out").Rand())
	if synthetic == original {
		validation, test := SplitEdges(original, src)
		synthetic = original.WithoutEdges(test...)
		heldOut = validation
	}
	return gnn.TrainLinker(ctx, gnn.GCN{}, synthetic, heldOut, l.Training, src.For("training"))
}

// Score implements [eval.Measure].
func (l Link) Score(ctx context.Context, original, synthetic *graph.Graph, src random.Source) ([]result.Value, error) {
	validation, test := SplitEdges(original, src)
	known := l.Withhold(original, src)
	if reason := checkTransfer(gnn.CheckLinkable, original, known, synthetic); reason != nil {
		return eval.Undefined(l, reason.Error()), nil
	}
	if validation == nil || test == nil {
		return eval.Undefined(l, "the graph has too few edges to hold some out"), nil
	}
	linker, err := l.Train(ctx, original, synthetic, src)
	if err != nil {
		return nil, err
	}
	var values []result.Value
	rng := src.For("others").Rand()
	uniform := pairs.NonEdges(original, len(test), rng)
	near := pairs.AtDistanceTwo(original, test, rng)
	for _, others := range [][]graph.Edge{uniform, near} {
		if others == nil {
			return append(values, eval.Undefined(l, "no pair at distance 2 was found")[len(values):]...), nil
		}
		queried := slices.Concat(test, others)
		learnt, err := linker.Scores(ctx, known, queried)
		if err != nil {
			return nil, err
		}
		common, cosines := heuristics(known, queried)
		n := len(test)
		values = append(values,
			result.Number(pairs.AUC(learnt[:n], learnt[n:])),
			result.Number(pairs.AveragePrecision(learnt[:n], learnt[n:])),
			result.Number(pairs.AUC(common[:n], common[n:])),
			result.Number(pairs.AUC(cosines[:n], cosines[n:])))
	}
	return values, nil
}

// heuristics returns each pair's number of common neighbours, and the cosine of its features.
func heuristics(g *graph.Graph, queried []graph.Edge) (common, cosines []float64) {
	common, cosines = make([]float64, len(queried)), make([]float64, len(queried))
	for i, pair := range queried {
		u, v := int(pair.U), int(pair.V)
		if g.Degree(u) > g.Degree(v) {
			u, v = v, u
		}
		for _, w := range g.Neighbors(u) {
			if g.HasEdge(v, int(w)) {
				common[i]++
			}
		}
		cosines[i] = pairs.Cosine(g.Features().Row(u), g.Features().Row(v), 0)
	}
	return common, cosines
}
