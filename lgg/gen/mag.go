package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// MAG is the multiplicative attribute graph. Each node has L latent binary attributes, or bits. The
// probability of an edge is the product over the bits of an entry of that bit's
// own [Initiator]. So one bit can make a core and another two communities. The
// communities are its own, and not the classes. MagFit finds the initiators by
// variational EM.
//
// Reference: Kim and Leskovec, UAI 2011, and Internet Mathematics 8(1–2), 2012.
type MAG struct {
	Bits    int     `json:"bits,omitempty" help:"hidden bits of a node, up to 24 (default: log₂ of the nodes, up to 20)"`
	Rounds  int     `json:"rounds,omitempty" help:"rounds of EM (default 15)"`
	Penalty float64 `json:"penalty,omitempty" help:"weight of the mutual information between bits, for each edge (default 2)"`
	AttributeOptions
}

// maxBits keeps the sampler's tables, of 4·L·2^L bytes, under 2 GB.
const maxBits = 24

// Name returns "mag".
func (MAG) Name() string { return "mag" }

// Fit returns a [BitModel] that draws as many edges as g has, in expectation and with repeats.
// Time O(Rounds · (mL + nL²)).
func (m MAG) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if m.Bits < 0 || m.Bits > maxBits || m.Rounds < 0 || !(m.Penalty >= 0) {
		return nil, fmt.Errorf("bits must be from 1 to %d, and rounds and penalty positive; got %d, %d and %v",
			maxBits, m.Bits, m.Rounds, m.Penalty)
	}
	attributes, err := m.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	if g.NumEdges() == 0 {
		return BitModel{Bits: []Bit{{}}, Attributes: attributes}, nil
	}
	fit, err := m.magFit(ctx, g, src)
	if err != nil {
		return nil, err
	}
	return BitModel{Bits: fit.bits(), Nodes: g.NumNodes(), Attributes: attributes}, nil
}

// A Bit is one latent attribute of a [BitModel].
type Bit struct {
	Mu float64 `json:"mu"` // The probability that it is 1.
	Initiator
}

// meanEntry returns the mean of the entry that a random pair takes.
func (b Bit) meanEntry() float64 {
	return b.A*(1-b.Mu)*(1-b.Mu) + 2*b.B*b.Mu*(1-b.Mu) + b.D*b.Mu*b.Mu
}

// A BitModel is a multiplicative attribute graph model, fitted by [MAG] or written by hand.
type BitModel struct {
	Bits []Bit `json:"bits" help:"for each hidden bit, its probability mu of being 1 and its initiator a, b, d"`
	// Nodes, if set, is the size at which the probabilities hold. At any other they
	// are scaled, so that the mean degree stays the same.
	Nodes      int         `json:"at_nodes" help:"the size at which those probabilities hold (default: any)"`
	Attributes *Attributes // Optional.
}

// Sample draws the nodes' bits, and then for each pair a Poisson number of edges
// with mean P, of which it keeps one. So a pair is joined with probability
// 1−exp(−P), which is near P in a sparse graph. Time O(L·2^L + (n+m)L).
func (m BitModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if len(m.Bits) < 1 || len(m.Bits) > maxBits || m.Nodes < 0 {
		return nil, fmt.Errorf("a model has from 1 to %d bits, and at_nodes is not negative; got %d and %d",
			maxBits, len(m.Bits), m.Nodes)
	}
	scale := float64(cmp.Or(m.Nodes, n)) / float64(n)
	expected := scale * float64(num.Pairs(n))
	for i, bit := range m.Bits {
		if err := errors.Join(bit.check(), settings.CheckRange("mu", bit.Mu, 0, 1)); err != nil {
			return nil, fmt.Errorf("bit %d: %w", i, err)
		}
		expected *= bit.meanEntry()
	}
	if err := m.Attributes.CheckSize(n, expected); err != nil {
		return nil, err
	}
	tables := float64((4*len(m.Bits) + 16) << len(m.Bits))
	if err := sys.CheckMemory(fmt.Sprintf("a model of %d bits", len(m.Bits)), tables); err != nil {
		return nil, err
	}
	types, err := m.drawTypes(ctx, n, src.For("bits"))
	if err != nil {
		return nil, err
	}
	edges, err := m.drawEdges(ctx, types, scale, src.For("edges"))
	if err != nil {
		return nil, err
	}
	return Draft{Method: MAG{}.Name(), Nodes: n, Edges: edges, Attributes: m.Attributes}.Finish(ctx, src)
}

// nodeTypes are the nodes' strings of bits. Nodes are numbered in order of type.
type nodeTypes struct {
	of    []int32
	first []int32 // The nodes of type t are from first[t] up to first[t+1].
}

func (m BitModel) drawTypes(ctx context.Context, n int, src random.Source) (nodeTypes, error) {
	types := nodeTypes{make([]int32, n), make([]int32, 1<<len(m.Bits)+1)}
	err := parallel.For(ctx, n, 4096, func(b parallel.Block) {
		rng := src.At(b.Index).Rand()
		for v := b.Lo; v < b.Hi; v++ {
			for k, bit := range m.Bits {
				types.of[v] |= int32(boolToInt(rng.Float64() < bit.Mu)) << k
			}
		}
	})
	for _, t := range types.of {
		types.first[t+1]++
	}
	for t := range len(types.first) - 1 {
		types.first[t+1] += types.first[t]
		for v := types.first[t]; v < types.first[t+1]; v++ {
			types.of[v] = int32(t)
		}
	}
	return types, err
}

// drawEdges has each node send half its expected degree in arcs, and chooses each
// target's type a bit at a time.
//
// Let V_k(x) be the weight of the nodes that have x's bits below k, as seen
// through bits k and up by a source that has x's bits there. V_L counts the nodes
// of each type, V_k sums two terms of V_k+1, and V_0 is the expected degree.
func (m BitModel) drawEdges(
	ctx context.Context, types nodeTypes, scale float64, src random.Source,
) ([]graph.Edge, error) {
	weight := make([]float64, len(types.first)-1)
	zero := make([][]float32, len(m.Bits)) // zero[k][x] is the first term's share of V_k(x).
	for t := range weight {
		weight[t] = float64(types.first[t+1] - types.first[t])
	}
	for k := len(m.Bits) - 1; k >= 0 && ctx.Err() == nil; k-- {
		zero[k] = make([]float32, len(weight))
		for x, t := 0, m.Bits[k]; x < len(weight); x = (x | 1<<k + 1) &^ (1 << k) {
			y := x | 1<<k
			v0, v1 := weight[x], weight[y]
			weight[x], weight[y] = t.A*v0+t.B*v1, t.B*v0+t.D*v1
			zero[k][x], zero[k][y] = float32(t.A*v0/weight[x]), float32(t.B*v0/weight[y]) // No draw reaches a 0/0.
		}
	}
	return collect(ctx, len(types.of), 256, func(edges []graph.Edge, b parallel.Block) []graph.Edge {
		rng := src.At(b.Index).Rand()
		for u := b.Lo; u < b.Hi; u++ {
			for range poisson(scale*weight[types.of[u]]/2, rng) {
				edges = append(edges, graph.Edge{U: int32(u), V: types.of[u]})
			}
		}
		for k, share := range zero { // A bit at a time for all the arcs, so that the loads overlap.
			for i, e := range edges {
				edges[i].V = e.V&^(1<<k) | int32(boolToInt(rng.Float32() >= share[e.V]))<<k
			}
		}
		for i, e := range edges {
			edges[i].V = types.first[e.V] + rng.Int32N(types.first[e.V+1]-types.first[e.V])
		}
		return edges
	})
}
