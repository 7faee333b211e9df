package private

// Neighbours: Edge.
//
// A tenth of ε is spent on the number of edges m̃, of sensitivity 1. With the rest, ε₁, each of the P
// pairs is flipped by itself: one that is apart appears with chance p₀ = m̃/(P − m̃ + m̃·e^ε₁),
// and an edge stays with p₁ = e^ε₁·p₀. The other ratio, (1−p₀)/(1−p₁), is at most e^ε₁ just
// when m̃ ≤ P/2, so holding m̃ to that is part of the guarantee.

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// TopM is the Top-m Filter: randomised response tilted so that about as many edges
// come out as went in. Half the real edges stay only once ε is near ln(pairs/edges).
//
// The published method tops the output up to exactly m̃ edges, which breaks its
// guarantee; here every pair is drawn by itself. Time O(n + m + nd).
//
// Reference: Nguyen, Imine and Rusinowitch, ASONAM 2015.
type TopM struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	KeepIDs bool    `json:"keep_ids,omitempty" help:"give each node the id that it has in the original (default: no ids)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// Name returns "topm".
func (TopM) Name() string { return "topm" }

// Guarantee returns pure edge DP.
func (m TopM) Guarantee() (dp.Guarantee, error) { return gaussianGuarantee(m.Epsilon, m.Rank) }

// Protection implements [gen.Protector].
func (m TopM) Protection() (string, error) { return EdgesOnly(m.Guarantee()) }

// Traceable implements [gen.Perturber].
func (m TopM) Traceable() gen.Generator {
	m.KeepIDs = true
	return m
}

// Fit implements [gen.Generator] by [Fit].
func (m TopM) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m TopM) Select(g *graph.Graph) (*graph.Graph, error) { return PublicPart(g, m.Public) }

// Draw implements [Mechanism].
func (m TopM) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	s, err := newProvenance(m, Attributes(g), m.KeepIDs)
	if err != nil {
		return nil, err
	}
	g, err = withGaussianFeatures(ctx, m.Rank, anonymous(g, m.KeepIDs), ordinary(src))
	if err != nil {
		return nil, err
	}
	coin, epsilon, err := m.spend(src)
	if err != nil {
		return nil, err
	}
	add, drop := tiltedChances(num.Pairs(g.NumNodes()), g.NumEdges()+src.Difference(coin), epsilon)
	return newResponseModel(s, g, add, drop, src), nil
}

// spend returns the coin for the noise on the number of edges, and ε₁.
func (m TopM) spend(src *noise.Source) (coin noise.Coin, epsilon float64, err error) {
	budget := edgeBudget(m.Epsilon, src)
	coin, err = budget.Take("the number of edges", 10).Coin(1)
	if err != nil {
		return coin, 0, err
	}
	epsilon, err = spend(budget.Rest("the flips"))
	return coin, epsilon, err
}

// tiltedChances returns p₀ and 1 − p₁.
func tiltedChances(pairs, noisyEdges int, epsilon float64) (add, drop float64) {
	all := float64(max(1, pairs))
	edges := min(max(1, float64(noisyEdges)), all/2)
	apart := all - edges
	damping := math.Exp(-epsilon)
	total := apart*damping + edges
	return edges * damping / total, apart * damping / total
}
