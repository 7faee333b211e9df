package attack

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// shadowModel is node membership inference. The attacker runs the generator and a GCN on half
// of its own data, and trains an MLP to tell that half from the other by the GCN's outputs. The
// MLP then judges the outputs of a GCN trained on the target synthetic graph. Both GCNs are applied
// to the whole original, so that members and others have the same kind of neighbourhood.
//
// Reference: Shokri et al., IEEE S&P 2017; Olatunji, Nejdl and Khosla, IEEE TPS 2021.
func shadowModel(ctx context.Context, s *game) (outcome, error) {
	classifier, err := s.overfitted(ctx)
	if err != nil {
		return outcome{}, err
	}
	own := s.nodesOf(auxiliary)
	s.src.For("halves").Rand().Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
	synthetic, err := s.refit(ctx, induced(s.original, own[:len(own)/2]), s.src.For("shadow stand-in"))
	if err != nil {
		return outcome{}, err
	}
	shadow, err := overfit(ctx, s.original, synthetic, s.src.For("shadow"))
	if err != nil {
		return outcome{}, err
	}
	training, err := describeNodes(ctx, shadow, s.original, own)
	if err != nil {
		return outcome{}, err
	}
	queries, err := describeNodes(ctx, classifier, s.original, s.nodes)
	if err != nil {
		return outcome{}, err
	}
	scores, err := discriminate(ctx, training[:len(own)/2], training[len(own)/2:], queries, s.src.For("judge"))
	return outcome{scores: scores}, err
}

// describeNodes gives each node's three highest posteriors, their entropy, and its loss if it has a label.
func describeNodes(ctx context.Context, model *gnn.Classifier, g *graph.Graph, nodes []int) (t examples, err error) {
	posteriors, err := model.Posteriors(ctx, g)
	if err != nil {
		return nil, err
	}
	for _, v := range nodes {
		sorted := []float64{0, 0, 0}
		var entropy, loss float64
		name, known := className(g, v)
		for class, posterior := range posteriors.Row(v) {
			p := max(1e-9, float64(posterior))
			sorted = append(sorted, p)
			entropy -= p * math.Log(p)
			if known && model.Classes[class] == name {
				loss = -math.Log(p)
			}
		}
		slices.Sort(sorted)
		t = append(t, append(sorted[len(sorted)-3:], entropy, loss))
	}
	return t, nil
}
