package private

// Neighbours: Edge.
//
// A twentieth of ε is spent on the largest degree, and another on the number of edges. Each has sensitivity 1. The
// first, with a margin, gives a bound D. The rest goes to the edges counted by their ends' degrees, among the nodes
// of degree at most D. Every cell up to D gets noise, the empty ones too.
//
// A new edge adds at most 1 to its own cell. An end of degree below D moves each of its other edges to another cell,
// which is 2(D − 1) at most. An end of degree D takes its D edges out of the table, and keeps the new one out too. An
// end above D changes nothing. So the table moves by at most max(4D − 3, 2D), whether or not D bounds the degrees.

import (
	"context"
	"math"
	"math/rand/v2"
	"sort"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// mostJointDegree holds the table to eight million cells.
const mostJointDegree = 4096

// jointDegreeEdges returns the edges of [DPdK] for d = 2.
func jointDegreeEdges(ctx context.Context, g *graph.Graph, budget *dp.Budget) ([]graph.Edge, error) {
	forLargest := budget.Take("the largest degree", 5)
	margin := math.Floor(3 / forLargest.Epsilon()) // The noise takes away more about one time in 40.
	largest, err := forLargest.Count(len(stats.DegreeCounts(g))-1, 1)
	if err != nil {
		return nil, err
	}
	total, err := budget.Take("the number of edges", 5).Count(g.NumEdges(), 1)
	if err != nil {
		return nil, err
	}
	bound := int(max(1, min(largest+margin, float64(g.NumNodes()-1), mostJointDegree)))
	counts, err := noisyJointDegrees(g, bound, budget.Rest("the edges between each two degrees"))
	if err != nil {
		return nil, err
	}
	rng := ordinary(budget.Source()).Rand()
	table := newJointTable(counts, bound, rng).repaired(g.NumNodes(), int(max(0, total)))
	if err := limits.CheckSize(g.NumNodes(), float64(num.Sum(table.stubs(0)))/2, 0); err != nil {
		return nil, err
	}
	return table.match(ctx, g.NumNodes(), rng)
}

// jointDegrees counts the edges between the degrees k ≤ l, from 1 to the bound, at index l(l−1)/2 + k − 1.
func jointDegrees(g *graph.Graph, bound int) []int {
	counts := make([]int, num.Pairs(bound+1))
	for e := range g.Edges() {
		if k, l := g.Degree(int(e.U)), g.Degree(int(e.V)); max(k, l) <= bound {
			counts[num.Pairs(max(k, l))+min(k, l)-1]++
		}
	}
	return counts
}

func jointSensitivity(bound int) int { return max(4*bound-3, 2*bound) }

func noisyJointDegrees(g *graph.Graph, bound int, budget *dp.Budget) ([]int, error) {
	counts := jointDegrees(g, bound)
	return counts, budget.Perturb(counts, jointSensitivity(bound))
}

// A jointTable holds the cells of a joint degree distribution that have edges.
type jointTable struct {
	bound int
	cells []jointCell
}

// A jointCell counts its edges in [jointSteps] steps each, with a random remainder. So
// to take less than a whole edge from every cell takes one from a random share of them.
type jointCell struct {
	k, l  int32
	steps int
}

const jointSteps = 256

// edges returns what is left when so many steps are taken away.
func (c jointCell) edges(less int) int { return max(0, c.steps-less) / jointSteps }

func newJointTable(counts []int, bound int, rng *rand.Rand) jointTable {
	t := jointTable{bound: bound}
	for l := 1; l <= bound; l++ {
		for i, count := range counts[num.Pairs(l):][:l] {
			if count > 0 {
				t.cells = append(t.cells, jointCell{int32(i + 1), int32(l), count*jointSteps + rng.IntN(jointSteps)})
			}
		}
	}
	return t
}

// stubs returns the ends of edges at each degree, when so many steps are taken from each cell.
func (t jointTable) stubs(less int) []int {
	stubs := make([]int, t.bound+1)
	for _, c := range t.cells {
		stubs[c.k] += c.edges(less)
		stubs[c.l] += c.edges(less)
	}
	return stubs
}

// repaired takes the same from every cell: the least that leaves at most m edges, which need at most n nodes.
func (t jointTable) repaired(n, m int) jointTable {
	most := 0
	for _, c := range t.cells {
		most = max(most, c.steps)
	}
	less := sort.Search(most, func(less int) bool {
		stubs, nodes := t.stubs(less), 0
		for k := 1; k <= t.bound; k++ {
			nodes += parallel.Count(stubs[k], k)
		}
		return nodes <= n && num.Sum(stubs) <= 2*m
	})
	left := jointTable{bound: t.bound}
	for _, c := range t.cells {
		if c.edges(less) > 0 {
			left.cells = append(left.cells, jointCell{c.k, c.l, c.steps - less})
		}
	}
	return left
}

// match gives each degree the nodes that its stubs need, and joins random stubs cell by cell.
// The rest of a cell is dropped once several draws in a row give only loops and repeats.
func (t jointTable) match(ctx context.Context, n int, rng *rand.Rand) (edges []graph.Edge, err error) {
	const draws = 16
	unused := rng.Perm(n)
	free := make([][]int32, t.bound+1) // The stubs of each degree.
	for k, count := range t.stubs(0) {
		size := parallel.Count(count, max(1, k))
		for i := range count {
			free[k] = append(free[k], int32(unused[i%size]))
		}
		unused = unused[size:]
	}
	take := func(k int32) int32 {
		i, last := rng.IntN(len(free[k])), len(free[k])-1
		v := free[k][i]
		free[k][i] = free[k][last]
		free[k] = free[k][:last]
		return v
	}
	made := map[graph.Edge]bool{}
	for _, c := range t.cells {
		for lacks, failures := c.edges(0), 0; lacks > 0 && failures < draws && ctx.Err() == nil; {
			u := take(c.k)
			v := take(c.l)
			if e := pairs.Of(int(u), int(v)); u != v && !made[e] {
				made[e] = true
				edges = append(edges, e)
				lacks, failures = lacks-1, 0
				continue
			}
			free[c.k] = append(free[c.k], u)
			free[c.l] = append(free[c.l], v)
			failures++
		}
	}
	return edges, ctx.Err()
}
