package flow_test

import (
	"context"
	"math"
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp/internal/flow"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

// evenestFlow solves the quadratic program by brute force. The set of left copies
// that can carry the least flow per node shares it equally; then the next, and so on.
func evenestFlow(g *graph.Graph, bound int) []float64 {
	n := g.NumNodes()
	carried := func(set uint) (total float64) {
		for v := range n {
			arcs := 0
			for _, u := range g.Neighbors(v) {
				arcs += int(set >> u & 1)
			}
			total += float64(min(arcs, bound))
		}
		return total
	}
	var flows []float64
	for done := uint(0); len(flows) < n; {
		least := math.Inf(1)
		tightest := uint(0)
		for set := uint(1); set < 1<<n; set++ {
			each := (carried(set|done) - carried(done)) / float64(bits.OnesCount(set))
			if set&done == 0 && each < least {
				least, tightest = each, set
			}
		}
		for done |= tightest; len(flows) < bits.OnesCount(done); {
			flows = append(flows, min(least, float64(bound)))
		}
	}
	return flows
}

func TestCountsAreThoseOfTheQuadraticProgram(t *testing.T) {
	ctx, fractional := t.Context(), 0
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Bare(t, 9)
		for bound := 1; bound <= 4; bound++ {
			want := make([]float64, bound+1)
			for _, degree := range evenestFlow(g, bound) {
				if degree != math.Floor(degree) {
					fractional++
				}
				for k := range want {
					want[k] += min(1, max(0, degree-float64(k)+1))
				}
			}
			for k, got := range check.Must(flow.AtLeast(ctx, g, bound)) {
				check.Near(t, "nodes of at least a degree", float64(got), want[k], 1e-9)
			}
		}
	})
	check.Equal(t, "some degrees were fractional", fractional > 0, true)
}

// maxFlow augments one path at a time.
func maxFlow(g *graph.Graph, supply, bound int) (total int) {
	senders := make([]map[int]bool, g.NumNodes()) // For each right copy.
	for v := range senders {
		senders[v] = map[int]bool{}
	}
	var send func(u int, seen map[int32]bool) bool
	send = func(u int, seen map[int32]bool) bool {
		for _, v := range g.Neighbors(u) {
			if senders[v][u] || seen[v] {
				continue
			}
			seen[v] = true
			for other := range senders[v] {
				if len(senders[v]) == bound && send(other, seen) {
					delete(senders[v], other)
				}
			}
			if len(senders[v]) < bound {
				senders[v][u] = true
				return true
			}
		}
		return false
	}
	for u := range g.NumNodes() {
		for sent := 0; sent < supply && send(u, map[int32]bool{}); sent++ {
			total++
		}
	}
	return total
}

func TestGainsAddUpToMaximumFlows(t *testing.T) {
	g := testgraph.Joined(150, func(u, v int) bool { return (u*7919+v*v*31)%(2*u+5) < 2 })
	for _, bound := range []int{1, 3, 8} {
		total := 0
		for k, gain := range check.Must(flow.AtLeast(t.Context(), g, bound))[1:] {
			total += gain
			check.Equal(t, "maximum flow", total, maxFlow(g, k+1, bound))
		}
	}
}

func TestFlowStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check.Is(t, check.Err(flow.AtLeast(ctx, testgraph.Parse("a-b-c"), 1)), context.Canceled)
}
