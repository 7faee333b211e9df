package graphlayout

import (
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A level is a connected graph whose nodes stand for groups of a component's nodes.
type level struct {
	starts []int32 // Of each node's arcs, and their end.
	arcs   []arc
	masses []float64
	shades []shade
}

// An arc is one direction of an edge. Its weight is the number of the component's edges that it stands for.
type arc struct {
	to     int32
	weight float32
}

func (l level) arcsOf(v int) []arc { return l.arcs[l.starts[v]:l.starts[v+1]] }

// newLevel returns the finest level of a component. Each node is at its local index, with a mass of its degree + 1.
func newLevel(g *graph.Graph, nodes []int, local []int32) level {
	l := level{starts: make([]int32, len(nodes)+1), masses: make([]float64, len(nodes))}
	for i, v := range nodes {
		l.starts[i+1] = l.starts[i] + int32(g.Degree(v))
		l.masses[i] = 1 + float64(g.Degree(v))
	}
	l.arcs = make([]arc, 0, l.starts[len(nodes)])
	for _, v := range nodes {
		for _, u := range g.Neighbors(v) {
			l.arcs = append(l.arcs, arc{local[u], 1})
		}
	}
	return l
}

// groups pairs each node, in random order, with the free neighbour that it is joined to most, for mass and contrast.
// If another is joined to it twice as much, or none is free, it joins that one's group instead. So the leaves of a
// hub cannot stall the coarsening, and there are at most half as many groups as nodes.
func (l level) groups(rng *rand.Rand) (groupOf []int32, count int) {
	usual := l.usualContrast()
	const free = -1
	groupOf = make([]int32, len(l.masses))
	for v := range groupOf {
		groupOf[v] = free
	}
	for _, v := range rng.Perm(len(l.masses)) {
		if groupOf[v] != free {
			continue
		}
		nearest, nearestFree := int32(free), int32(free)
		var most, mostFree float64
		for _, a := range l.arcsOf(v) {
			tie := float64(a.weight) / l.masses[a.to] / (usual + l.shades[v].contrast(l.shades[a.to]))
			if tie > most {
				nearest, most = a.to, tie
			}
			if tie > mostFree && groupOf[a.to] == free {
				nearestFree, mostFree = a.to, tie
			}
		}
		if mostFree < most/2 {
			groupOf[v] = groupOf[nearest]
			continue
		}
		groupOf[v], groupOf[nearestFree] = int32(count), int32(count)
		count++
	}
	return groupOf, count
}

// contract returns the level of the groups, which adds up masses and weights and mixes shades. Time O(n + m).
func (l level) contract(groupOf []int32, count int) level {
	coarse := level{starts: make([]int32, count+1), masses: make([]float64, count), shades: make([]shade, count)}
	first, next := make([]int32, count), make([]int32, len(groupOf)) // Lists of members, each as 1 more than it is.
	for v, group := range groupOf {
		next[v], first[group] = first[group], int32(v+1)
		coarse.masses[group] += l.masses[v]
		coarse.shades[group] = coarse.shades[group].towards(l.shades[v], float32(l.masses[v]/coarse.masses[group]))
	}
	ends := make([]int32, count) // Where the latest arc to each group ends.
	for group := range count {
		for member := first[group]; member > 0; member = next[member-1] {
			for _, a := range l.arcsOf(int(member - 1)) {
				to := groupOf[a.to]
				if int(to) == group {
					continue
				}
				if ends[to] <= coarse.starts[group] {
					coarse.arcs = append(coarse.arcs, arc{to: to})
					ends[to] = int32(len(coarse.arcs))
				}
				coarse.arcs[ends[to]-1].weight += a.weight
			}
		}
		coarse.starts[group+1] = int32(len(coarse.arcs))
	}
	return coarse
}
