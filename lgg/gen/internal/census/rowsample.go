package census

// All of this is post-processing. It gives each edge its arcs, each arc its rows, and each row its values, so that
// their capped counts are those that were measured. Each of these is drawn independently of the others.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
)

// sample returns g with the relation. Its nodes are so many times the original's.
func (m *rowModel) sample(ctx context.Context, g *graph.Graph, scale float64, src random.Source) (*graph.Graph, error) {
	n, rng := g.NumNodes(), src.Rand()
	arcs := m.orient(g, newEdgeOrder(n, pairs.All(g), rng), scale, rng)
	rows := newEdgeOrder(n, m.repeat(newEdgeOrder(n, arcs, rng), scale, rng), rng)
	r := graph.Relation{
		Name: m.Name, From: m.Set, To: m.Set, Directed: m.Directed, Ends: m.Ends, Weight: m.Weight, Clock: m.Clock,
		Edges: rows.edges,
	}
	for _, c := range m.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shares := newSaturation(rows, c.Theta, scale).shares(c.Counts.denoised())
		r.Table.Columns = append(r.Table.Columns, c.draw(dealt(shares, len(rows.edges), rng), rng))
	}
	if clock, err := r.Table.Column(m.Clock.Column); err == nil {
		r = r.Rows(clock.Sorted(rng.Perm(len(r.Edges)), false))
	}
	set := graph.NodeSet{Name: m.Set, Nodes: make([]int32, n), Table: g.Table()}
	for v := range set.Nodes {
		set.Nodes[v] = int32(v)
	}
	return g.WithRelations([]graph.NodeSet{set}, r)
}

// denoised returns a column's counts without the negative ones, and with about their total. Noise alone does not make
// the last, of the missing values.
func (x noisy) denoised() []float64 {
	last := len(x.Values) - 1
	counts := make([]int, last)
	for i := range counts {
		counts[i] = int(x.Values[i])
	}
	return append(asFloats(num.NormSub(counts)), x.clear()[last])
}

