package cgt

import (
	"cmp"
	"context"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// batch is how many trees an update learns from.
const batch = 128

// Fit quantises the features and trains the transformer, on trees that are drawn
// afresh at each update. Their roots are the labelled nodes, or all if none is.
// Edges' weights are ignored. An update takes the same time on any graph.
func (o CGT) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	minGroup := strata.MinGroup(g, o.MinGroup)
	o, err := o.filled(minGroup == 1)
	if err != nil {
		return nil, err
	}
	if g.NumNodes() == 0 {
		return nil, limits.ErrNoNodes
	}
	if g, err = columns.WithoutNamesAsFeatures(ctx, g); err != nil {
		return nil, err
	}
	g = strata.Pooled(ctx, g, minGroup)
	roots := rootsOf(g)
	m := model{Options: o, Classes: g.Labels().Classes, Nodes: defaultSize(g, o.tree()), Features: g.Features().Cols}
	m.ClassSizes = make([]int, len(m.Classes)+1)
	for _, v := range roots {
		m.ClassSizes[strata.Of(g, int(v))]++
	}
	centroids, tokens, err := quantize(ctx, g.Features(), g.NumNodes(), o.Clusters, o.ClusterSize, src.For("quantize"))
	if err != nil {
		return nil, err
	}
	m.Tokens, m.Centroids = centroids.Rows, centroids.Data
	if err := m.checkMemory(); err != nil {
		return nil, err
	}
	return inSession(ctx, &m, src.For("dropout"), func(s *neural.Session, t transformer) (gen.Model, error) {
		adam := o.newOptimizer(s, t.weights, src.For("weights"))
		updates := cmp.Or(o.Updates, 50*parallel.Count(len(roots), batch))
		rng := src.For("trees").Rand()
		var unseen []int32
		curve, err := s.Train("CGT", updates, func(i int) float64 {
			trees, labels := make([][]int32, batch), make([]int32, batch)
			for b := range trees {
				if len(unseen) == 0 {
					unseen = src.For("order").At(i*batch + b).Shuffled(len(roots))
				}
				root := roots[unseen[0]]
				unseen = unseen[1:]
				trees[b] = m.tokenized(t.sample(g, root, o.Fanout, rng), tokens)
				labels[b] = int32(strata.Of(g, int(root)))
			}
			m.setInputs(s, t.tree, trees, labels)
			t.setTargets(s, trees)
			adam.SetRate(o.LearningRate * neural.CosineAnnealing(i, updates))
			return adam.Step("train", t.loss)
		}, rng, &unseen)
		m.Weights, m.Curve = adam.Values(), curve
		return &m, err
	})
}

// newOptimizer draws the weights, and starts AdamW on them. The authors' start and constants suit their wide model.
func (o CGT) newOptimizer(s *neural.Session, w *neural.Weights, src random.Source) *neural.Optimizer {
	if o.Preset == gen.Paper {
		start := neural.Normal(0.02).Append(nil, w.Count(), src)
		return s.NewOptimizer(w, start, neural.Adam{Beta2: 0.95, Decay: 5, Clip: 1})
	}
	return s.NewOptimizer(w, w.Draw(src), neural.Adam{Decay: 0.01, Clip: 1})
}

func rootsOf(g *graph.Graph) (roots []int32) {
	anyLabel := slices.ContainsFunc(g.Labels().Of, func(class int32) bool { return class != graph.Unlabeled })
	for v := range g.NumNodes() {
		if !anyLabel || g.Label(v) != graph.Unlabeled {
			roots = append(roots, int32(v))
		}
	}
	return roots
}

// tokenized replaces nodes by their tokens, in place.
func (m *model) tokenized(nodes, tokens []int32) []int32 {
	for i, v := range nodes {
		nodes[i] = m.null()
		if v != none {
			nodes[i] = tokens[v]
		}
	}
	return nodes
}

// setInputs gives the transformer up to a batch of trees. Those that stop short go on with token 0.
func (m *model) setInputs(s *neural.Session, shape tree, trees [][]int32, labels []int32) {
	inner := shape.first(shape.depth)
	tokens := make([]int32, (1+inner)*batch)
	for b, nodes := range trees {
		tokens[b] = m.null() // At the start, where its level tells it apart.
		for node, token := range nodes[:min(inner, len(nodes))] {
			tokens[(1+node)*batch+b] = token
		}
	}
	s.SetInts(inTokens, tokens, 1+inner, batch)
	s.SetInts(inLabels, labels, batch)
}

// setTargets gives each position's children, weighted so that the loss is that of
// a token on a random path from the root to a leaf.
func (t transformer) setTargets(s *neural.Session, trees [][]int32) {
	s.FillFloats("targets", func(targets []float32) {
		for level := range t.depth + 1 {
			weight := 1 / float32(batch*(t.depth+1)*(t.first(level+1)-t.first(level)))
			for node := t.first(level); node < t.first(level+1); node++ {
				for b, tokens := range trees {
					targets[((1+t.parent(node))*batch+b)*t.vocabulary+int(tokens[node])] += weight
				}
			}
		}
	}, 1+t.first(t.depth), batch, t.vocabulary)
}

func (t transformer) loss(n *neural.Net) tensor {
	logits := t.logits(newPass(n, t.tree, t.heads, t.dropout))
	return ops.Neg(ops.ReduceAllSum(ops.Mul(n.Input("targets"), ops.LogSoftmax(logits, -1))))
}
