package figure

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/graphlayout"
)

// A Scene is graphs side by side, and the places of their nodes. Drawings and package view are made from one.
//
// Versions of one graph share a layout, in which an id has one place. Small graphs are taken for versions unless
// one is synthetic. Others are, if each has most of the first one's edges, or the first has most of theirs.
type Scene struct {
	graphs []*graph.Graph

	// These are nil unless several graphs share a layout.
	union   *graph.Graph
	numbers [][]int32 // In the union, of each graph's nodes.
	nodes   [][]int32 // The inverse, with -1 for a node that the graph lacks.

	mutex  sync.Mutex
	places [][]complex128 // Around the origin.
	sizes  []complex128   // Of the box around each graph's layout.
}

// NewScene refuses what is too large to draw, and does not yet lay anything out.
func NewScene(graphs ...*graph.Graph) (*Scene, error) {
	if len(graphs) == 0 || slices.Contains(graphs, nil) {
		return nil, errors.New("there is no graph to draw")
	}
	for _, g := range graphs {
		if err := graphlayout.Check(g); err != nil {
			return nil, err
		}
	}
	s := &Scene{graphs: graphs}
	if len(graphs) == 1 {
		return s, nil
	}
	n := s.matchIDs()
	isSynthetic := func(g *graph.Graph) bool { return g.Origin().Method != "" }
	if (n > graphlayout.SmallNodes || slices.ContainsFunc(graphs, isSynthetic)) && !s.shareMostEdges() {
		return &Scene{graphs: graphs}, nil
	}
	var edges []graph.Edge
	for i, g := range graphs {
		for e := range g.Edges() {
			edges = append(edges, graph.Edge{U: s.numbers[i][e.U], V: s.numbers[i][e.V]})
		}
	}
	union, err := graph.New(n, edges)
	if err != nil {
		return nil, err
	}
	s.union = union.WithName("the union of the graphs")
	return s, graphlayout.Check(s.union)
}

// matchIDs fills in numbers and nodes, and counts the ids.
func (s *Scene) matchIDs() int {
	numberOf := map[string]int32{}
	for _, g := range s.graphs {
		numbers := make([]int32, g.NumNodes())
		for v := range numbers {
			if _, seen := numberOf[g.ID(v)]; !seen {
				numberOf[g.ID(v)] = int32(len(numberOf))
			}
			numbers[v] = numberOf[g.ID(v)]
		}
		s.numbers = append(s.numbers, numbers)
	}
	for _, numbers := range s.numbers {
		nodes := slices.Repeat([]int32{-1}, len(numberOf))
		for v, number := range numbers {
			nodes[number] = int32(v)
		}
		s.nodes = append(s.nodes, nodes)
	}
	return len(numberOf)
}

// hasEdge reports whether graph j has an edge of graph i.
func (s *Scene) hasEdge(j, i int, e graph.Edge) bool {
	u, v := s.nodes[j][s.numbers[i][e.U]], s.nodes[j][s.numbers[i][e.V]]
	return u >= 0 && v >= 0 && s.graphs[j].HasEdge(int(u), int(v))
}

func (s *Scene) shareMostEdges() bool {
	for i := 1; i < len(s.graphs); i++ {
		shared := 0
		for e := range s.graphs[i].Edges() {
			shared += either(s.hasEdge(0, i, e), 1, 0)
		}
		if 2*shared <= min(s.graphs[0].NumEdges(), s.graphs[i].NumEdges()) {
			return false
		}
	}
	return true
}

// Shared reports whether several graphs share a layout.
func (s *Scene) Shared() bool { return s.union != nil }

// laidOut returns the graph whose layout graph i has.
func (s *Scene) laidOut(i int) *graph.Graph { return either(s.Shared(), s.union, s.graphs[i]) }

// Places returns the place of each graph's nodes, around the origin. Only the first call to succeed lays them out.
func (s *Scene) Places(ctx context.Context) ([][]complex128, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var points []complex128
	for i := len(s.places); i < len(s.graphs); i++ {
		if points == nil || !s.Shared() {
			xy, err := graphlayout.Of(ctx, s.laidOut(i))
			if err != nil {
				return nil, err
			}
			points = graphlayout.Points(xy)
		}
		corner, size := graphlayout.Extent(points)
		places := make([]complex128, s.graphs[i].NumNodes())
		for v := range places {
			number := v
			if s.Shared() {
				number = int(s.numbers[i][v])
			}
			places[v] = points[number] - corner - size/2
		}
		s.places, s.sizes = append(s.places, places), append(s.sizes, size)
	}
	return s.places, nil
}
