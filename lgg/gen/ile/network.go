package ile

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Network is what [ILE] has learnt. It is a [patch.Network].
type Network struct{ state state }

// A state is a [Network] as it is stored.
type state struct {
	Options  ILE           `json:"options"`
	Sizes    []int         `json:"sizes"` // Of the training graphs.
	Capacity capacity      `json:"room"`
	Weights  neural.Floats `json:"weights"`
	smallgraph.Training
}

// Losses returns the weighted squared error of the denoised decisions: its mean over nodes plus that over edges.
func (m *Network) Losses() []result.LossCurve { return m.state.Losses() }

// MarshalJSON implements [patch.Network].
func (m *Network) MarshalJSON() ([]byte, error) { return json.Marshal(m.state) }

// Restore implements [patch.Learner].
func (ILE) Restore(data []byte) (_ patch.Network, err error) {
	var m state
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	if m.Options, err = m.Options.withDefaults(); err != nil {
		return nil, err
	}
	sizesFit := len(m.Sizes) > 0 && slices.Min(m.Sizes) >= 1 && slices.Max(m.Sizes) <= maxNodes
	if !sizesFit || !m.Capacity.holds(capacity{}) || !maxCapacity.holds(m.Capacity) {
		return nil, errors.New("its sizes are damaged")
	}
	return &Network{m}, newDenoiser(m.Options.design()).weights.Check(m.Weights)
}

// Draw grows count graphs, each to the size of a random training graph.
func (m *Network) Draw(ctx context.Context, count int, src random.Source) ([]*graph.Graph, error) {
	if m.state.Sizes == nil {
		return nil, limits.ErrNotFitted
	}
	if err := smallgraph.CheckDraws(count, slices.Max(m.state.Sizes)); err != nil {
		return nil, err
	}
	sizes := make([]int, count)
	rng := src.For("sizes").Rand()
	for i := range sizes {
		sizes[i] = m.state.Sizes[rng.IntN(len(m.state.Sizes))]
	}
	return m.Grow(ctx, sizes, src)
}

// Grow returns a graph of exactly each size, from 1 to 1,000. The sizes need
// not be those of the training graphs. Each of about 4 ln n levels runs the GNN
// twice for each step of denoising.
func (m *Network) Grow(ctx context.Context, sizes []int, src random.Source) ([]*graph.Graph, error) {
	if m.state.Sizes == nil {
		return nil, limits.ErrNotFitted
	}
	total := 0
	for _, size := range sizes {
		if err := settings.CheckRange("a graph's size", size, 1, maxNodes); err != nil {
			return nil, err
		}
		total += size - 1
	}
	o := m.state.Options
	net := newDenoiser(o.design())
	return neural.InSession(ctx, "ILE", net.design, src, func(s *neural.Session) ([]*graph.Graph, error) {
		_, task := progress.Start(ctx, "Growing graphs", total)
		defer task.End()
		s.SetWeights(net.weights, m.state.Weights)
		all := growthQueue{sizes: sizes, radius: o.Radius, rng: src.For("growth").Rand()}
		for r, done := m.state.Capacity, 0; ; {
			b, owners := all.batch(r)
			if len(owners) == 0 {
				return all.graphs, nil
			}
			if err := net.check(b.capacity); err != nil {
				return nil, err
			}
			for part, scores := range net.decide(s, b, o.Steps, all.rng) {
				x := b.parts[part]
				fine, parent := x.refined(scores)
				all.advance(owners[part], fine, parent)
				done += x.nodes() - x.coarse.NumNodes()
			}
			r = b.capacity
			task.Report(done, "")
		}
	})
}

// A growthQueue holds graphs that grow side by side, enough at a time to fill a batch.
type growthQueue struct {
	sizes   []int
	radius  int
	rng     *rand.Rand
	graphs  []*graph.Graph // The latest level of each that has begun.
	waiting []pending
}

// A pending is a graph's next expansion.
type pending struct {
	*expansion
	owner int
}

// advance records a graph's latest level, and queues the next unless it is complete.
func (g *growthQueue) advance(owner int, latest *graph.Graph, parent []int32) {
	g.graphs[owner] = latest
	if latest.NumNodes() == g.sizes[owner] {
		return
	}
	x := expand(latest, parent, g.radius, g.rng)
	n := x.nodes()
	share := drawReduction(int(math.Ceil(float64(n)/(1-maxReduction))), g.rng)
	x.target = g.sizes[owner]
	x.splits = min(x.target, int(math.Ceil(float64(n)/(1-share)))) - n
	g.waiting = append(g.waiting, pending{x, owner})
}

// batch returns as many waiting expansions as fit, and whose they are.
func (g *growthQueue) batch(r capacity) (b *batch, owners []int) {
	const maxWaiting = 64
	for len(g.waiting) < maxWaiting && len(g.graphs) < len(g.sizes) {
		g.graphs = append(g.graphs, nil)
		g.advance(len(g.graphs)-1, smallgraph.New(1, nil), []int32{0, 0})
	}
	b = &batch{capacity: r}
	g.waiting = slices.DeleteFunc(g.waiting, func(next pending) bool {
		added := b.add(next.expansion)
		if added {
			owners = append(owners, next.owner)
		}
		return added
	})
	return b, owners
}

// decide samples a score for each decision of each part.
func (net *denoiser) decide(s *neural.Session, b *batch, steps int, rng *rand.Rand) [][]float32 {
	b.feed(s, net.design)
	b.set(s, inEstimate, nil)
	net.embed(s)
	noise := func() []float32 { return b.each(func(_, _ int) float64 { return rng.NormFloat64() }) }
	return b.split(net.sample(steps, noise, func(x []float32, sigma float64) []float32 {
		b.set(s, inNoisy, x)
		b.set(s, inSigma, slices.Repeat([]float32{float32(sigma)}, len(x)))
		return net.denoise(s)
	}))
}
