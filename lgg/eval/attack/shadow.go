package attack

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// shadowModel is the node membership attack. The attacker runs the generator and a GCN on half
// of its own data, and teaches an MLP to tell that half from the other by the GCN's outputs. The
// MLP then judges the outputs of a GCN trained on the real synthetic graph. Both GCNs are applied to the
// whole original, so that members and others have the same kind of neighbourhood.
//
// Reference: Shokri et al., IEEE S&P 2017; Olatunji, Nejdl and Khosla, IEEE TPS 2021.
func shadowModel(ctx context.Context, s *game, _ readings) ([]float64, error) {
	classifier, err := s.overfitted(ctx)
	if err != nil {
		return nil, err
	}
	own := s.nodesOf(auxiliary)
	s.src.For("halves").Rand().Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
	synthetic, err := s.refit(ctx, induced(s.original, own[:len(own)/2]), s.src.For("shadow stand-in"))
	if err != nil {
		return nil, err
	}
	shadow, err := overfit(ctx, s.original, synthetic, s.src.For("shadow"))
	if err != nil {
		return nil, err
	}
	training, err := describeNodes(ctx, shadow, s.original, own)
	if err != nil {
		return nil, err
	}
	queries, err := describeNodes(ctx, classifier, s.original, s.nodes)
	if err != nil {
		return nil, err
	}
	return discriminate(ctx, training[:len(own)/2], training[len(own)/2:], queries, s.src.For("judge"))
}

// describeNodes gives each node's three highest posteriors, their entropy, and its loss if it has a label.
func describeNodes(ctx context.Context, classifier *gnn.Classifier, g *graph.Graph, nodes []int) (t examples, err error) {
	posteriors, err := classifier.Posteriors(ctx, g)
	if err != nil {
		return nil, err
	}
	for _, v := range nodes {
		sorted, entropy, loss := []float64{0, 0, 0}, 0.0, 0.0
		name, known := className(g, v)
		for class, posterior := range posteriors.Row(v) {
			p := max(1e-9, float64(posterior))
			if sorted, entropy = append(sorted, p), entropy-p*math.Log(p); known && classifier.Classes[class] == name {
				loss = -math.Log(p)
			}
		}
		slices.Sort(sorted)
		t = append(t, append(sorted[len(sorted)-3:], entropy, loss))
	}
	return t, nil
}