// dealt returns n cells in random order, in the given shares.
func dealt(shares []float64, n int, rng *rand.Rand) []int32 {
	counts := make([]int, len(shares))
	for i, share := range shares {
		counts[i] = int(math.Round(share * (1 << 30)))
	}
	cells := num.Apportion[int32](counts, n)
	rng.Shuffle(n, func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	return cells
}

// A saturation is the capped count of a random share of some edges, at the original's size, and its inverse.
type saturation struct{ countOf, shareOf interp.PiecewiseLinear }

func newSaturation(order edgeOrder, theta int, scale float64) (s saturation) {
	shares := []float64{0, 1.0 / 256, 1.0 / 64, 1.0 / 32, 1.0 / 16, 0.125, 0.25, 0.375, 0.5, 0.75, 1}
	counts := make([]float64, len(shares))
	for i := 1; i < len(shares); i++ {
		first := edgeOrder{order.n, order.edges[:int(shares[i]*float64(len(order.edges)))]}
		counts[i] = max(float64(first.under(theta).values[0])/scale, counts[i-1]*1.001+1e-6)
	}
	_, _ = s.countOf.Fit(shares, counts), s.shareOf.Fit(counts, shares) // Both lists ascend.
	return s
}

// shares returns the shares of the cells that have these capped counts. If all are 0, all but the last are equal.
func (s saturation) shares(counts []float64) []float64 {
	shares := make([]float64, len(counts))
	for i, count := range counts {
		shares[i] = s.shareOf.Predict(count)
	}
	if floats.Sum(shares) == 0 {
		floats.AddConst(1, shares[:len(shares)-1])
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

// orient returns the arcs of g's edges. A one-way edge leans towards its end of higher degree, or away from it.
func (m *rowModel) orient(g *graph.Graph, order edgeOrder, scale float64, rng *rand.Rand) []graph.Edge {
	ways := []float64{1, 0}
	if m.Directed {
		ways = newSaturation(order, m.Theta, scale).shares(m.Mutual.clear())
	}
	var arcs []graph.Edge
	var oneWay []bool
	for i, back := range dealt(ways, len(order.edges), rng) {
		e := order.edges[i]
		arcs, oneWay = append(arcs, e), append(oneWay, back == 0)
		if back == 1 {
			arcs, oneWay = append(arcs, graph.Edge{U: e.V, V: e.U}), append(oneWay, false)
		}
	}
	rise, luck := make([]float64, len(arcs)), make([]float64, len(arcs))
	for i, e := range arcs {
		rise[i] = math.Log(float64(g.Degree(int(e.V))) / float64(g.Degree(int(e.U))))
		luck[i] = rng.NormFloat64()
	}
	leaning := func(lean float64) []graph.Edge {
		turned := slices.Clone(arcs)
		for i, e := range turned {
			if oneWay[i] && lean*rise[i]+luck[i] < 0 {
				turned[i] = graph.Edge{U: e.V, V: e.U}
			}
		}
		return turned
	}
	if !m.Directed || ways[0] == 0 {
		return leaning(0)
	}
	lopsided := func(lean float64) []int { return edgeOrder{order.n, leaning(lean)}.lopsided(m.Theta).values }
	return leaning(m.fitLean(lopsided))
}

// fitLean finds by bisection the lean that tilts the lopsided counts as the original's are, less their noise.
func (m *rowModel) fitLean(lopsided func(lean float64) []int) float64 {
	measured := m.Lopsided.Values
	excess := measured[0] - measured[1]
	wanted := math.Copysign(max(0, math.Abs(excess)-m.Lopsided.Deviation), excess) / max(1, measured[0]+measured[1])
	low, high := -3.0, 3.0
	for range 8 {
		middle := (low + high) / 2
		if own := lopsided(middle); float64(own[0]-own[1]) < wanted*float64(own[0]+own[1]) {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}

// repeat gives each arc a class, and within that a lognormal number of rows, rounded up. Each has one row if noise
// alone could explain the repeats.
func (m *rowModel) repeat(arcs edgeOrder, scale float64, rng *rand.Rand) (rows []graph.Edge) {
	if floats.Sum(m.Repeats.clear()[1:]) == 0 {
		return arcs.edges
	}
	s := newSaturation(arcs, m.Theta, scale)
	law := m.fitRepeats(s)
	for i, class := range dealt(s.shares(m.correctedRepeats(law, s)), len(arcs.edges), rng) {
		least, most := repeatsOf(int(class))
		p := law.CDF(least-1) + rng.Float64()*classShare(law, int(class))
		for range int(min(max(least, math.Ceil(law.Quantile(min(p, 1)))), most)) {
			rows = append(rows, arcs.edges[i])
		}
	}
	return rows
}

// repeatsOf returns the least and the most rows that a copy gives an arc of a class.
func repeatsOf(class int) (least, most float64) {
	if class+1 == len(repeatClasses) {
		return float64(repeatClasses[class]), 1000
	}
	return float64(repeatClasses[class]), float64(repeatClasses[class+1] - 1)
}

func classShare(law distuv.LogNormal, class int) float64 {
	least, most := repeatsOf(class)
	return law.CDF(most) - law.CDF(least-1)
}

// correctedRepeats moves the law's count of each class towards the measured one, as far as that stands above the noise.
// A class that is far emptier than the law says thins all the later ones too, so that no false tail is left.
func (m *rowModel) correctedRepeats(law distuv.LogNormal, s saturation) (counts []float64) {
	thinning := 1.0
	for class, measured := range m.Repeats.Values {
		expected := thinning * s.countOf.Predict(classShare(law, class))
		trust := expected * expected / (expected*expected + m.Repeats.Deviation*m.Repeats.Deviation)
		count := max(0, expected+trust*(measured-expected))
		if count < expected/2 {
			thinning *= count / expected
		}
		counts = append(counts, count)
	}
	return counts
}

// fitRepeats returns the law that best explains the classes' counts, with a weak prior on its spread.
func (m *rowModel) fitRepeats(s saturation) distuv.LogNormal {
	lawOf := func(x []float64) distuv.LogNormal { return distuv.LogNormal{Mu: x[0], Sigma: math.Exp(x[1])} }
	return lawOf(leastSquares([]float64{0, 0, 0}, func(x []float64) []float64 {
		law, level := lawOf(x), math.Exp(x[2]) // The level allows for an error in the number of arcs.
		residuals := []float64{x[0] / 4, x[1] / 0.5, x[2] / 0.2}
		for class, measured := range m.Repeats.Values {
			predicted := level * s.countOf.Predict(classShare(law, class))
			residuals = append(residuals, (predicted-measured)/math.Hypot(m.Repeats.Deviation, 0.03*measured))
		}
		return residuals
	}))
}
