package distort

import (
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// tries bounds the attempts to place an edge. They run out only on a nearly complete graph.
const tries = 100

// An edgeList is a simple graph's edges, each with its lesser end first.
type edgeList struct {
	edges []graph.Edge
	has   map[graph.Edge]bool
}

func ordered(u, v int32) graph.Edge { return graph.Edge{U: min(u, v), V: max(u, v)} }

func (l edgeList) lacks(e graph.Edge) bool { return e.U != e.V && !l.has[e] }

func (l *edgeList) add(e graph.Edge) {
	l.edges = append(l.edges, e)
	l.has[e] = true
}

func (m model) edges(rng *rand.Rand) []graph.Edge {
	l := edgeList{has: make(map[graph.Edge]bool, m.input.NumEdges())}
	for e := range m.input.Edges() {
		l.add(e)
	}
	swap := func(i, j int) { l.edges[i], l.edges[j] = l.edges[j], l.edges[i] }
	rng.Shuffle(len(l.edges), swap)
	l.swapAmong(l.edges[:portion(m.Rewire, len(l.edges))], rng)
	rng.Shuffle(len(l.edges), swap)
	l.edges = l.edges[portion(m.Delete, len(l.edges)):] // They stay in has, so that none comes back.
	n := int32(m.input.NumNodes())
	for range portion(m.Add, len(l.edges)) {
		for range tries {
			if e := ordered(rng.Int32N(n), rng.Int32N(n)); l.lacks(e) {
				l.add(e)
				break
			}
		}
	}
	return l.edges
}

// swapAmong makes a double edge swap of each chosen edge, a–b, with another, c–d, giving a–d and c–b.
//
// Reference: Maslov and Sneppen, Science 296, 2002.
func (l edgeList) swapAmong(chosen []graph.Edge, rng *rand.Rand) {
	for i := range chosen {
		for range tries {
			j := rng.IntN(len(chosen))
			a, b, c, d := chosen[i].U, chosen[i].V, chosen[j].U, chosen[j].V
			if rng.IntN(2) == 0 {
				c, d = d, c
			}
			if first, second := ordered(a, d), ordered(c, b); l.lacks(first) && l.lacks(second) {
				l.has[chosen[i]], l.has[chosen[j]] = false, false
				l.has[first], l.has[second] = true, true
				chosen[i], chosen[j] = first, second
				break
			}
		}
	}
}
