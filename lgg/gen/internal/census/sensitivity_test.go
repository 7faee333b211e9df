package census

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen/internal/mst"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// chance is a random number that neighbouring graphs share, since it depends only on ids.
func chance(salt int, ids ...string) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, salt, ids)
	return random.Seed(hash.Sum64()).Rand().Uint64()
}

// A world is a way to give any small graph an order of its edges, a column, and rows that repeat and have a direction.
type world struct {
	salt    int
	chances map[[3]string]uint64
}

func (w world) chance(purpose, a, b string) uint64 {
	key := [3]string{purpose, a, b}
	if _, found := w.chances[key]; !found {
		w.chances[key] = chance(w.salt, key[:]...)
	}
	return w.chances[key]
}

func (w world) ofArc(purpose string, g *graph.Graph, e graph.Edge) uint64 {
	return w.chance(purpose, g.ID(int(e.U)), g.ID(int(e.V)))
}

func (w world) ordered(g *graph.Graph, edges []graph.Edge) edgeOrder {
	edges = slices.Clone(edges)
	slices.SortStableFunc(edges, func(a, b graph.Edge) int {
		return int(w.ofArc("order", g, a)>>2) - int(w.ofArc("order", g, b)>>2)
	})
	return edgeOrder{g.NumNodes(), edges}
}

func (w world) pairs(g *graph.Graph) edgeOrder {
	var edges []graph.Edge
	for e := range g.Edges() {
		edges = append(edges, e)
	}
	return w.ordered(g, edges)
}

// rows gives each edge one arc or two, and each arc from one to three rows.
func (w world) rows(g *graph.Graph) (rows []graph.Edge) {
	for e := range g.Edges() {
		for way, arc := range []graph.Edge{e, {U: e.V, V: e.U}} {
			if w.ofArc("ways", g, e)%3 != uint64(way) {
				rows = append(rows, slices.Repeat([]graph.Edge{arc}, 1+int(w.ofArc("repeats", g, arc)%3))...)
			}
		}
	}
	return rows
}

func (w world) trait(g *graph.Graph) trait {
	t := trait{Variable: mst.Variable{Shares: make([]float64, 3), Missing: -1}}
	t.groups, t.sides = t.dividedAt(), t.dividedAt()
	for v := range g.NumNodes() {
		t.cell = append(t.cell, int32(w.chance("cell", g.ID(v), "")%5/2))
	}
	return t
}

// measurements has each measurement at a cap.
var measurements = map[string]func(w world, g *graph.Graph, theta int) count{
	"edges": func(w world, g *graph.Graph, theta int) count { return w.pairs(g).under(theta) },
	"blocks": func(w world, g *graph.Graph, theta int) count {
		return w.pairs(g).blocks(slices.Compact([]int{1, theta}))
	},
	"activity": func(w world, g *graph.Graph, theta int) count {
		return activity(dp.CappedDegrees(g.NumNodes(), w.pairs(g).edges, theta), w.trait(g), theta)
	},
	"mixing": func(w world, g *graph.Graph, theta int) count { return w.pairs(g).mixing(w.trait(g), theta) },
	"mutual": func(w world, g *graph.Graph, theta int) count {
		arcs, _ := arcsOf(w.rows(g), true)
		return w.pairs(g).mutual(arcs, theta)
	},
	"lopsided": func(w world, g *graph.Graph, theta int) count {
		arcs, _ := arcsOf(w.rows(g), true)
		return w.ordered(g, arcs).lopsided(theta)
	},
	"repeats": func(w world, g *graph.Graph, theta int) count {
		arcs, repeats := arcsOf(w.rows(g), true)
		order := w.ordered(g, arcs)
		inOrder := make([]int, len(arcs))
		for i, arc := range order.edges {
			inOrder[i] = repeats[slices.Index(arcs, arc)]
		}
		return order.repeated(inOrder, theta)
	},
	"cells of rows": func(w world, g *graph.Graph, theta int) count {
		order := w.ordered(g, w.rows(g))
		return order.byCell(2, theta, func(row int) int { return int(w.ofArc("cell", g, order.edges[row]) % 2) })
	},
}

// usedShare returns the most of its claimed sensitivity by which a measurement differs between small neighbours.
func usedShare(t *testing.T, nodes int, measure func(*graph.Graph) count) audit.Finding {
	t.Helper()
	return check.Must(audit.Worst(t.Context(), nodes, dp.Node, measure, func(a, b count) float64 {
		return floats.Distance(asFloats(a.values), asFloats(b.values), 2) / a.sensitivity
	}))
}

func TestNoSmallNeighborsExceedASensitivity(t *testing.T) {
	for name, measure := range measurements {
		most := 0.0
		for salt := range 6 {
			w := world{salt, map[[3]string]uint64{}}
			found := usedShare(t, 5, func(g *graph.Graph) count { return measure(w, g, 1+salt%3) })
			if found.Value > 1+1e-9 {
				t.Errorf("%s, in world %d: %v", name, salt, found)
			}
			most = max(most, found.Value)
		}
		if most < 0.6 { // A claim of half as much must be refuted.
			t.Errorf("%s used only %.2f of its sensitivity", name, most)
		}
	}
}

