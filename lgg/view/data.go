package view

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// data is what the script gets. Its numbers are small and whole where they can be, so that they pack well.
type data struct {
	Graphs    []graphData `json:"graphs"`
	Shared    bool        `json:"shared"` // Whether an id has one place in all of them.
	Colorings []coloring  `json:"colorings"`
	Coloring  int         `json:"coloring"` // The first to be shown.
	Sizes     string      `json:"sizes"`    // What they mean.
	Warning   string      `json:"warning"`
}

type graphData struct {
	Name    string   `json:"name"`
	IDs     []string `json:"ids"`
	Columns []column `json:"columns"`
	Edges   []int32  `json:"edges"` // For each node, the steps up through its higher neighbours, and then 0.
	// Strands has four numbers for each of a typed graph's: the step from the last one's U to its own, that from its U
	// to its V, its rows, and 1 if it is directed plus 2 if it is bent.
	Strands []int32   `json:"strands,omitempty"`
	Sets    []int32   `json:"sets,omitempty"` // Of each node, from 1, if there are several.
	X       []int32   `json:"x"`
	Y       []int32   `json:"y"`
	Width   int32     `json:"width"` // Of the layout, whose centre is at 0.
	Height  int32     `json:"height"`
	Radii   []int32   `json:"radii"`  // In per cent of the usual one.
	Colors  [][]int32 `json:"colors"` // For each colouring, an index into its colours for each node.
}

type column struct {
	Name  string   `json:"name"`
	Cells []string `json:"cells"`
	Set   int      `json:"set,omitempty"` // The only one that has it, from 1, or 0 if all do.
}

// A coloring is the legend of a [figure.Coloring].
type coloring struct {
	Name   string     `json:"name"`
	Colors [][3]uint8 `json:"colors"`
	Names  []string   `json:"names"`
	Bar    int        `json:"bar"`
	Ticks  []tick     `json:"ticks"`
}

