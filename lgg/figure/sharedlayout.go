package figure

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A sharedLayout is one layout for several graphs, and what stands out in them.
type sharedLayout struct {
	numbers      map[string]int32 // Of each id, among all the graphs' nodes.
	places       []complex128
	corner, size complex128
	markedNodes  map[int32]bool
	markedEdges  map[graph.Edge]bool
	letters      bool // Whether ids are short and few enough to stand inside their nodes.
}

func newSharedLayout(graphs []*graph.Graph, h Highlight) (*sharedLayout, error) {
	s := &sharedLayout{numbers: map[string]int32{}, letters: true}
	s.markedNodes, s.markedEdges = map[int32]bool{}, map[graph.Edge]bool{}
	var edges []graph.Edge
	nodePanels, edgePanels := map[int32]int{}, map[graph.Edge]int{}
	for _, g := range graphs {
		for v := range g.NumNodes() {
			if _, seen := s.numbers[g.ID(v)]; !seen {
				s.numbers[g.ID(v)] = int32(len(s.numbers))
			}
			if len(s.numbers) > mostDrawnNodes {
				return nil, fmt.Errorf("%s has %s, and a drawing holds %s; draw an ego network or the adjacency matrix",
					g.Name(), prose.Count(g.NumNodes(), "node"), prose.Number(mostDrawnNodes, 0))
			}
			nodePanels[s.numbers[g.ID(v)]]++
			s.letters = s.letters && len([]rune(g.ID(v))) <= 2 && len(s.numbers) <= 40
		}
		for e := range g.Edges() {
			edge := s.edge(g.ID(int(e.U)), g.ID(int(e.V)))
			edges = append(edges, edge)
			edgePanels[edge]++
		}
	}
	for v, panels := range nodePanels {
		s.markedNodes[v] = panels < len(graphs)
	}
	for e, panels := range edgePanels {
		s.markedEdges[e] = panels < len(graphs)
	}
	if err := s.mark(h); err != nil {
		return nil, err
	}
	union, err := graph.New(len(s.numbers), edges)
	if err != nil {
		return nil, err
	}
	s.places = layOut(union)
	s.corner, s.size = extent(s.places)
	return s, nil
}

func (s *sharedLayout) edge(a, b string) graph.Edge {
	return graph.Edge{U: min(s.numbers[a], s.numbers[b]), V: max(s.numbers[a], s.numbers[b])}
}

func (s *sharedLayout) mark(h Highlight) error {
	has := func(id string) bool {
		_, found := s.numbers[id]
		return found
	}
	for _, id := range h.Nodes {
		if !has(id) {
			return fmt.Errorf("there is no node %s to highlight", prose.Quote(id))
		}
		s.markedNodes[s.numbers[id]] = true
	}
	for _, ends := range h.Edges {
		a, b := ends[0], ends[1]
		if _, joined := s.markedEdges[s.edge(a, b)]; !joined || !has(a) || !has(b) {
			return fmt.Errorf("there is no edge between %s and %s to highlight", prose.Quote(a), prose.Quote(b))
		}
		s.markedEdges[s.edge(a, b)] = true
	}
	return nil
}
