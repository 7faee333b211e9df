package local_test

import (
	"context"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/internal/local"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

var queries = []dp.Query{
	dp.Triangles(), dp.Stars(2), dp.Stars(3), dp.Stars(4), dp.KTriangles(2), dp.KTriangles(3), dp.KTriangles(4),
	dp.Cliques(4), dp.Cliques(5),
}

func widthsOf(q dp.Query, g *graph.Graph) *local.Widths {
	ctx := context.Background()
	switch q {
	case dp.Triangles():
		return check.Must(local.Triangles(ctx, g))
	case dp.Stars(q.K):
		return local.Stars(g, q.K)
	case dp.Cliques(q.K):
		return check.Must(local.Cliques(ctx, g, q.K))
	}
	widths, _, err := local.KTriangles(ctx, g, q.K)
	return check.Must(widths, err)
}

func count(q dp.Query, g *graph.Graph) *big.Int {
	return check.Must(q.Exact(context.Background(), g)).Count
}

func firstWidths(q dp.Query, g *graph.Graph) (terms []int64) {
	widths := widthsOf(q, g)
	for t := range 2 * g.NumNodes() {
		terms = append(terms, widths.At(t).Int64())
	}
	return terms
}

// overreach returns the most by which a's Iₜ exceeds b's Iₜ₊₁.
func overreach(a, b []int64) float64 {
	most := math.Inf(-1)
	for t := range len(a) - 1 {
		most = max(most, float64(a[t]-b[t+1]))
	}
	return most
}

func TestWidthsOnAllGraphsOfSixNodes(t *testing.T) {
	type measured struct {
		count       int64
		widths      []int64
		nearby      []int64 // The largest change in the count, then the largest of each width, among the neighbours.
		globalWidth int64
	}
	for _, q := range queries {
		t.Run(q.String(), func(t *testing.T) {
			t.Parallel()
			var all []*measured
			found := check.Must(audit.Worst(t.Context(), 6, dp.Edge, func(g *graph.Graph) *measured {
				all = append(all, &measured{
					count(q, g).Int64(), firstWidths(q, g), make([]int64, 13), widthsOf(q, g).At(1000).Int64(),
				})
				return all[len(all)-1]
			}, func(a, b *measured) float64 {
				a.nearby[0] = max(a.nearby[0], a.count-b.count, b.count-a.count)
				for t, width := range b.widths {
					a.nearby[t+1] = max(a.nearby[t+1], width, a.widths[t])
				}
				return overreach(a.widths, b.widths)
			}))
			if found.Value > 0 {
				t.Errorf("a width passes its neighbour's next by %v", found)
			}
			exactTerms, global := 1, int64(0)
			if q == dp.Triangles() || q == dp.Stars(q.K) {
				exactTerms = 12
			}
			for _, m := range all {
				global = max(global, m.nearby[0])
				if !slices.Equal(m.widths[:exactTerms], m.nearby[:exactTerms]) {
					t.Fatalf("the widths are %v, and by brute force %v", m.widths, m.nearby)
				}
			}
			check.Equal(t, "global sensitivity", all[0].globalWidth, global)
		})
	}
}

func TestFirstWidthIsTheLocalSensitivity(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Bare(t, 16)
		q := rapid.SampledFrom(queries).Draw(t, "query")
		found := check.Must(audit.LocalSensitivity(g, dp.Edge, audit.Count(func(g *graph.Graph) int {
			return int(count(q, g).Int64())
		})))
		check.Equal(t, "I₀", float64(widthsOf(q, g).At(0).Int64()), found.Value)
	})
}

func TestShortcutsMatchAllPairs(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Bare(t, 40)
		step := rapid.IntRange(0, 80).Draw(t, "t")
		n, triangles, stars := g.NumNodes(), 0, 0
		for u := range n {
			for v := range u {
				a, du, dv := 0, 0, 0
				for w := range n {
					x := w != v && g.HasEdge(u, w)
					y := w != u && g.HasEdge(v, w)
					a += bit(x && y)
					du += bit(x)
					dv += bit(y)
				}
				triangles = max(triangles, min(n-2, a+(step+min(step, du+dv-2*a))/2))
				for toU := range step + 1 {
					p, q := min(n-2, du+toU), min(n-2, dv+step-toU)
					stars = max(stars, p*(p-1)/2+q*(q-1)/2)
				}
			}
		}
		check.Equal(t, "triangles", widthsOf(dp.Triangles(), g).At(step).Int64(), int64(triangles))
		check.Equal(t, "3-stars", widthsOf(dp.Stars(3), g).At(step).Int64(), int64(stars))
	})
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// The ring abcd has two triangles on each edge. Its diagonal a-c defeats the published bound on growth.
func TestWidthsHoldNearTheRingWithTips(t *testing.T) {
	ring := testgraph.Parse("a c a-b-c-d-a a-e-b-f-a b-g-c-h-b c-i-d-j-c d-k-a-l-d")
	for _, q := range queries {
		measure := func(g *graph.Graph) []int64 { return firstWidths(q, g) }
		if found := check.Must(audit.Climb(t.Context(), ring, dp.Edge, 500, measure, overreach)); found.Value > 0 {
			t.Errorf("%v: a width passes its neighbour's next by %v", q, found)
		}
	}
}

