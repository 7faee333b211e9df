package graphio

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// noteCycles points out tables that link to each other, and rows that a link leads back to.
func (r *schemaReader) noteCycles(links []graph.Relation, nodes int) {
	across := filter(links, graph.Relation.TwoMode)
	for before := -1; before != len(across); { // A link is on no cycle if none leads to it, or none goes on from it.
		before = len(across)
		across = filter(across, func(link graph.Relation) bool {
			return slices.ContainsFunc(across, func(next graph.Relation) bool { return next.From == link.To }) &&
				slices.ContainsFunc(across, func(last graph.Relation) bool { return last.To == link.From })
		})
	}
	r.noteNames("The links %s form a cycle, so none of their tables comes first. Each is read as it is.",
		namesOf(across))
	for _, link := range links {
		if count := nodesOnCycles(link, nodes); count > 0 {
			r.note("The link %s leads from %s back to the same row, so it is no hierarchy. It is read as it is.",
				link.Name, prose.Count(count, "row"))
		}
	}
}

func namesOf(relations []graph.Relation) (names []string) {
	for _, r := range relations {
		names = append(names, r.Name)
	}
	return names
}

// nodesOnCycles counts what is left of a link once nodes that nothing points at are peeled off. Time O(n).
func nodesOnCycles(link graph.Relation, nodes int) int {
	if link.TwoMode() {
		return 0
	}
	next, pointers := slices.Repeat([]int32{graph.NoNode}, nodes), make([]int32, nodes)
	for _, e := range link.Edges {
		next[e.U] = e.V
		pointers[e.V]++
	}
	left := len(link.Edges)
	for _, e := range link.Edges {
		for v := e.U; pointers[v] == 0 && next[v] != graph.NoNode; left-- {
			v, next[v] = next[v], graph.NoNode
			pointers[v]--
		}
	}
	return left
}
