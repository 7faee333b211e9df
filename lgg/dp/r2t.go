package dp

// Neighbours: Node.
//
// Each of the L capped counts of gempack.go gets Laplace noise for a share ε/L, so
// together they cost ε. Each is then lowered by a public margin, and the largest
// is released. A count that cannot be the largest is never computed in full.

import (
	"context"
	"math"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// R2T is the race to the top. It releases the number of edges, triangles or small
// cliques under node DP, and nearly always undercounts, by more than [GEMPack],
// whose options it has. Edges are capped by projection, not by a linear program.
//
// Reference: Dong, Fang, Yi, Tao and Machanavajjhala, SIGMOD 2022.
type R2T GEMPack

// Name returns "r2t".
func (R2T) Name() string { return "r2t" }

// Guarantee returns pure node DP.
func (m R2T) Guarantee(q Query, epsilon float64) (Guarantee, error) {
	return GEMPack(m).Guarantee(q, epsilon)
}

// CheckNodeBlind implements [NodeBlind]. An isolated node is in no copy.
func (R2T) CheckNodeBlind(Query, float64) error { return nil }

// Prepare lists the copies.
func (m R2T) Prepare(ctx context.Context, g *graph.Graph, q Query, src *noise.Source) (Draw, error) {
	counts, err := cappedCounts(ctx, g, q, GEMPack(m).taus(), src)
	return func(epsilon float64) (Value, error) {
		offsets := make([]*big.Int, len(counts))
		for i, budget := range pureBudget(epsilon, src).Split("a capped count", len(counts)) {
			scale, err := budget.scale(integer(counts[i].Sensitivity()))
			if err != nil {
				return Value{}, err
			}
			margin, _ := big.NewFloat(math.Round(approximately(scale) * math.Log(10*float64(len(counts))))).Int(nil)
			offsets[i] = minus(src.Laplace(scale), margin)
		}
		for {
			leader := candidate(known{})
			best := new(big.Int)
			for i, count := range counts {
				_, high := count.Bounds()
				if hope := plus(integer(high), offsets[i]); hope.Cmp(best) > 0 {
					leader, best = count, hope
				}
			}
			if gap(leader) == 0 {
				return Value{Count: best}, nil
			}
			if err := leader.Tighten(ctx); err != nil {
				return Value{}, err
			}
		}
	}, err
}
