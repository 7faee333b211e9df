package dp

// Neighbours: Node.
//
// For each cap τ there is a count in which no node takes part more than τ times:
// the edges of the projection π_τ, of sensitivity τ, or a packing of cliques, of
// sensitivity ⌈1.1τ⌉ + 1 (see package lp). Each is fixed by the graph and τ; noise
// decides only how much of it need be computed.
//
// Four fifths of ε choose τ, and one fifth goes on the noise of its count.

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/dp/internal/lp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// GEMPack releases the number of edges, triangles or small cliques under node DP.
// It caps how many copies any node takes part in, and so may undercount. The cap
// is chosen by the generalised exponential mechanism among the capped counts that
// [R2T] uses; the combination is this project's.
type GEMPack struct {
	MinTau int `json:"min_tau,omitempty" help:"the least cap on a node's copies; small ones are slow (default 2)"`
	MaxTau int `json:"max_tau,omitempty" help:"the largest cap to consider (default 1048576)"`
}

// Name returns "gem-pack".
func (GEMPack) Name() string { return "gem-pack" }

func (m GEMPack) taus() []int { return doublings(cmp.Or(m.MinTau, 2), cmp.Or(m.MaxTau, 1<<20)) }

// Guarantee returns pure node DP.
func (m GEMPack) Guarantee(q Query, epsilon float64) (Guarantee, error) {
	err := errors.Join(q.Among(edges, triangles, cliques), checkListable(q),
		CheckOption("min_tau", m.MinTau, 1<<40), CheckOption("max_tau", m.MaxTau, 1<<40))
	if err == nil && m.taus() == nil {
		err = fmt.Errorf("min_tau = %d exceeds max_tau", cmp.Or(m.MinTau, 2))
	}
	return Guarantee{Unit: Node, Epsilon: epsilon}, err
}

// CheckNodeBlind implements [NodeBlind]. An isolated node is in no copy.
func (GEMPack) CheckNodeBlind(Query, float64) error { return nil }

// Prepare lists the copies.
func (m GEMPack) Prepare(ctx context.Context, g *graph.Graph, q Query, src *noise.Source) (Draw, error) {
	taus := m.taus()
	counts, err := cappedCounts(ctx, g, q, taus, src)
	return func(epsilon float64) (Value, error) {
		budget := pureBudget(epsilon, src)
		forCap := budget.Take("the cap", 80)
		forCount := budget.Rest("the count")
		noiseOf := func(i int) float64 { return float64(counts[i].Sensitivity()) / forCount.Epsilon() }
		i, err := forCap.gem(ctx, counts, noiseOf)
		if err != nil {
			return Value{}, err
		}
		return forCount.cappedCount(ctx, counts[i], taus[i])
	}, err
}

// cappedCounts returns the count for each cap.
func cappedCounts(ctx context.Context, g *graph.Graph, q Query, taus []int, src *noise.Source) ([]candidate, error) {
	if q.Name == edges {
		return shuffled(g, src).edgeCounts(taus), ctx.Err()
	}
	copies, err := lp.CliquesByNode(ctx, g, q.cliqueSize())
	if err != nil {
		return nil, err
	}
	counts := make([]candidate, len(taus))
	for i, tau := range taus {
		counts[i] = copies.Pack(float64(tau))
	}
	return counts, nil
}

// PackedTriangles returns the most triangles, in fractions, that g has with at most τ on any node, or up to the gap
// less. One node changes that by at most the sensitivity, τ + gap + 1. A wider gap is quicker.
func PackedTriangles(ctx context.Context, g *graph.Graph, tau, gap int) (count, sensitivity int, err error) {
	copies, err := lp.CliquesByNode(ctx, g, 3)
	if err != nil {
		return 0, 0, err
	}
	packing := copies.PackWithin(float64(tau), float64(gap))
	count, err = packing.Solve(ctx)
	return count, packing.Sensitivity(), err
}
