package graph

import (
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Role says what a model may do with a node's label.
type Role uint8

// The roles in a split.
const (
	Unused     Role = iota
	Train           // Learn from it.
	Validation      // Choose when to stop by it.
	Test            // Be scored on it.
)

// Shares are the fractions of the labelled nodes that have each role.
type Shares struct{ Train, Validation, Test float64 }

// Split returns each node's role, or nil if the graph has no split.
func (g *Graph) Split() []Role { return g.split }

// WithSplit gives each node a role; nil removes the split.
func (g *Graph) WithSplit(split []Role) (*Graph, error) {
	if split != nil && len(split) != g.NumNodes() {
		return nil, g.countError("roles in the split", len(split))
	}
	for v, role := range split {
		if role > Test {
			return nil, fmt.Errorf("node %d has the unknown role %d", v, role)
		}
	}
	h := *g
	h.split = split
	h.table = g.table.Without(g.table.Split)
	h.sets = g.setsWithout(func(t table.Table) string { return t.Split })
	return &h, nil
}

// Labeled returns the nodes that have both a label and the given role, in ascending order.
func (g *Graph) Labeled(role Role) []int {
	var nodes []int
	for v, r := range g.split {
		if r == role && g.Label(v) != Unlabeled {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

// Shares returns the proportions of the graph's split. Without one they are
// LGGBench's 60, 20 and 20 per cent.
func (g *Graph) Shares() Shares {
	var counts [Test + 1]float64
	total := 0.0
	for v, role := range g.split {
		if g.Label(v) != Unlabeled {
			counts[role]++
			total++
		}
	}
	if total == 0 {
		return Shares{Train: 0.6, Validation: 0.2, Test: 0.2}
	}
	return Shares{counts[Train] / total, counts[Validation] / total, counts[Test] / total}
}

// EnsureSplit returns g if it has a split or no labels. Otherwise it splits the
// labelled nodes at random in the given proportions.
func (g *Graph) EnsureSplit(shares Shares, src random.Source) *Graph {
	if g.split != nil || g.labels.Of == nil {
		return g
	}
	var nodes []int
	for _, v := range src.Rand().Perm(g.NumNodes()) {
		if g.Label(v) != Unlabeled {
			nodes = append(nodes, v)
		}
	}
	h := *g
	h.split = make([]Role, g.NumNodes())
	assigned, share := 0, 0.0
	for i, s := range []float64{shares.Train, shares.Validation, shares.Test} {
		share += s
		for end := min(len(nodes), int(math.Round(share*float64(len(nodes))))); assigned < end; assigned++ {
			h.split[nodes[assigned]] = Train + Role(i)
		}
	}
	return &h
}