type tick struct {
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

// data finds every mistake before it lays the graphs out.
func (v View) data(ctx context.Context) (*data, error) {
	names, err := v.heldColumns()
	if err != nil {
		return nil, err
	}
	sizing, err := figure.NewSizing(v.look.SizeBy, v.graphs...)
	if err != nil {
		return nil, err
	}
	d := &data{Shared: v.scene.Shared(), Sizes: sizing.Note, Warning: warning(names, v.graphs)}
	for i, g := range v.graphs {
		d.Graphs = append(d.Graphs, v.graphData(g, sizing.Of[i]))
	}
	first := cmp.Or(v.look.ColorBy, v.graphs[0].Table().Label)
	if slices.ContainsFunc(v.graphs, hasSets) {
		first = cmp.Or(v.look.ColorBy, figure.SetColumn)
	}
	names = appendNew(names, []string{first})
	hasDegree := func(g *graph.Graph) bool { return slices.Contains(columnNames(g), "degree") }
	if !slices.ContainsFunc(v.graphs, hasDegree) { // Or that name would bring in a column that may be left out.
		names = appendNew(names, []string{"degree"})
	}
	d.Coloring = slices.Index(names, first)
	for _, name := range names {
		if err := v.addColoring(ctx, d, name); err != nil {
			return nil, err
		}
	}
	places, err := v.scene.Places(ctx)
	if err != nil {
		return nil, err
	}
	for i := range d.Graphs {
		layout := places[i : i+1]
		if d.Shared {
			layout = places
		}
		d.Graphs[i].place(places[i], layout)
	}
	return d, nil
}

// columnsOf names a graph's columns that the view holds, less that of the ids. Labels without a column are "".
func (v View) columnsOf(g *graph.Graph) []string {
	t := g.Table()
	names := columnNames(g)
	if len(g.Labels().Classes) > 0 && t.Label == "" && !hasSets(g) {
		names = slices.Insert(names, 0, "")
	}
	return slices.DeleteFunc(names, func(name string) bool { return name != "" && name == t.ID || !v.holds(g, name) })
}

func columnNames(g *graph.Graph) (names []string) {
	for _, c := range figure.NodeColumns(g) {
		names = append(names, c.Name)
	}
	return names
}

func hasSets(g *graph.Graph) bool { return len(g.NodeSets()) > 1 }

// heldColumns is columnsOf for all the graphs. It refuses unknown names, and too many cells.
func (v View) heldColumns() ([]string, error) {
	var known, held []string
	nodes := 0
	for _, g := range v.graphs {
		nodes += g.NumNodes()
		known = appendNew(known, columnNames(g))
		held = appendNew(held, v.columnsOf(g))
	}
	for _, name := range v.columns {
		if !slices.Contains(known, name) {
			return nil, prose.Unknown("column", name, known)
		}
	}
	if cells := nodes * len(held); cells > mostCells {
		return nil, fmt.Errorf("a view holds %s, not %s; choose some columns with Columns",
			prose.Count(mostCells, "cell"), prose.Number(float64(cells), 0))
	}
	return held, nil
}

func appendNew(names, more []string) []string {
	return append(names, slices.DeleteFunc(more, func(name string) bool { return slices.Contains(names, name) })...)
}

func titleOf(name string) string { return cmp.Or(name, "label") }

func warning(names []string, graphs []*graph.Graph) string {
	edges := "every edge"
	if slices.ContainsFunc(graphs, (*graph.Graph).Typed) {
		edges += " with its direction and its number of rows"
	}
	held := "every node's id and " + edges
	if len(names) > 0 {
		var titles []string
		for _, name := range names {
			titles = append(titles, titleOf(name))
		}
		held = "every node's id, " + edges + ", and every row of " + prose.List(titles)
	}
	return "This view holds " + held + ". Anyone who gets this notebook or page can read them all."
}

func (v View) graphData(g *graph.Graph, radii []float64) graphData {
	n := g.NumNodes()
	d := graphData{Name: g.Name(), IDs: make([]string, n), Columns: []column{}, Radii: make([]int32, n)}
	d.Edges = make([]int32, 0, n+g.NumEdges())
	for u := range n {
		d.IDs[u], d.Radii[u] = g.ID(u), int32(100*radii[u])
		last := int32(u)
		for _, neighbor := range g.Neighbors(u) {
			if neighbor > last {
				d.Edges, last = append(d.Edges, neighbor-last), neighbor
			}
		}
		d.Edges = append(d.Edges, 0)
	}
	d.Strands = packedStrands(g)
	if hasSets(g) {
		d.Sets, _ = g.Places()
		for u := range d.Sets {
			d.Sets[u]++
		}
	}
	all := figure.NodeColumns(g)
	for _, name := range v.columnsOf(g) {
		held := column{Name: titleOf(name), Cells: make([]string, n)}
		cell := func(u int) string {
			if g.Label(u) == graph.Unlabeled {
				return ""
			}
			return g.Labels().Classes[g.Label(u)]
		}
		if i := slices.IndexFunc(all, func(c figure.NodeColumn) bool { return c.Name == name }); i >= 0 {
			held.Name, held.Set, cell = all[i].Own.Name, all[i].Set+1, all[i].Of(g).Marked
		}
		for u := range held.Cells {
			if held.Set == 0 || held.Set == int(d.Sets[u]) {
				held.Cells[u] = cell(u)
			}
		}
		d.Columns = append(d.Columns, held)
	}
	return d
}

func packedStrands(g *graph.Graph) (packed []int32) {
	var last int32
	for _, s := range figure.Strands(g) {
		var kind int32
		if s.Directed {
			kind++
		}
		if s.Bent {
			kind += 2
		}
		packed, last = append(packed, s.U-last, s.V-s.U, int32(s.Rows), kind), s.U
	}
	return packed
}

func (v View) addColoring(ctx context.Context, d *data, name string) error {
	k, err := figure.NewColoring(name, v.graphs...)
	if err != nil {
		return err
	}
	legend := coloring{Name: titleOf(name), Names: k.Names, Bar: k.Bar, Ticks: []tick{}}
	if name == "" && len(k.Colors) == 2 { // There are no classes.
		legend.Name = "nothing"
	}
	for _, paint := range k.Colors {
		legend.Colors = append(legend.Colors, [3]uint8{paint.R, paint.G, paint.B})
	}
	for _, t := range k.Ticks {
		legend.Ticks = append(legend.Ticks, tick{t.Value, t.Label})
	}
	d.Colorings = append(d.Colorings, legend)
	for i := range d.Graphs {
		d.Graphs[i].Colors = append(d.Graphs[i].Colors, k.Of[i])
	}
	return ctx.Err()
}

// place scales the places so that the longer side of the box around all that share their layout is 100,000.
func (d *graphData) place(places []complex128, layout [][]complex128) {
	var x, y float64
	for _, p := range slices.Concat(layout...) {
		x, y = max(x, math.Abs(real(p))), max(y, math.Abs(imag(p)))
	}
	scale := 50_000 / max(x, y, 1)
	d.Width, d.Height = int32(2*scale*x), int32(2*scale*y)
	d.X, d.Y = make([]int32, len(places)), make([]int32, len(places))
	for v, p := range places {
		d.X[v], d.Y[v] = int32(scale*real(p)), int32(scale*imag(p))
	}
}
