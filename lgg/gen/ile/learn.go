package ile

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

// The names of the weights' exponential moving average, which sampling uses, and of its decay.
const (
	inAverage = "average"
	inDecay   = "memory of the average"
)

// Learn trains the denoiser on random levels of the graphs, which need not be connected
// and may have up to 1,000 nodes. It returns a [*Network]. An update takes time in proportion
// to the triangles among its candidate edges, and O(n³) for each level's eigenvectors.
func (o ILE) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	learn := func(ctx context.Context) (patch.Network, error) { return o.learn(ctx, graphs, src) }
	return kept.Do(ctx, kept.Key{"learn", o, graphs, src}, learn)
}

func (o ILE) learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	if _, err := smallgraph.CheckSet(graphs, maxNodes); err != nil {
		return nil, err
	}
	m := state{Options: o, Capacity: minCapacity}
	for _, g := range graphs {
		m.Sizes = append(m.Sizes, g.NumNodes())
	}
	graphs = slices.DeleteFunc(slices.Clone(graphs), func(g *graph.Graph) bool { return g.NumNodes() == 1 })
	net := newDenoiser(o.design())
	return neural.InSession(ctx, "ILE", net.design, src.For("dropout"), func(s *neural.Session) (patch.Network, error) {
		if err := net.check(m.Capacity); err != nil {
			return nil, err
		}
		m.Weights = net.weights.Draw(src.For("weights"))
		if len(graphs) == 0 {
			return &Network{m}, nil
		}
		source := newExampleSource(graphs, o.Radius, src.For("lessons").Rand())
		source.uncentered = o.Preset == gen.Paper
		rng := src.For("noise").Rand()
		m.Capacity = source.grownForLargest(ctx, source.capacityFor(ctx, o.Batch), src.For("room").Rand())
		if *o.Updates == 0 {
			return &Network{m}, nil
		}
		s.SetFloats(inAverage, m.Weights, len(m.Weights))
		adam := s.NewOptimizer(net.weights, m.Weights, neural.Adam{Rate: o.LearningRate, Clip: o.clip()})
		r := m.Capacity
		curve, err := s.Train("ILE", *o.Updates, func(i int) float64 {
			b := source.batch(ctx, r)
			abortOn(net.check(b.capacity))
			r = b.capacity
			net.feedNoisy(s, b, rng)
			if rng.Float64() < 0.5 { // Self-conditioning.
				net.embed(s)
				net.denoise(s)
			}
			if net.lean {
				adam.SetRate(o.LearningRate * neural.CosineAnnealing(i, *o.Updates))
			}
			return net.update(s, adam, i)
		}, source, rng, &r)
		m.Weights = s.Floats(inAverage)
		m.Curve = curve
		return &Network{m}, err
	})
}

// update makes the i-th step on the batch that was fed, moves the average, and returns the loss before the step.
func (net *denoiser) update(s *neural.Session, adam *neural.Optimizer, i int) float64 {
	s.SetFloats(inDecay, []float32{float32(min(0.9999, 1-math.Pow(float64(i+1), -0.67)))})
	return adam.Step("train", func(n *neural.Net) tensor {
		now := n.Input(net.weights.Name)
		n.Assign(inAverage, ops.Add(now, ops.Mul(n.Input(inDecay), ops.Sub(n.Input(inAverage), now))))
		return net.loss(n)
	})
}

// feedNoisy uploads a batch with noise added to its decisions, at a level of its own for each part.
// The loss is the mean over the nodes plus that over the candidates. It leaves out
// the nodes of a finest level, which never split.
func (net *denoiser) feedNoisy(s *neural.Session, b *batch, rng *rand.Rand) {
	b.feed(s, net.design)
	sigmas := make([]float64, len(b.parts))
	nodes := 0
	for part, x := range b.parts {
		sigmas[part] = net.drawSigma(rng)
		if x.splits > 0 {
			nodes += x.nodes()
		}
	}
	truth := func(part, i int) float64 { return float64(b.parts[part].truth[i]) }
	b.set(s, inTruth, b.each(truth))
	b.set(s, inNoisy, b.each(func(part, i int) float64 { return truth(part, i) + sigmas[part]*rng.NormFloat64() }))
	b.set(s, inSigma, b.each(func(part, _ int) float64 { return sigmas[part] }))
	b.set(s, inEstimate, nil)
	b.set(s, inWeights, b.each(func(part, i int) float64 {
		switch x := b.parts[part]; {
		case i >= x.nodes():
			return lossWeight(sigmas[part]) / float64(b.used.Candidates)
		case x.splits > 0:
			return lossWeight(sigmas[part]) / float64(nodes)
		}
		return 0
	}))
}
