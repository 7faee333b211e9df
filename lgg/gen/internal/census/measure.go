package census

// Neighbours: Node, with its row and its edges.
//
// The edges are shuffled once, and π_θ is the projection of package dp, in that order. Each measurement is a vector of
// whole numbers with discrete Gaussian noise on every entry, and their shares of ρ add up. One node moves them, in L2
// distance, by at most:
//
//	the edges of π_t                                              t
//	the degrees of π_θ, summed in blocks of widths w              √(Σw² + 2θ·max w + θ²)
//	the degrees of π_θ, summed by the groups of one column        2θ
//	the edges within each side of one column, and those across    √2·θ
//	the packed triangles of a thinned graph                       τ + gap + 1
//
// A new node brings a degree of at most θ, and moves the other degrees by at most θ in all. A block counts the part
// of each degree that lies between its two ends, so the node's own degree adds at most w to each block, and the others
// add a vector whose L1 norm is at most θ. By group, each of the two is such a vector. The edges of each side, and
// those across, are projected by themselves, and a node has edges in only two of those projections. The thinning
// tosses a coin for each edge, so neighbours can share the coins of the edges that they share.
//
// A node's group and side follow from its own row. Every cap, block, rate, group and side comes from values that
// already have their noise, and never from the true number of nodes or edges.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// The shares, in per cent, of the measurements by column and of the triangles. The degrees have the rest,
const activityShare, mixingShare, triangleShare = 14, 34, 4

// of which the tail has what these two leave.
const scoutShare, blockShare = 10, 50

const mostTheta = 1 << 12

// scoutCaps give a first idea of the degrees, from which the other caps are chosen.
var scoutCaps = []int{1, 2, 8, 32, 128, 512}

// An edgeOrder is some edges among n nodes, in the uniform order in which every projection takes them.
type edgeOrder struct {
	n     int
	edges []graph.Edge
}

func newEdgeOrder(n int, edges []graph.Edge, rng *rand.Rand) edgeOrder {
	rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	return edgeOrder{n, edges}
}

// A count is a vector that is not yet private, with its L2 sensitivity.
type count struct {
	values      []int
	sensitivity float64
}

func (c count) release(budget *dp.Budget) (noisy, error) {
	values, law, err := budget.Gaussian(c.values, c.sensitivity)
	return noisy{values, law.Deviation()}, err
}

// measure spends the budget on g's skeleton.
func (m *Model) measure(ctx context.Context, g *graph.Graph, budget *dp.Budget) error {
	order := edgeOrder{g.NumNodes(), dp.ShuffledEdges(g, budget.Source())}
	traits := m.traitsOf(g.Table())
	forActivity := budget.Take("the degrees by column", min(len(traits), 1)*activityShare)
	forMixing := budget.Take("the edges by column", min(len(traits), 1)*mixingShare)
	forTriangles := budget.Take("the triangles", triangleShare)
	if err := m.measureDegrees(order, budget.Rest("the degrees")); err != nil {
		return err
	}
	m.Activity.Theta = m.columnCap(forActivity, len(traits), activitySignal)
	degrees := dp.CappedDegrees(order.n, order.edges, m.Activity.Theta)
	byGroup := func(t trait) count { return activity(degrees, t, m.Activity.Theta) }
	if err := m.Activity.measure(traits, forActivity, byGroup); err != nil {
		return err
	}
	m.chooseCuts(random.Seed(budget.Source().Rand().Uint64()))
	m.giveSides(traits)
	m.Mixing.Theta = m.columnCap(forMixing, len(traits), mixingSignal)
	bySide := func(t trait) count { return order.mixing(t, m.Mixing.Theta) }
	if err := m.Mixing.measure(traits, forMixing, bySide); err != nil {
		return err
	}
	return m.measureTriangles(ctx, order, forTriangles)
}

func (b *byColumn) measure(traits []trait, budget *dp.Budget, counted func(trait) count) error {
	if traits == nil {
		return nil
	}
	for i, step := range budget.Split("a column", len(traits)) {
		counts, err := counted(traits[i]).release(step)
		if err != nil {
			return err
		}
		b.Counts = append(b.Counts, counts)
	}
	return nil
}

// The sum of the capped degrees that is wanted, in units of the cap over a column's ε.
const activitySignal, mixingSignal = 200, 190

// columnCap returns the cap for a budget that so many columns share. A low one has the least noise for what it keeps,
// and a high one sees the hubs' edges. So it starts above most degrees, and rises while the signal is as wanted.
func (m *Model) columnCap(budget *dp.Budget, columns int, wanted float64) int {
	signal := m.Table.Size() * budget.Epsilon() / math.Sqrt(float64(max(1, columns)))
	theta := min(max(2, m.Degrees.quantile(0.8)), mostTheta)
	for most := min(m.Degrees.quantile(0.998), mostTheta); theta < most; {
		higher := theta + (theta+3)/4
		if signal*m.Degrees.cappedMean(higher) < wanted*float64(higher) {
			break
		}
		theta = higher
	}
	return theta
}

