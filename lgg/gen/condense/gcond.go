package condense

import (
	"cmp"
	"context"
	"errors"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// GCond condenses by matching gradients. Each epoch draws a new classifier, a linear
// SGC of two hops, and trains it on the condensed graph. Along the way, for each class,
// the gradient of its loss there is turned towards that on real nodes:
//
//	Σ_c (n′_c / max n′) Σ_columns (1 − cosine)
//
// X′ starts as the rows of real training nodes, and stays close to them. So unless the
// graph is public, each row starts instead as the mean of min_group training nodes of its class.
//
// The loss sees only Â²X′. Two hops also lead back to a node's class through a graph that joins
// only unlike classes, on which other GNNs learn little. The authors avoid such graphs by a low rate
// for g, over a long run. The quick preset does so by starting from weak edges.
//
// A step takes time O(n′²(w² + F)) and memory O(n′²w), for F features and an MLP of width w.
//
// Reference: Jin et al., Graph Condensation for Graph Neural Networks, ICLR 2022.
type GCond struct {
	Options
	Epochs     int `json:"epochs,omitempty" help:"classifiers drawn"`
	Matches    int `json:"matches,omitempty" help:"steps of matching for each classifier"`
	InnerSteps int `json:"inner_steps,omitempty" help:"steps of the classifier between two of matching"`

	StartDegree float64 `json:"start_degree,omitempty" help:"total weight of a node's edges before learning, up to half a unit for each pair (default 1; in test and paper, that limit)"`
}

// Name returns "gcond".
func (GCond) Name() string { return "gcond" }

// ForNodes conditions the method on a size, unless it has one.
func (c GCond) ForNodes(n int) gen.Generator {
	c.Nodes = cmp.Or(c.Nodes, n)
	return c
}

// Fit implements [gen.Generator].
func (c GCond) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return fit(ctx, c.Name(), c, 0, g, src)
}

// Load implements [gen.Loader].
func (c GCond) Load(_ context.Context, path string) (gen.Model, error) { return load(c.Name(), path) }

func (c GCond) filled(pairs float64) (method, error) {
	// The authors' rate for X′, 0.0001 on rows that sum to 1, is 0.016 of the root mean square of Cora's features.
	preset, err := gen.ByPreset(c.Preset,
		GCond{Options{Hidden: 8, FeatureRate: new(0.05), NetworkRate: new(0.05)}, 5, 2, 2, 0},
		GCond{Options{Hidden: 64, FeatureRate: new(0.02), NetworkRate: new(0.001)}, shortened(200, pairs), 5, 15, 1},
		GCond{Options{Hidden: 128, FeatureRate: new(0.016), NetworkRate: new(0.0001)}, 600, 20, 15, 0})
	if err != nil {
		return nil, err
	}
	c = settings.WithDefaults(c, preset, GCond{Options: shared})
	return c, errors.Join(c.check(),
		settings.CheckRange("epochs", c.Epochs, 1, maxSteps),
		settings.CheckRange("matches", c.Matches, 1, maxSteps),
		settings.CheckRange("inner_steps", c.InnerSteps, 1, maxSteps),
		settings.CheckRange("start_degree", c.StartDegree, 0, graph.MaxNodes),
	)
}

// start copies real rows if k is 1, and otherwise takes means of k. One that may
// repeat another gets a little noise, or the two would never part.
func (GCond) start(o *original, nodes []int32, k int, src random.Source) graph.Matrix {
	x, used, rng := rowsOf(o.x, nodes), make([]bool, o.NumNodes()), src.Rand()
	for i, v := range nodes {
		if k > 1 {
			copy(x.Row(i), rows.Mean(o.x, drawSome(o.members[o.Label(int(v))], k, rng)))
		}
		for j := 0; j < x.Cols && (used[v] || k > 1); j++ {
			x.Row(i)[j] += float32(0.1 * rng.NormFloat64())
		}
		used[v] = true
	}
	return x
}

func (c GCond) learn(s *session, o *original, src random.Source) ([]result.LossCurve, error) {
	if c.StartDegree > 0 {
		s.weakenEdges(c.StartDegree)
	}
	m := newMatcher(newLearner(s, c.Options, edgeTerms{}), o)
	curve, err := s.Train("GCond's gradient distance", c.Epochs, func(epoch int) (loss float64) {
		m.beginRound(epoch, c.Epochs, src)
		m.drawClassifier(src.For("classifier").At(epoch))
		for match := range c.Matches {
			m.updateAdjacency()
			if match > 0 {
				m.trainClassifier(c.InnerSteps)
			}
			m.drawBatch(src.For("batch").At(epoch).At(match))
			loss += m.step("match gradients", m.distance)
		}
		return loss / float64(c.Matches)
	}, s.model, &s.mirrors, &o.members)
	m.fetch()
	return []result.LossCurve{curve}, err
}
