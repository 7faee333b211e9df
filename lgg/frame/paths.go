package frame

import (
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// eachGraph yields each graph, and the record of its first node.
func (f Frame) eachGraph(yield func(g *graph.Graph, first int) bool) {
	first := 0
	for _, g := range f.graphs {
		if !yield(g, first) {
			return
		}
		first += g.NumNodes()
	}
}

// only returns the graph of a frame of one graph's nodes.
func (f Frame) only(what string) (*graph.Graph, error) {
	if err := f.checkNodes(what); err != nil {
		return nil, err
	}
	if len(f.graphs) > 1 {
		return nil, fmt.Errorf("%s needs the frame of one graph, and this is of %d", what, len(f.graphs))
	}
	return f.graphs[0], nil
}

// nodeOf also takes the id that a node has in the frame's own set.
func (f Frame) nodeOf(g *graph.Graph, id string) (int, error) {
	if own := graph.QualifiedID(f.typed.set, id); len(g.NodeSets()) > 1 && slices.Contains(g.IDs(), own) {
		id = own
	}
	nodes, err := g.Nodes(id)
	if err != nil {
		return 0, fmt.Errorf("%w%s", err, prose.Suggestion(id, g.IDs()))
	}
	return nodes[0], nil
}

// Neighbors keeps the rows of the nodes that are joined to the one with this id.
func (f Frame) Neighbors(id string) Frame {
	g, err := f.only("Neighbors")
	if err != nil {
		return f.failed(err)
	}
	u, err := f.nodeOf(g, id)
	if err != nil {
		return f.failed(err)
	}
	f.rows, f.choice.others = slices.DeleteFunc(slices.Clone(f.rows), func(v int) bool {
		return !g.HasEdge(u, v)
	}), true
	return f.seeingSkeleton("Neighbors")
}

// Path returns the rows along a path with the fewest edges between two nodes, from one to the other. It passes only
// through the frame's own rows, and ignores weights. It is an error if there is none. See [stats.Lengths].
func (f Frame) Path(from, to string) Frame {
	f, _ = f.path("Path", from, to, (*graph.Graph).Skeleton)
	return f
}

// path also returns the length up to each row, in the form of the graph that is given.
func (f Frame) path(what, from, to string, form func(*graph.Graph) *graph.Graph) (Frame, []float64) {
	g, err := f.only(what)
	if err != nil {
		return f.failed(err), nil
	}
	nodes := slices.Sorted(slices.Values(f.rows))
	var ends []int
	for _, id := range []string{from, to} {
		v, err := f.nodeOf(g, id)
		if err != nil {
			return f.failed(err), nil
		}
		end, found := slices.BinarySearch(nodes, v)
		if !found {
			return f.failed(fmt.Errorf("the node %s is not among the frame's rows", prose.Quote(id))), nil
		}
		ends = append(ends, end)
	}
	part, _ := form(g).Induced(nodes) // They are g's own.
	lengths, previous, err := stats.Lengths(part, ends[0])
	if err != nil {
		return f.failed(err), nil
	}
	if math.IsInf(lengths[ends[1]], 1) {
		return f.failed(fmt.Errorf("no path among the frame's rows joins %s and %s", prose.Quote(from),
			prose.Quote(to))), nil
	}
	var path []int
	for v := ends[1]; v >= 0; v = int(previous[v]) {
		path = append(path, v)
	}
	slices.Reverse(path)
	f.rows, f.choice.others = nodes, true
	return f.take(path).seeingSkeleton(what), num.Pick(lengths, path, 0)
}
