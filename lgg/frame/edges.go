package frame

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// edgeRecords say what the records of a frame of edges are: the edge e is the arcs 2e and 2e+1, one each way.
// The frame's rows have at most one of the two.
type edgeRecords struct {
	nodes   *Frame
	sources []int  // The node's record from which each arc leaves.
	fixed   []bool // Whether a condition has settled each edge's direction.
}

// Edges returns a row for each edge, as [Frame.Edges] does.
func Edges(graphs ...*graph.Graph) Frame { return Nodes(graphs...).Edges() }

// Edges returns a row for each edge between the frame's nodes. Its columns are source and target, which are ids;
// weight, which is 1 if the graph has none; and the others for each end, as source_age and target_age.
// The source is the end that comes first in the graph, unless [Frame.Where] turns the edge. Time O(n + m).
//
// For a typed graph it returns the rows of the one relation among those nodes, as [Of] does.
func (f Frame) Edges() Frame {
	if err := f.checkNodes("Edges"); err != nil {
		return f.failed(err)
	}
	if areTyped(f.graphs) {
		return f.typedEdges()
	}
	var sources, targets, edgeOf []int
	var weights []float64
	e := Frame{
		unit: ofEdges, graphs: f.graphs, source: f.source, choice: f.choice.and(lineage{others: true}), chart: f.chart,
	}
	f.eachEdge(func(_, u, v int, weight float64) {
		e.rows = append(e.rows, len(sources))
		sources, targets = append(sources, u, v), append(targets, v, u)
		edgeOf = append(edgeOf, len(weights), len(weights))
		weights = append(weights, weight)
	})
	e.records, e.edges = len(sources), edgeRecords{&f, sources, make([]bool, len(weights))}
	add := func(name string, c column, ends []int) {
		c.Name = unusedName(name, e.names())
		e.columns = append(e.columns, c.through(ends))
	}
	rest := f
	if i := f.index(f.source); i >= 0 {
		add(f.source, f.columns[i], sources)
		rest, e.color = rest.Drop(f.source), f.source
	}
	whole := f
	if i := f.index(f.id); i >= 0 && f.columns[i].own {
		rest = rest.Drop(f.id)
	} else {
		whole = Nodes(f.graphs...)
	}
	add("source", whole.columns[whole.index(f.id)], sources)
	add("target", whole.columns[whole.index(f.id)], targets)
	add("weight", column{Column: table.FromFloats(weights), own: true}, edgeOf)
	for _, c := range rest.columns {
		add("source_"+c.Name, c, sources)
		add("target_"+c.Name, c, targets)
	}
	return e.seeingSkeleton("Edges")
}

// eachEdge visits the edges between the rows of a frame of nodes, with their graph's place and their ends' records.
func (f Frame) eachEdge(visit func(which, u, v int, weight float64)) {
	places, which := f.places(), 0
	for g, first := range f.eachGraph {
		for e, weight := range g.Edges() {
			if u, v := first+int(e.U), first+int(e.V); places[u] >= 0 && places[v] >= 0 {
				visit(which, u, v, weight)
			}
		}
		which++
	}
}

// turned returns the same edges the other way round.
func (s scope) turned() scope {
	s.rows = mapped(s.rows, func(arc int) int { return arc ^ 1 })
	return s
}

// keepEdges keeps the rows that pass a test as they are or, if no earlier test forbids that, when turned.
func (f Frame) keepEdges(passes, passesTurned []int64) Frame {
	var rows []int
	fixed := slices.Clone(f.edges.fixed)
	for place, arc := range f.rows {
		if passes[place] == 1 {
			rows = append(rows, arc)
		} else if passesTurned[place] == 1 && !fixed[arc/2] {
			rows = append(rows, arc^1)
		}
		fixed[arc/2] = fixed[arc/2] || passes[place] != passesTurned[place]
	}
	f.rows, f.edges.fixed = rows, fixed
	return f
}