func TestKTriangleWidthsAreExactBeyondFloats(t *testing.T) {
	g := testgraph.Joined(90, func(u, v int) bool { return (u*u+v)%11 != 0 || u > 80 })
	q := dp.KTriangles(20)
	most := new(big.Int)
	before := count(q, g)
	for _, other := range check.Must(audit.Neighbors(g, dp.Edge)) {
		if change := new(big.Int).Sub(count(q, other), before); change.CmpAbs(most) > 0 {
			most.Abs(change)
		}
	}
	check.Equal(t, "more than 53 bits", most.BitLen() > 53, true)
	check.Equal(t, "I₀", widthsOf(q, g).At(0).String(), most.String())
}

func TestSumsAndPeaksReachPastTheKeptTerms(t *testing.T) {
	g := testgraph.Parse("a-b-c d e f g h")
	sum, peak := int64(0), 0.0
	for step := range 40 {
		check.Equal(t, "sum", local.Stars(g, 3).Sum(step).Int64(), sum)
		width := local.Stars(g, 3).At(step).Int64()
		sum, peak = sum+width, max(peak, float64(width)*math.Exp(-0.1*float64(step)))
	}
	check.Near(t, "peak", math.Exp(local.Stars(g, 3).LogPeak(0.1)), peak, 1e-9)
	check.Equal(t, "last width", local.Stars(g, 3).At(1e9).Int64(), 2*num.Binomial(6, 2).Int64())
}

// Without declared nodes, the widths must hold between edge lists, whose numbers of nodes differ.
func TestWidthsOfEdgeListsHoldAndIgnoreIsolatedNodes(t *testing.T) {
	type measured struct {
		count  int64
		widths []int64
	}
	unsoundness := func(a, b measured) float64 {
		return max(overreach(a.widths, b.widths), float64(b.count-a.count-a.widths[0]),
			float64(a.count-b.count-a.widths[0]))
	}
	for _, q := range queries {
		t.Run(q.String(), func(t *testing.T) {
			t.Parallel()
			measure := func(g *graph.Graph) measured {
				m := measured{count: count(q, g).Int64()}
				widths := widthsOf(q, g)
				for step := range 12 {
					m.widths = append(m.widths, widths.At(step).Int64())
				}
				return m
			}
			found := check.Must(audit.Worst(t.Context(), 6, dp.Edge, func(g *graph.Graph) measured {
				m := measure(testgraph.EdgeListed(g))
				padded := measure(testgraph.Own(g).WithNodeSource(graph.FromEdges))
				if !slices.Equal(m.widths, padded.widths) {
					t.Fatalf("the widths are %v, and with isolated nodes %v", m.widths, padded.widths)
				}
				return m
			}, unsoundness))
			if found.Value > 0 {
				t.Errorf("unsound by %v", found)
			}
			twin := check.Must(audit.Worst(t.Context(), 6, dp.Edge, func(g *graph.Graph) measured {
				return measure(testgraph.EdgeListed(g).WithNodeSource(graph.Declared))
			}, unsoundness))
			if twin.Value <= 0 {
				t.Errorf("the cap for n nodes is not caught: %v", twin)
			}
		})
	}
}

func TestThePeakOfAnEdgeListIsThatOfAllItsTerms(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.EdgeListed(testgraph.Bare(t, 12))
		q := rapid.SampledFrom(queries).Draw(t, "query")
		decay := rapid.SampledFrom([]float64{0.02, 0.3, 50}).Draw(t, "decay")
		widths := widthsOf(q, g)
		peak := math.Inf(-1)
		for step := range 1000 {
			peak = max(peak, math.Log(float64(widths.At(step).Int64()))-decay*float64(step))
		}
		check.Near(t, "peak", widthsOf(q, g).LogPeak(decay), peak, 1e-9)
	})
}
