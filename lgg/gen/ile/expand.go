package ile

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// farChance is the probability of proposing an edge between children of nodes two steps apart.
const farChance = 0.5

// An expansion is a coarse graph with some nodes split in two, and the edges that
// the finer graph might have. It has a decision for each node, whether it splits
// next, and then one for each candidate, whether it stays. Yes is 1 and no is −1.
type expansion struct {
	coarse     *graph.Graph
	parent     []int32 // Of each node, in the coarse graph.
	children   [][]int32
	candidates []graph.Edge
	splits     int // How many of the nodes split next.
	target     int // The number of nodes at the finest level.

	spectrum []float32 // The coarse graph's spectral features, once it is in a batch.
	walks    walks
	truth    []float32 // In training, the true decisions.
}

// expand proposes an edge between siblings and between the children of neighbours.
// At radius 2 it also proposes half of those between children of nodes two steps apart.
func expand(coarse *graph.Graph, parent []int32, radius int, rng *rand.Rand) *expansion {
	x := &expansion{coarse: coarse, parent: parent, children: make([][]int32, coarse.NumNodes())}
	for v, p := range parent {
		x.children[p] = append(x.children[p], int32(v))
	}
	propose := func(p, q int32, chance float64) {
		for _, u := range x.children[p] {
			for _, v := range x.children[q] {
				if u < v && (chance == 1 || rng.Float64() < chance) {
					x.candidates = append(x.candidates, graph.Edge{U: u, V: v})
				}
			}
		}
	}
	reachedFrom := slices.Repeat([]int32{-1}, coarse.NumNodes())
	for p := range int32(coarse.NumNodes()) {
		reach := func(nodes []int32, chance float64) {
			for _, q := range nodes {
				if reachedFrom[q] != p {
					reachedFrom[q] = p
					propose(p, q, chance)
				}
			}
		}
		reach([]int32{p}, 1)
		reach(coarse.Neighbors(int(p)), 1)
		if radius == 2 {
			for _, q := range coarse.Neighbors(int(p)) {
				reach(coarse.Neighbors(int(q)), farChance)
			}
		}
	}
	x.walks = x.findWalks()
	return x
}

func (x *expansion) nodes() int { return len(x.parent) }

func (x *expansion) decisions() int { return x.nodes() + len(x.candidates) }

// refined returns the finer graph, of the candidates with a positive score. It also
// returns the parents of the next expansion, in which the nodes that score highest
// are split, so that the size is exactly as planned.
func (x *expansion) refined(scores []float32) (fine *graph.Graph, parent []int32) {
	var edges []graph.Edge
	for i, e := range x.candidates {
		if scores[x.nodes()+i] > 0 {
			edges = append(edges, e)
		}
	}
	for v := range int32(x.nodes()) {
		parent = append(parent, v)
	}
	ranked := slices.Clone(parent)
	slices.SortStableFunc(ranked, func(u, v int32) int { return cmp.Compare(scores[v], scores[u]) })
	return smallgraph.New(x.nodes(), edges), append(parent, ranked[:x.splits]...)
}

// undo returns the expansion that undoes the contraction of fine into coarse, with its true decisions.
func undo(fine, coarse level, radius int, rng *rand.Rand) *expansion {
	x := expand(coarse.Graph, coarse.parent, radius, rng)
	x.truth = slices.Repeat([]float32{-1}, x.decisions())
	seen := make([]bool, x.nodes())
	for _, v := range fine.parent {
		if seen[v] {
			x.truth[v] = 1
			x.splits++
		}
		seen[v] = true
	}
	for i, e := range x.candidates {
		if fine.HasEdge(int(e.U), int(e.V)) {
			x.truth[x.nodes()+i] = 1
		}
	}
	return x
}

// parents returns the coarse nodes at the two ends of a decision, which for a node are the same.
func (x *expansion) parents(decision int) (p, q int32) {
	if decision < x.nodes() {
		return x.parent[decision], x.parent[decision]
	}
	e := x.candidates[decision-x.nodes()]
	return x.parent[e.U], x.parent[e.V]
}

// conditioning returns the GNN's conditioning: the next level's reduction fraction, in units of the
// largest, and a sinusoidal positional encoding of the final size with the given width.
func (x *expansion) conditioning(width int) []float32 {
	values := []float32{float32(x.splits) / float32(x.nodes()+x.splits) / maxReduction}
	for i := range width {
		angle := float64(x.target) * math.Pow(1e-4, float64(i/2*2)/float64(width))
		values = append(values, float32(math.Sin(angle+float64(i%2)*math.Pi/2)/math.Sqrt(float64(width))))
	}
	return values
}
