package figure

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// marks are the nodes and edges that stand out in one graph of a drawing.
type marks struct {
	nodes []bool
	edges map[graph.Edge]bool
}

// marksOf returns each graph's highlights, and what it has that another version lacks.
func (h Highlight) marksOf(s *Scene) ([]marks, error) {
	all := make([]marks, len(s.graphs))
	foundNodes, foundEdges := map[string]bool{}, map[[2]string]bool{}
	for i, g := range s.graphs {
		all[i] = differencesOf(s, i)
		nodeOf := map[string]int{}
		for v := range either(len(h.Nodes)+len(h.Edges) > 0, g.NumNodes(), 0) {
			nodeOf[g.ID(v)] = v
		}
		for _, id := range h.Nodes {
			if v, found := nodeOf[id]; found {
				all[i].nodes[v], foundNodes[id] = true, true
			}
		}
		for _, ends := range h.Edges {
			u, hasU := nodeOf[ends[0]]
			v, hasV := nodeOf[ends[1]]
			if hasU && hasV && g.HasEdge(u, v) {
				all[i].edges[graph.Edge{U: int32(min(u, v)), V: int32(max(u, v))}], foundEdges[ends] = true, true
			}
		}
	}
	for _, id := range h.Nodes {
		if !foundNodes[id] {
			return nil, fmt.Errorf("there is no node %s to highlight", prose.Quote(id))
		}
	}
	for _, ends := range h.Edges {
		if !foundEdges[ends] {
			a, b := prose.Quote(ends[0]), prose.Quote(ends[1])
			return nil, fmt.Errorf("there is no edge between %s and %s to highlight", a, b)
		}
	}
	return all, nil
}

func differencesOf(s *Scene, i int) marks {
	m := marks{make([]bool, s.graphs[i].NumNodes()), map[graph.Edge]bool{}}
	for j, nodes := range s.nodes {
		for v, number := range s.numbers[i] {
			m.nodes[v] = m.nodes[v] || nodes[number] < 0
		}
		for e := range s.graphs[i].Edges() {
			if j != i && !s.hasEdge(j, i, e) {
				m.edges[e] = true
			}
		}
	}
	return m
}
