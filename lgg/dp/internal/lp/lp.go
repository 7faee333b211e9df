// Package lp solves two linear programs over the copies of a subgraph, in which
// each copy is a set of participants: its nodes, or its edges. A participant's
// load is the number of copies that it is in.
//
// Both solvers take diagonally preconditioned primal-dual steps, and from any
// iterate derive bounds that hold the optimum. Privacy rests on those bounds
// alone, never on convergence. A run depends only on its input.
//
// Reference: Pock and Chambolle, ICCV 2011.
package lp

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Copies lists the participants of every copy of a subgraph.
type Copies struct {
	size    int     // Participants in each copy.
	members []int32 // Copy after copy.
	load    []int32
}

// of returns the participants of the t-th copy.
func (c *Copies) of(t int) []int32 { return c.members[t*c.size : (t+1)*c.size] }

// Count returns the number of copies.
func (c *Copies) Count() int { return len(c.members) / c.size }

// CliquesByNode lists the k-cliques of g, with nodes as participants.
func CliquesByNode(ctx context.Context, g *graph.Graph, k int) (*Copies, error) {
	return cliques(ctx, g, k, k, g.NumNodes(), func(members, nodes []int32) []int32 {
		return append(members, nodes...)
	})
}

// CliquesByEdge lists the k-cliques of g, with edges as participants.
func CliquesByEdge(ctx context.Context, g *graph.Graph, k int) (*Copies, error) {
	before := make([]int, g.NumNodes()+1) // An edge's number is its place in the list of its lesser end.
	for v := range g.NumNodes() {
		lower, _ := slices.BinarySearch(g.Neighbors(v), int32(v))
		before[v+1] = before[v] + g.Degree(v) - lower
	}
	return cliques(ctx, g, k, k*(k-1)/2, g.NumEdges(), func(members, nodes []int32) []int32 {
		for i, u := range nodes {
			for _, v := range nodes[:i] {
				lesser := int(min(u, v))
				place, _ := slices.BinarySearch(g.Neighbors(lesser), max(u, v))
				members = append(members, int32(before[lesser+1]-g.Degree(lesser)+place))
			}
		}
		return members
	})
}

// maxMembers keeps indices in 32 bits, and the rounding in the bounds far inside [slack].
const maxMembers = 1 << 30

func cliques(
	ctx context.Context, g *graph.Graph, k, size, participants int, add func(members, nodes []int32) []int32,
) (*Copies, error) {
	count, err := stats.CountCliques(ctx, g, k)
	if err != nil {
		return nil, err
	}
	if count > maxMembers/int64(size) || participants > maxMembers {
		return nil, fmt.Errorf("the graph has too many %d-cliques to list", k)
	}
	bytes := float64(count) * float64(8*size+32)
	if err := sys.CheckMemory(fmt.Sprintf("a list of the %d-cliques", k), bytes); err != nil {
		return nil, err
	}
	c := &Copies{size: size, members: make([]int32, 0, int(count)*size), load: make([]int32, participants)}
	if err := stats.EachClique(ctx, g, k, func(nodes []int32) { c.members = add(c.members, nodes) }); err != nil {
		return nil, err
	}
	for _, p := range c.members {
		c.load[p]++
	}
	return c, nil
}

// A core is the copies that have a participant with a load above some limit. No other copy is constrained.
type core struct {
	Copies     // Participants are numbered afresh, the overloaded first, and loads count only these copies.
	overloaded int
}

func (c *Copies) core(limit float64) core {
	number := make([]int32, len(c.load)) // Each participant's new number plus 1, or 0 if it has none yet.
	kept := core{Copies: Copies{size: c.size}}
	for p, load := range c.load {
		if float64(load) > limit {
			kept.overloaded++
			number[p] = int32(kept.overloaded)
		}
	}
	kept.load = make([]int32, kept.overloaded)
	for members := range slices.Chunk(c.members, c.size) {
		if !slices.ContainsFunc(members, func(p int32) bool { return float64(c.load[p]) > limit }) {
			continue
		}
		for _, p := range members {
			if number[p] == 0 {
				kept.load = append(kept.load, 0)
				number[p] = int32(len(kept.load))
			}
			kept.members = append(kept.members, number[p]-1)
			kept.load[number[p]-1]++
		}
	}
	return kept
}

const (
	stepsPerCheck = 16
	slack         = 0.01 // The share of each tolerance that is left for rounding.
)

// A sum adds with Kahan's compensation, so that its error does not grow with the number of terms.
type sum struct{ total, lost float64 }

func (s *sum) add(x float64) {
	x -= s.lost
	next := s.total + x
	s.lost = next - s.total - x
	s.total = next
}

// positive returns max(0, x), without the built-in's care for NaN, which would double the cost of a step.
func positive(x float64) float64 {
	if x > 0 {
		return x
	}
	return 0
}

// unit clamps x to [0, 1].
func unit(x float64) float64 {
	if x > 1 {
		return 1
	}
	return positive(x)
}