// measureDegrees chooses θ from a rough ladder of caps. It then measures the degrees up to θ in blocks, and those
// beyond by a ladder of larger caps.
func (m *Model) measureDegrees(order edgeOrder, budget *dp.Budget) error {
	seen := degreeEvidence{nodes: m.Table.Size()}
	if err := seen.addLadder(order, scoutCaps, budget.Take("a first look", scoutShare)); err != nil {
		return err
	}
	forBlocks := budget.Take("the lower degrees", blockShare)
	theta := chooseTheta(seen.fit(), seen.nodes*forBlocks.Epsilon())
	seen.ends = blockEnds(theta)
	var err error
	if seen.blocks, err = order.blocks(seen.ends).release(forBlocks); err != nil {
		return err
	}
	tail := []int{2 * theta, 4 * theta, 12 * theta}
	if err := seen.addLadder(order, tail, budget.Rest("the higher degrees")); err != nil {
		return err
	}
	m.Degrees = seen.fit()
	return nil
}

func (e *degreeEvidence) addLadder(order edgeOrder, caps []int, budget *dp.Budget) error {
	for i, step := range budget.Split("the edges under a cap", len(caps)) {
		edges, err := order.under(caps[i]).release(step)
		if err != nil {
			return err
		}
		e.ladder = append(e.ladder, rung{caps[i], edges})
	}
	return nil
}

// chooseTheta returns the largest cap whose noise leaves each block of degrees within about 2.5% of the nodes, given
// the number of nodes times the blocks' ε. It is no larger than nearly all degrees, and no smaller than most.
func chooseTheta(rough degreeLaw, signal float64) int {
	theta := min(int(signal/55), rough.quantile(0.995))
	return min(max(theta, rough.quantile(0.75), 4), mostTheta)
}

// blockEnds returns the upper ends of blocks that widen by about a third, of which the last is θ.
func blockEnds(theta int) (ends []int) {
	for end := theta; end > 0; end = min(end-1, int(math.Round(0.73*float64(end)))) {
		ends = append(ends, end)
	}
	slices.Reverse(ends)
	return ends
}

// under counts the edges of π_t.
func (o edgeOrder) under(t int) count { return o.byCell(1, t, func(int) int { return 0 }) }

// byCell counts the edges of each cell under a cap, where a node may have edges in every cell.
func (o edgeOrder) byCell(cells, theta int, cellOf func(edge int) int) count {
	counts := dp.CappedCounts(o.n, o.edges, cellOf, slices.Repeat([]int{theta}, cells))
	return count{counts, float64(theta) * math.Sqrt(float64(cells))}
}

// blocks sums, for each block, the parts of the degrees of π_θ that lie in it. The last end is θ.
func (o edgeOrder) blocks(ends []int) count {
	theta := ends[len(ends)-1]
	above := make([]int, theta+1)
	for _, degree := range dp.CappedDegrees(o.n, o.edges, theta) {
		above[degree]++
	}
	for degree := theta - 1; degree >= 0; degree-- {
		above[degree] += above[degree+1]
	}
	sums, from := make([]int, len(ends)), 0
	squares, widest := 0, 0
	for i, end := range ends {
		sums[i] = num.Sum(above[from+1 : end+1])
		squares += (end - from) * (end - from)
		widest, from = max(widest, end-from), end
	}
	return count{sums, math.Sqrt(float64(squares + 2*theta*widest + theta*theta))}
}

// activity sums the degrees of π_θ in each of a trait's groups.
func activity(degrees []int32, t trait, theta int) count {
	sums := make([]int, t.groups.count)
	for v, degree := range degrees {
		sums[t.groups.of[t.cell[v]]] += int(degree)
	}
	return count{sums, 2 * float64(theta)}
}

// mixing counts under a cap the edges within each of a trait's sides, and then those across.
func (o edgeOrder) mixing(t trait, theta int) count {
	across := t.sides.count
	c := o.byCell(across+1, theta, func(i int) int {
		if side := t.side(o.edges[i].U); side == t.side(o.edges[i].V) {
			return int(side)
		}
		return across
	})
	c.sensitivity = math.Sqrt2 * float64(theta)
	return c
}

// A packing is the number of triangles, with at most Tau on a node, in a graph whose edges are each kept at the Rate.
type packing struct {
	Rate  float64 `json:"rate"`
	Tau   int     `json:"tau"`
	Count noisy   `json:"count"`
}

// measureTriangles thins the graph to a mean degree of 12, which bounds the time. The cap grows with the budget.
func (m *Model) measureTriangles(ctx context.Context, order edgeOrder, budget *dp.Budget) error {
	signal := m.Table.Size() * budget.Epsilon()
	p := packing{Rate: min(1, 12/m.Degrees.mean()), Tau: int(min(max(signal/50, 2), 64))}
	gap := int(min(max(signal/150, 2), 1<<20))
	packed, err := p.count(ctx, order, gap, budget.Source().Rand())
	if err != nil {
		return err
	}
	p.Count, err = packed.release(budget)
	m.Triangles = p
	return err
}

func (p packing) count(ctx context.Context, order edgeOrder, gap int, rng *rand.Rand) (count, error) {
	var kept []graph.Edge
	for _, e := range order.edges {
		if rng.Float64() < p.Rate {
			kept = append(kept, e)
		}
	}
	thinned, err := graph.New(order.n, kept)
	if err != nil {
		return count{}, err
	}
	packed, sensitivity, err := dp.PackedTriangles(ctx, thinned, p.Tau, gap)
	return count{[]int{packed}, float64(sensitivity)}, err
}
