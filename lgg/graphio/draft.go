package graphio

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A draft is a graph as its file lists it, with any loops and repeats.
type draft struct {
	n        int
	edges    []graph.Edge
	weights  []float64
	directed bool // The file says so.

	ids      []string
	features graph.Matrix
	labels   graph.Labels
	split    []graph.Role
	origin   graph.Origin
	notes    []string
}

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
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
	return memory.Check("a graph of "+prose.Count(d.n, "node"), 24*float64(n))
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
	if g, err = g.WithIDs(d.ids); err != nil {
		return nil, err
	}
	if g, err = g.WithFeatures(d.features); err != nil {
		return nil, err
	}
	if g, err = g.WithLabels(d.labels); err != nil {
		return nil, err
	}
	if g, err = g.WithSplit(d.split); err != nil {
		return nil, err
	}
	return g.WithOrigin(d.origin).WithNotes(d.notes...), nil
}

func (d *draft) noteSimplification(g *graph.Graph) {
	if d.directed {
		d.note("The file is directed; directions were ignored.")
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
	if loops > 0 {
		d.note("Dropped %s.", prose.Count(loops, "self-loop"))
	}
	if repeats := len(d.edges) - loops - g.NumEdges(); repeats > 0 {
		d.note("Merged %s that repeated an edge or gave it in the other direction.", prose.Count(repeats, "record"))
	}
	if outweighed > 0 {
		d.note("Dropped %s: a repeated edge keeps its largest.", prose.Count(outweighed, "weight"))
	}
}
