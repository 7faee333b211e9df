package gnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Linker is a model trained to tell edges from other pairs. It embeds each
// node, and scores a pair by the inner product. With a [GCN] it is the graph
// autoencoder, GAE.
//
// Reference: Kipf and Welling, Variational Graph Auto-Encoders, 2016.
type Linker struct {
	Training Training

	*module
}

// maxStepEdges bounds the memory of a step, which holds two embeddings for each pair.
const maxStepEdges = 1 << 17

// CheckLinkable returns nil if a linker can be trained on g, and otherwise why not.
func CheckLinkable(g *graph.Graph) error {
	switch {
	case len(g.NodeSets()) > 1:
		return errors.New("the graph has several node sets, and a graph autoencoder takes one")
	case g.Features().Cols == 0:
		return errNoFeatures
	case g.NumEdges() < 20:
		return errors.New("the graph has fewer than 20 edges")
	case g.NumEdges() > pairs.CountNonEdges(g):
		return errors.New("the graph joins more than half of its pairs")
	}
	return nil
}

// TrainLinker fits a model to g's edges, less some that are held out. Each step
// sets those edges, or a sample of 131,072, against as many fresh other pairs, by
// cross-entropy. It keeps the epoch with the best AUC on the held-out edges.
// No step draws a pair that serves for validation. The pairs that are reserved for a test,
// unless that is nil, are drawn neither for a step nor for validation.
//
// Embeddings are half as wide as the hidden layers, and by default there is no dropout or weight decay.
func TrainLinker(
	ctx context.Context, model Model, g *graph.Graph, heldOut []graph.Edge, reserved func(graph.Edge) bool,
	options Options, src random.Source,
) (*Linker, error) {
	if err := errors.Join(CheckLinkable(g), checkPairs(g, heldOut)); err != nil {
		return nil, err
	}
	seen := g.WithoutEdges(heldOut...)
	if len(heldOut) == 0 || seen.NumEdges() == 0 || g.NumEdges()-seen.NumEdges() != len(heldOut) {
		return nil, errors.New("the held-out pairs must be distinct edges: at least one, and not all")
	}
	options.Dropout = cmp.Or(options.Dropout, new(0.0))
	options.WeightDecay = cmp.Or(options.WeightDecay, new(0.0))
	apart, err := newNegatives(g, len(heldOut), reserved, src)
	if err != nil {
		return nil, err
	}
	start := func(t trainer, whole view) (epochFunc, error) {
		if err := t.showForAllSteps(whole); err != nil {
			return nil, err
		}
		return t.linkPrediction(heldOut, apart, src.For("pairs").Rand()), nil
	}
	width := (cmp.Or(options.Hidden, defaultHidden) + 1) / 2
	key := kept.Key{"linker", g, heldOut, reserved}
	f, err := task{key, seen, g.Features().Cols, width, start, false}.fit(ctx, model, options, src)
	if err != nil {
		return nil, err
	}
	return &Linker{f.record, f.module}, nil
}

// negatives are the non-edges that a linker is validated on, and a source of others for it to learn from.
type negatives struct {
	validation []graph.Edge
	draw       func(*rand.Rand) graph.Edge
}

func newNegatives(g *graph.Graph, count int, reserved func(graph.Edge) bool, src random.Source) (negatives, error) {
	validation := pairs.NonEdges(g, count+1, reserved, src.For("validation").Rand())
	if len(validation) < 2 {
		return negatives{}, errors.New("nearly all pairs that are not edges are reserved")
	}
	validation = validation[:len(validation)-1] // So there is one to draw.
	taken := pairs.Set(validation)
	draw := func(rng *rand.Rand) graph.Edge {
		for {
			if pair := pairs.NonEdge(g, rng); !taken[pair] && (reserved == nil || !reserved(pair)) {
				return pair
			}
		}
	}
	return negatives{validation, draw}, nil
}

