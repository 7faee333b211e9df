package condense

import (
	"cmp"
	"context"
	"errors"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// SimGC condenses by aligning statistics. It trains a teacher, an MLP on Â²X, on the
// original, and freezes it. X′ starts as noise, and descends with g the sum of
//
//   - the teacher's cross-entropy on the condensed graph;
//   - Alignment × the squared differences between the two graphs in each class's mean
//     and deviation of [X, ÂX, Â²X];
//   - −Smoothness × the mean over edges, by weight, of exp(−(xᵢ − xⱼ)²/2).
//
// If the original has validation nodes, a GCN is trained on the condensed graph
// every 100 steps, and the graph whose GCN does best on those nodes is kept.
//
// A step takes time O(n′²(w² + F)) and memory O(n′²(w + F)), for F features and an MLP of width w.
//
// Reference: Xiao et al., Simple Graph Condensation, 2024, arXiv:2403.14951.
type SimGC struct {
	Options
	Steps        int      `json:"steps,omitempty" help:"steps of condensation"`
	TeacherSteps int      `json:"teacher_steps,omitempty" help:"steps of training the teacher"`
	Alignment    *float64 `json:"alignment,omitempty" help:"weight of the classes' means and deviations in the loss (default 10)"`
	Smoothness   *float64 `json:"smoothness,omitempty" help:"weight of the similarity of joined nodes in the loss (default 0.1)"`
}

// Name returns "simgc".
func (SimGC) Name() string { return "simgc" }

// ForNodes conditions the method on a size, unless it has one.
func (c SimGC) ForNodes(n int) gen.Generator {
	c.Nodes = cmp.Or(c.Nodes, n)
	return c
}

// Fit implements [gen.Generator].
func (c SimGC) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return fit(ctx, c.Name(), c, 0, g, src)
}

// Load implements [gen.Loader].
func (c SimGC) Load(_ context.Context, path string) (gen.Model, error) { return load(c.Name(), path) }

func (c SimGC) filled(pairs float64) (method, error) {
	of := func(hidden int, featureRate, networkRate float64, steps, teacherSteps int) SimGC {
		options := Options{Hidden: hidden, FeatureRate: &featureRate, NetworkRate: &networkRate}
		return SimGC{options, steps, teacherSteps, new(10.0), new(0.1)}
	}
	preset, err := gen.ByPreset(c.Preset,
		of(8, 0.2, 0.05, 20, 20),
		of(64, 0.15, 0.01, shortened(1000, pairs), 100),
		of(256, 0.05, 0.01, 1500, 1000))
	if err != nil {
		return nil, err
	}
	c = settings.WithDefaults(c, preset, SimGC{Options: shared})
	return c, errors.Join(c.check(),
		settings.CheckRange("steps", c.Steps, 1, maxSteps),
		settings.CheckRange("teacher_steps", c.TeacherSteps, 1, maxSteps),
		settings.CheckRange("alignment", *c.Alignment, 0, 1e6),
		settings.CheckRange("smoothness", *c.Smoothness, 0, 1e6),
	)
}

func (SimGC) start(o *original, nodes []int32, _ int, src random.Source) graph.Matrix {
	noise := neural.Normal(1).Append(nil, len(nodes)*o.x.Cols, src)
	return graph.Matrix{Rows: len(nodes), Cols: o.x.Cols, Data: noise}
}

func (c SimGC) learn(s *session, o *original, src random.Source) ([]result.LossCurve, error) {
	const checkEvery = 100
	l := newLearner(s, c.Options, edgeTerms{s.Threshold, *c.Smoothness})
	a, teaching, err := newAligner(l, o, c, src.For("teacher"))
	if err != nil {
		return nil, err
	}
	best, bestScore := model{}, -1.0
	validates := c.Steps > checkEvery && o.Labeled(graph.Validation) != nil
	curve, err := s.Train("SimGC's loss", c.Steps, func(step int) float64 {
		l.beginRound(step, c.Steps, src)
		l.updateAdjacency()
		loss := l.step("align", a.loss)
		if validates && ((step+1)%checkEvery == 0 || step+1 == c.Steps) {
			l.fetch()
			if score := neural.Must(validate(s, o.Graph, src.For("validation"))); score >= bestScore {
				best, bestScore = *l.model, score
			}
		}
		return loss
	}, s.model, &s.mirrors, &best, &bestScore)
	l.fetch()
	if bestScore >= 0 {
		*l.model = best
	}
	return []result.LossCurve{teaching, curve}, err
}

// validate returns the accuracy, on g's validation nodes, of a GCN that is trained on the session's graph.
func validate(s *session, g *graph.Graph, src random.Source) (float64, error) {
	ctx := progress.With(s.ctx, nil)
	to := src.For("shuffle").Shuffled(s.Size())
	condensed, err := s.weighted(s.score(), s.Threshold, to)
	if err != nil {
		return 0, err
	}
	if condensed, err = s.withAttributes(condensed, to); err != nil {
		return 0, err
	}
	classifier, err := gnn.Train(ctx, gnn.GCN{}, condensed, gnn.Options{Epochs: 100}, src)
	if err != nil {
		return 0, err
	}
	return classifier.Accuracy(ctx, g, graph.Validation)
}
