package patch

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// An edgeCut describes the edges between the original's parts.
type edgeCut struct {
	// Stubs has a row for each part, from the smallest up. It gives the cut edges
	// at each of its nodes, from the lowest degree inside the part up.
	Stubs [][]int32  `json:"stubs"`
	Edges [][2]int32 `json:"cut"`   // The quotient graph: the two parts at the ends of each cut edge.
	Inner int        `json:"inner"` // How many edges were not cut.
}

func edgeCutOf(g *graph.Graph, p stats.Partition) edgeCut {
	order := ascending(len(p.Sizes), func(part int) int { return p.Sizes[part] })
	number := make([]int32, len(p.Sizes))
	for i, part := range order {
		number[part] = int32(i)
	}
	s := edgeCut{Stubs: make([][]int32, len(order))}
	stubs := make([]int32, g.NumNodes())
	for e := range g.Edges() {
		if a, b := number[p.Of[e.U]], number[p.Of[e.V]]; a != b {
			s.Edges = append(s.Edges, [2]int32{min(a, b), max(a, b)})
			stubs[e.U]++
			stubs[e.V]++
		}
	}
	slices.SortFunc(s.Edges, func(x, y [2]int32) int { return slices.Compare(x[:], y[:]) })
	s.Inner = g.NumEdges() - len(s.Edges)
	for _, v := range ascending(g.NumNodes(), func(v int) int { return g.Degree(v) - int(stubs[v]) }) {
		s.Stubs[number[p.Of[v]]] = append(s.Stubs[number[p.Of[v]]], stubs[v])
	}
	return s
}

// ascending returns 0 to n-1 in the order of their keys.
func ascending(n int, key func(int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(a), key(b)) })
	return order
}

// sizes returns the original's nodes, and how many of them were a part by themselves.
func (s edgeCut) sizes() (nodes, singletons int) {
	for _, stubs := range s.Stubs {
		nodes += len(stubs)
		if len(stubs) == 1 {
			singletons++
		}
	}
	return nodes, singletons
}

func (s edgeCut) check() error {
	damaged := len(s.Stubs) == 0 || len(s.Stubs[0]) == 0 || s.Inner < 0 || s.Inner == 0 && len(s.Edges) > 0
	for i := 0; i < len(s.Stubs) && !damaged; i++ {
		damaged = len(s.Stubs[i]) < len(s.Stubs[max(i-1, 0)]) || slices.Min(s.Stubs[i]) < 0
	}
	for _, ends := range s.Edges {
		damaged = damaged || ends[0] < 0 || ends[0] >= ends[1] || int(ends[1]) >= len(s.Stubs)
	}
	if damaged {
		return errors.New("its parts are damaged")
	}
	return nil
}

// A stub is one end of an edge between patches.
type stub struct{ node, patch int32 }

// dealStubs shares out count stubs among the patches' nodes, which are numbered patch
// after patch. A patch takes the role of the real part of the same rank by size, and each node
// gets stubs in proportion to that part's node of the same rank by degree. It
// returns the stubs of each real part, in random order.
func (s edgeCut) dealStubs(patches []*graph.Graph, count int, rng *rand.Rand) [][]stub {
	_, singletons := s.sizes()
	first := make([]int, len(patches)+1)
	for i, patch := range patches {
		first[i+1] = first[i] + patch.NumNodes()
	}
	order := ascending(len(patches), func(i int) int { return patches[i].NumNodes() })
	single, _ := slices.BinarySearchFunc(order, 2, func(i, size int) int { return patches[i].NumNodes() - size })
	if singletons == 0 { // Any single nodes that were drawn take the role of the smallest parts.
		single = 0
	}
	roles := make([]int, len(patches))
	weights := make([]int32, first[len(patches)])
	total := 0
	for rank, i := range order {
		if rank < single {
			roles[i] = num.SameQuantile(rank, single, singletons)
		} else {
			roles[i] = singletons + num.SameQuantile(rank-single, len(order)-single, len(s.Stubs)-singletons)
		}
		role := s.Stubs[roles[i]]
		n := patches[i].NumNodes()
		for rank, v := range ascending(n, patches[i].Degree) {
			weights[first[i]+v] = role[num.SameQuantile(rank, n, len(role))]
			total += int(weights[first[i]+v])
		}
	}
	pools := make([][]stub, len(s.Stubs))
	before := 0
	dealt := 0
	for i := 0; i < len(patches) && total > 0; i++ {
		for v := first[i]; v < first[i+1]; v++ {
			before += int(weights[v])
			for end := int(math.Round(float64(before) / float64(total) * float64(count))); dealt < end; dealt++ {
				pools[roles[i]] = append(pools[roles[i]], stub{int32(v), int32(i)})
			}
		}
	}
	for _, pool := range pools {
		smallgraph.Shuffle(pool, rng)
	}
	return pools
}

// matchStubs returns up to count distinct edges between the patches. It pairs stubs
// along the quotient graph while both parts have some left, and the rest at random.
// It drops those that still make a repeat or stay in one patch after 30 shuffles.
func (s edgeCut) matchStubs(ctx context.Context, patches []*graph.Graph, count int, rng *rand.Rand) []graph.Edge {
	pools := s.dealStubs(patches, 2*count, rng)
	made := make(map[graph.Edge]bool, count)
	var edges []graph.Edge
	var spare []stub
	pair := func(a, b stub) {
		if e := pairs.Of(int(a.node), int(b.node)); a.patch != b.patch && !made[e] {
			edges = append(edges, e)
			made[e] = true
		} else {
			spare = append(spare, a, b)
		}
	}
	cut := slices.Clone(s.Edges)
	for tried := 0; tried < count && ctx.Err() == nil; tried += len(cut) {
		smallgraph.Shuffle(cut, rng)
		for _, ends := range cut {
			if a, b := pools[ends[0]], pools[ends[1]]; len(a) > 0 && len(b) > 0 {
				pair(a[0], b[0])
				pools[ends[0]], pools[ends[1]] = a[1:], b[1:]
			}
		}
	}
	spare = append(spare, slices.Concat(pools...)...)
	for round := 0; round < 30 && ctx.Err() == nil; round++ {
		left := spare
		spare = nil
		smallgraph.Shuffle(left, rng)
		for ends := range slices.Chunk(left, 2) {
			pair(ends[0], ends[1])
		}
	}
	return edges
}
