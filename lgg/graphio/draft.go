package graphio

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A draft is a graph as its file lists it, with any self-loops and repeated edges.
type draft struct {
	n        int
	edges    []graph.Edge
	weights  []float64
	directed bool // The file says so.
	source   graph.NodeSource

	ids      []string
	features graph.Matrix
	labels   graph.Labels
	verbatim graph.Labels // As the node table spells them, if that differs.
	split    []graph.Role
	origin   graph.Origin
	notes    []string
	files    graph.Files

	columns       []rawColumn // In the order of the nodes.
	schema        *schema     // If lgg wrote the file.
	table         table.Table
	tableFeatures bool
	keepsIndex    bool           // Whether an edge table keeps the index that pandas stored.
	firstReading  []table.Column // Of those columns that have been read otherwise since.
	reading       graph.Reading

	// These are for a typed graph.
	rows        *edgeRows
	mirrored    []int32 // The edges that also stand for an equal entry of a matrix, in the other direction.
	undirected  bool    // The file says so.
	unlisted    int     // How many of the last nodes the node table lacks.
	isSide      bool    // It holds only the sources or the targets of a two-mode graph.
	ignoresSome bool    // Some columns of the edges were left out.

	whole    *graph.Graph // That of a schema, which leaves nothing to do.
	readings schemaReadings
}

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// noteCount adds a note on so many things, unless there are none.
func (d *draft) noteCount(format string, count int, noun string) {
	if count > 0 {
		d.note(format, prose.Count(count, noun))
	}
}

func (d *draft) setSchema(s *schema) {
	d.schema = s
	if s != nil {
		d.origin, d.source = s.Origin, s.nodeSource()
	}
}

func (d *draft) id(v int) string {
	if d.ids == nil {
		return strconv.Itoa(v)
	}
	return d.ids[v]
}

func (d *draft) addEdge(u, v int32) { d.edges = append(d.edges, graph.Edge{U: u, V: v}) }

func (d *draft) addWeightedEdge(u, v int32, weight float64) {
	d.addEdge(u, v)
	d.weights = append(d.weights, weight)
}

// setEdges declares n nodes, of which the file describes so many, and adds an edge for each two ends, counted from 0.
func (d *draft) setEdges(n int64, described int, name string, ends []int64) error {
	if err := d.declareNodes(n, max(described, len(ends))); err != nil {
		return err
	}
	d.edges = slices.Grow(d.edges, len(ends)/2)
	for i := 0; i+1 < len(ends); i += 2 {
		u, v := ends[i], ends[i+1]
		if min(u, v) < 0 || max(u, v) >= n {
			return fmt.Errorf("edge %d of %s joins nodes %d and %d, but the nodes are 0 to %d", i/2, name, u, v, n-1)
		}
		d.addEdge(int32(u), int32(v))
	}
	return nil
}

// maxUnmentioned is how many nodes a file may declare beyond those that it
// could have mentioned. It keeps a wrong header from taking all memory.
const maxUnmentioned = 10_000_000

// declareNodes sets n from a header, in a file that mentions a node so many times.
func (d *draft) declareNodes(n int64, mentions int) error {
	if n < 0 || n > min(graph.MaxNodes, int64(mentions)+maxUnmentioned) {
		return fmt.Errorf("it declares %d nodes but mentions at most %d; the limit is %s more than are mentioned",
			n, mentions, prose.Number(maxUnmentioned, 0))
	}
	d.n = int(n)
	return sys.CheckMemory("a graph of "+prose.Count(d.n, "node"), 64*float64(n))
}

// graph makes the draft simple and undirected, and notes what that changed.
func (d *draft) graph() (*graph.Graph, error) {
	if !slices.ContainsFunc(d.weights, func(w float64) bool { return w != 1 }) {
		d.weights = nil
	}
	g, err := graph.NewWeighted(d.n, d.edges, d.weights)
	if err != nil {
		return nil, err
	}
	d.noteSimplification(g)
	d.noteDoubtfulIDs()
	return d.describe(g)
}

// describe gives a graph of the draft's nodes all that the draft holds but its edges.
func (d *draft) describe(g *graph.Graph) (_ *graph.Graph, err error) {
	if g, err = g.WithIDs(d.ids); err != nil {
		return nil, err
	}
	if g, err = g.WithFeatures(d.features); err != nil {
		return nil, err
	}
	if g, err = g.WithLabels(d.labels); err != nil {
		return nil, err
	}
	if g, err = g.WithVerbatimLabels(d.verbatim); err != nil {
		return nil, err
	}
	if g, err = g.WithSplit(d.split); err != nil {
		return nil, err
	}
	if g, err = g.WithTable(d.table); err != nil {
		return nil, err
	}
	g, err = g.WithFirstReading(d.firstReading)
	if err == nil {
		g, err = g.WithReading(d.reading)
	}
	if err == nil && d.tableFeatures {
		g, err = g.WithTableFeatures()
	}
	if err != nil {
		return nil, err
	}
	return g.WithOrigin(d.origin).WithNodeSource(d.source).WithFiles(d.files).WithNotes(d.notes...), nil
}

func (d *draft) noteSimplification(g *graph.Graph) {
	if d.directed {
		d.note(noteDirected)
	}
	loops, outweighed := 0, 0
	for i, e := range d.edges {
		if e.U == e.V {
			loops++
		} else if d.weights != nil {
			at, _ := slices.BinarySearch(g.Neighbors(int(e.U)), e.V)
			if g.Weights(int(e.U))[at] != d.weights[i] {
				outweighed++
			}
		}
	}
	repeats := len(d.edges) - loops - g.NumEdges()
	d.noteCount("Dropped %s.", loops, "self-loop")
	d.noteCount("Merged %s that repeated an edge or gave it in the other direction.", repeats, "record")
	d.noteCount("Dropped %s: a repeated edge keeps its largest.", outweighed, "weight")
	if d.directed || d.ignoresSome || d.files.Edges.Name != "" && repeats > 0 {
		d.note(noteSimplified)
	}
}