// linkPrediction returns the epoch of one step with negative sampling, validated on the held-out edges.
func (t trainer) linkPrediction(heldOut []graph.Edge, apart negatives, rng *rand.Rand) epochFunc {
	*t.state = []any{rng}
	validationPairs.set(t.session, heldOut, apart.validation)
	train, validate := trainPairs.evaluate, validationPairs.evaluate
	return func(context.Context) (result.Epoch, []float32, error) {
		edges := pairs.Edges(t.g, maxStepEdges, rng)
		nonEdges := make([]graph.Edge, len(edges))
		for i := range nonEdges {
			nonEdges[i] = apart.draw(rng)
		}
		trainPairs.set(t.session, edges, nonEdges)
		e, scores, weights := t.fullBatchStep("train linker", train, validate)
		if !math.IsNaN(e.ValidationLoss) {
			wide := widen(scores)
			e.ValidationScore = pairs.AUC(wide[:len(heldOut)], wide[len(heldOut):][:len(apart.validation)])
		}
		return e, weights, nil
	}
}

// Scores returns the log-odds that each pair is an edge, given g's edges and
// features. To score an edge honestly, leave it out of g.
func (l *Linker) Scores(ctx context.Context, g *graph.Graph, queried []graph.Edge) ([]float64, error) {
	if err := checkPairs(g, queried); err != nil {
		return nil, err
	}
	return apply(ctx, kept.Key{"scores", queried}, l.module, g, func(s *session, whole view) ([]float64, error) {
		if err := s.show(whole); err != nil {
			return nil, err
		}
		z := s.output("embed", (*Net).onFeatures)
		scores := make([]float64, len(queried))
		for i, pair := range queried {
			for j, x := range z.Row(int(pair.U)) {
				scores[i] += float64(x) * float64(z.Row(int(pair.V))[j])
			}
		}
		if slices.ContainsFunc(scores, math.IsNaN) {
			return nil, fmt.Errorf("%s: a score is not a number; the features are too large", l.model.Name())
		}
		return scores, nil
	})
}

func checkPairs(g *graph.Graph, queried []graph.Edge) error {
	for _, pair := range queried {
		if min(pair.U, pair.V) < 0 || int(max(pair.U, pair.V)) >= g.NumNodes() {
			return fmt.Errorf("there is no pair of %d and %d among %d nodes", pair.U, pair.V, g.NumNodes())
		}
	}
	return nil
}

// A pairTargets names the arrays that say which pairs are edges.
type pairTargets struct {
	u, v  string
	signs string // 1 for an edge, −1 for another pair, 0 for padding.
}

var (
	trainPairs      = pairTargets{"training u", "training v", "training signs"}
	validationPairs = pairTargets{"validation u", "validation v", "validation signs"}
)

func (t pairTargets) set(s *session, edges, nonEdges []graph.Edge) {
	size := s.padded(t.signs, max(64, len(edges)+len(nonEdges)), 2)
	u, v, signs := make([]int32, size), make([]int32, size), make([]float32, size)
	for i, pair := range slices.Concat(edges, nonEdges) {
		u[i], v[i] = pair.U, pair.V
		signs[i] = 1
		if i >= len(edges) {
			signs[i] = -1
		}
	}
	s.SetInts(t.u, u, size, 1)
	s.SetInts(t.v, v, size, 1)
	s.SetFloats(t.signs, signs, size)
}

// evaluate returns the mean cross-entropy of a pass on the pairs, and their scores.
func (t pairTargets) evaluate(net *Net) (loss, scores Tensor) {
	z, input := net.onFeatures(), net.program.Input
	signs := input(t.signs)
	scores = ops.ReduceSum(ops.Mul(ops.Gather(z, input(t.u)), ops.Gather(z, input(t.v))), 1)
	return maskedMean(ops.Softplus(ops.Neg(ops.Mul(signs, scores))), ops.Abs(signs)), scores
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return wide
}