func TestNoSmallNeighborsExceedThePackingsSensitivity(t *testing.T) {
	for _, tau := range []int{1, 4} {
		found := usedShare(t, 5, func(g *graph.Graph) count {
			order := world{0, map[[3]string]uint64{}}.pairs(g)
			return check.Must(packing{Rate: 1, Tau: tau}.count(t.Context(), order, 1, random.Seed(1).Rand()))
		})
		if found.Value > 1 || found.Value < 0.3 {
			t.Errorf("at τ = %d: %v", tau, found)
		}
	}
}

// One projection, divided among the cells afterwards, lets a node at the end of a path change the cell of every edge.
func TestASharedProjectionWouldExceedTheSensitivity(t *testing.T) {
	var path []graph.Edge
	for v := range int32(99) {
		path = append(path, graph.Edge{U: v, V: v + 1})
	}
	var own, shared [2][]float64
	for side, edges := range [][]graph.Edge{path, path[1:]} {
		own[side] = asFloats(edgeOrder{100, edges}.byCell(2, 1, func(i int) int { return int(edges[i].U % 2) }).values)
		shared[side] = make([]float64, 2)
		for i, e := range edges {
			before, after := edgeOrder{100, edges[:i]}.under(1), edgeOrder{100, edges[:i+1]}.under(1)
			shared[side][e.U%2] += float64(after.values[0] - before.values[0])
		}
	}
	check.Equal(t, "each cell by itself", floats.Distance(own[0], own[1], 1), 1)
	check.Equal(t, "one shared projection", floats.Distance(shared[0], shared[1], 1), 99)
}

// Each audit fails by chance in under one run in a million. It looks along the way that the node moves the counts.
func TestAuditsPassEachMeasurementAndCatchItsTwin(t *testing.T) {
	const theta = 3
	claim := dp.Guarantee{Unit: dp.Node, Epsilon: 1, Delta: 1e-4}
	with := testgraph.Joined(16, func(u, v int) bool { return u == 0 || u%3 == 1 && v == u+1 })
	without := check.Must(with.WithoutNode("0"))
	w := world{1, map[[3]string]uint64{}}
	counts := map[string][2]count{}
	for name, measure := range measurements {
		counts[name] = [2]count{measure(w, with, theta), measure(w, without, theta)}
	}
	packed := func(g *graph.Graph) count {
		return check.Must(packing{Rate: 1, Tau: 5}.count(t.Context(), w.pairs(g), 1, random.Seed(1).Rand()))
	}
	counts["triangles"] = [2]count{packed(with), packed(without)}
	for name, pair := range counts {
		way := floats.SubTo(asFloats(pair[0].values), asFloats(pair[0].values), asFloats(pair[1].values))
		for _, noiseShare := range []float64{1, 0.1} {
			trial := audit.Trial{A: with, B: without, Runs: 500, Seed: 1}
			verdict := check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
				c := pair[with.NumNodes()-g.NumNodes()]
				c.sensitivity *= noiseShare
				return floats.Dot(way, check.Must(c.release(dp.NewBudget(claim, dp.Concentrated, src))).Values)
			}))
			if verdict.Refuted() != (noiseShare < 1) {
				t.Errorf("%s, with %v of its noise: %v", name, noiseShare, verdict)
			}
		}
	}
}

// The noise of each measurement says what it cost, if the measurement's sensitivity is as it is claimed.
func TestNoiseIsScaledToTheBudget(t *testing.T) {
	claim := dp.Guarantee{Unit: dp.Node, Epsilon: 2, Delta: 1e-6}
	budget := dp.NewBudget(claim, dp.Concentrated, noise.Seeded(random.Seed(1)))
	released := check.Must(count{make([]int, 20_000), 7}.release(budget))
	want := 7 / math.Sqrt(2*dp.Concentrated.Curve(claim).Rho)
	check.Near(t, "the stated deviation", released.Deviation, want, 1e-3)
	// The sample's deviation has a standard error of 0.5%, so it is six of those off in one run in 10⁸.
	check.Near(t, "the deviation", floats.Norm(released.Values, 2)/math.Sqrt(20_000), want, 0.03*want)
}

func TestTheCavityPredictsProjections(t *testing.T) {
	const n = 40_000
	law := degreeLaw{Bands: newBands(300)}
	total := 0.0
	for i, b := range law.Bands {
		law.Bands[i].Share = float64(b.width()) * math.Pow(b.middle()+4, -2.7)
		total += law.Bands[i].Share
	}
	for i := range law.Bands {
		law.Bands[i].Share /= total
	}
	for _, law.Assortativity = range []float64{0, -0.3, 0.3} {
		rng := random.Seed(1).Rand()
		degrees, _ := law.draw(n, rng)
		w := newWiring(degrees, rng)
		w.likenesses = []likeness{w.degreeLikeness()}
		w.likenesses[0].target = law.Assortativity
		w.steer(t.Context())
		for _, theta := range []int{1, 4, 20, 100} {
			simulated := 2 * float64(w.order().under(theta).values[0]) / n
			what := fmt.Sprintf("the mean degree at θ = %d and r = %v", theta, law.Assortativity)
			// The prediction is exact at r = 0. Otherwise its law of far ends is only like the one that the swaps give.
			check.Near(t, what, law.cappedMean(theta), simulated, (0.015+0.03*math.Abs(law.Assortativity))*simulated)
		}
	}
}
