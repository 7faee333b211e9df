package condense

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A powerLaw is what sparsification keeps of the original's degrees.
type powerLaw struct {
	Exponent   float64 `json:"exponent"` // 0 if the degrees are all equal.
	MeanDegree float64 `json:"mean_degree"`
}

func fitPowerLaw(g *graph.Graph) *powerLaw {
	law := &powerLaw{MeanDegree: 2 * float64(g.NumEdges()) / float64(g.NumNodes())}
	if exponent, ok := stats.PowerLawExponent(g).Float(); ok {
		law.Exponent = exponent
	}
	return law
}

func (p powerLaw) edges(n int) int {
	return int(math.Round(min(p.MeanDegree, float64(n-1)) * float64(n) / 2))
}

// picks returns how many neighbours each of n nodes picks, the most first: draws
// from the law on [1, n − 1], scaled and rounded up to make the mean degree.
func (p powerLaw) picks(n int, rng *rand.Rand) []int {
	chances, draws := []float64{1}, make([]float64, n)
	for degree := 2; degree < n && p.Exponent > 0; degree++ {
		chances = append(chances, math.Pow(float64(degree), -p.Exponent))
	}
	law := random.NewWeighted(chances)
	for i := range draws {
		draws[i] = float64(1 + law.Pick(rng.Uint64()))
	}
	slices.Sort(draws)
	slices.Reverse(draws)
	const fineness = 1 << 20
	picks := make([]int, n)
	enough := func(scale int) bool {
		for rank, draw := range draws { // Those before a node may all have picked it.
			picks[rank] = min(int(math.Ceil(draw*float64(scale)/fineness)), max(1, n-1-rank))
		}
		return num.Sum(picks) >= p.edges(n)
	}
	enough(sort.Search(n*fineness, enough))
	return picks
}

// sparsify returns an unweighted graph with the law's mean degree. The nodes with
// the largest sums of weights pick the most neighbours, without replacement and in
// proportion to the weights. One that has too few goes on to its neighbours' neighbours.
//
// Reference: LGGBench, section 4.1, which gives the law and leaves the rest open.
func (p powerLaw) sparsify(ctx context.Context, weighted *graph.Graph, src random.Source) (*graph.Graph, error) {
	n, rng := weighted.NumNodes(), src.Rand()
	order, sums := src.For("ties").Shuffled(n), make([]float64, n)
	for v := range sums {
		sums[v] = floats.Sum(weighted.Weights(v))
	}
	slices.SortStableFunc(order, func(u, v int32) int { return cmp.Compare(sums[v], sums[u]) })
	var edges []graph.Edge
	pickedBy, owed := make([][]int32, n), 0
	for rank, picks := range p.picks(n, rng) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		u, wanted := order[rank], min(picks+owed, p.edges(n)-len(edges))
		picked := pickNear(weighted, u, wanted, pickedBy[u], rng)
		for _, v := range picked {
			edges = append(edges, graph.Edge{U: u, V: v})
			pickedBy[v] = append(pickedBy[v], u)
		}
		owed = wanted - len(picked)
	}
	return graph.New(n, edges)
}

// A reach is a node, and the weight of the shortest paths to it.
type reach struct {
	node        int32
	weight, key float64
}

// pickNear draws up to so many nodes, other than the taken ones, from u's neighbours and then from further rings.
func pickNear(g *graph.Graph, u int32, count int, taken []int32, rng *rand.Rand) (picked []int32) {
	slices.Sort(taken)
	seen := map[int32]bool{u: true}
	for ring := []reach{{node: u, weight: 1}}; len(ring) > 0 && len(picked) < count; {
		ring = nextRing(g, ring, seen)
		for i, r := range ring { // The first of exponential clocks to ring is a draw by their rates.
			ring[i].key = rng.ExpFloat64() / r.weight
		}
		slices.SortFunc(ring, func(a, b reach) int { return cmp.Compare(a.key, b.key) })
		for _, r := range ring {
			if _, isTaken := slices.BinarySearch(taken, r.node); !isTaken && len(picked) < count {
				picked = append(picked, r.node)
			}
		}
	}
	return picked
}

func nextRing(g *graph.Graph, ring []reach, seen map[int32]bool) (next []reach) {
	places := map[int32]int{}
	for _, r := range ring {
		for i, v := range g.Neighbors(int(r.node)) {
			if !seen[v] {
				seen[v] = true
				places[v] = len(next)
				next = append(next, reach{node: v})
			}
			if place, isNew := places[v]; isNew {
				next[place].weight += r.weight * g.Weights(int(r.node))[i]
			}
		}
	}
	return next
}
