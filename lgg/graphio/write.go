package graphio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The formats that can be written, by extension.
var (
	graphWriters = map[string]func(*bufio.Writer, *graph.Graph) error{
		"npz": writeNPZ, "graphml": writeGraphML, "mtx": writeMatrixMarket,
	}
	tableSeparators = map[string]string{"csv": ",", "tsv": "\t", "parquet": ""}
	tableFormats    = []string{"csv", "tsv", "parquet"}
)

// Write saves g at path, as [Destination.Write] does.
func Write(ctx context.Context, path string, g *graph.Graph) (notes []string, err error) {
	return Destination{Path: path}.Write(ctx, g)
}

// Write saves g, and returns a sentence for whatever the format cannot hold or
// may be misread. If writing fails or ctx ends, the files that were there stay as they were.
//
// A simulation is marked in every format. A private release shares a folder with nothing else.
func (d Destination) Write(ctx context.Context, g *graph.Graph) (notes []string, err error) {
	d = d.forGraph(g)
	name, err := d.format()
	if err != nil {
		return nil, err
	}
	if d.isFolder() {
		err = d.checkFolder(name)
	} else {
		err = d.checkLone()
	}
	if err != nil {
		return nil, err
	}
	if slices.Contains(g.IDs(), "") {
		return nil, errors.New("a node has an empty id, which no file can hold")
	}
	if err := checkDistinct("the graph", g.IDs()); err != nil {
		return nil, err
	}
	if err := d.checkNotMixed(ctx, g.Origin()); err != nil {
		return nil, err
	}
	if err := d.checkNoSchema(); err != nil && !g.Typed() {
		return nil, err
	}
	files, notes, err := d.files(ctx, g, name)
	if err != nil {
		return nil, err
	}
	if err := d.save(files, d.links(g)...); err != nil {
		return nil, err
	}
	return notes, nil
}

// files returns the files that hold g in the named format, and the notes on them.
func (d Destination) files(ctx context.Context, g *graph.Graph, name string) ([]sys.File, []string, error) {
	if g.Typed() {
		return d.typedFiles(ctx, g, name)
	}
	if d.imitates(g) {
		files, notes := d.likeFiles(ctx, g)
		return files, notes, nil
	}
	files, notes := d.plainFiles(ctx, g, name)
	return files, notes, nil
}

func (d Destination) plainFiles(ctx context.Context, g *graph.Graph, name string) (files []sys.File, notes []string) {
	if write := graphWriters[name]; write != nil {
		if name == "mtx" {
			notes = lost(g, "MatrixMarket", true)
		}
		return []sys.File{output(ctx, d.Path, func(w *bufio.Writer) error { return write(w, g) })}, notes
	}
	addTable := func(path string, columns []table.Column) {
		files = append(files, tableOutput(ctx, path, tableSeparators[name], columns))
		if notes == nil {
			notes = tableForm{separator: tableSeparators[name]}.formulaNotes(columns)
		}
	}
	edges := withMarkColumn(edgeTable(g), g.Origin())
	if !d.isFolder() {
		addTable(d.Path, edges)
		return files, append(notes, lost(g, "An edge table", false)...)
	}
	nodes, s := flatten(g, withIDs|withLabels|withFeatures)
	addTable(d.join("nodes."+name), nodes)
	addTable(d.join("edges."+name), edges)
	if notes != nil {
		s.Version = max(s.Version, apostrophesVersion)
	}
	files = append(files, lineOutput(ctx, d.join(sharing.SchemaName), toJSON(s)))
	if g.Origin().Simulated() {
		files = append(files, lineOutput(ctx, d.join(simulationFile), g.Origin().Guarantee))
	}
	return files, notes
}

func edgeTable(g *graph.Graph) []table.Column {
	sources, targets := make([]int, 0, g.NumEdges()), make([]int, 0, g.NumEdges())
	weights := table.Column{Name: "weight", Kind: table.Real}
	for e, weight := range g.Edges() {
		sources = append(sources, int(e.U))
		targets = append(targets, int(e.V))
		if g.Weighted() {
			weights.Reals = append(weights.Reals, weight)
		}
	}
	ids := idColumn(g.NumNodes(), g.IDs())
	columns := []table.Column{ids.Rows(sources), ids.Rows(targets)}
	columns[0].Name, columns[1].Name = "source", "target"
	if g.Weighted() {
		columns = append(columns, weights)
	}
	return columns
}

// lost says what a format of edges alone leaves out. If it numbers the nodes it keeps the isolated ones, and no ids.
func lost(g *graph.Graph, format string, numbered bool) []string {
	isolated, renamed := 0, false
	for v := range g.NumNodes() {
		renamed = renamed || numbered && g.ID(v) != strconv.Itoa(v+1)
		if g.Degree(v) == 0 && !numbered {
			isolated++
		}
	}
	var parts []string
	addIf := func(present bool, part string) {
		if present {
			parts = append(parts, part)
		}
	}
	addIf(isolated > 0, prose.Count(isolated, "isolated node"))
	addIf(renamed, "ids (it counts the nodes from 1)")
	addIf(g.Labels().Classes != nil, "labels")
	addIf(g.Features().Cols > 0, "features")
	addIf(g.Split() != nil, "split")
	addIf(g.Table().Columns != nil, "node table")
	addIf(g.Origin() != graph.Origin{}, "origin and privacy statement")
	if parts == nil {
		return nil
	}
	list := strings.Join(parts, ", ")
	return []string{format + " cannot hold the graph's " + list + "; a folder, .npz and .graphml can."}
}

// Streams reports whether [Destination.Stream] can write to d: a .csv or .tsv file, gzipped or not.
func (d Destination) Streams() bool {
	name, _ := d.format()
	return tableSeparators[name] != "" && !d.isFolder()
}

// Stream saves, as an edge table, the edges that produce hands to write, without
// holding them. An error from produce stops it, and the file appears whole or not at all.
// As in [Destination.Write], the edges' origin decides where they may go and whether the table is marked.
func (d Destination) Stream(
	ctx context.Context, origin graph.Origin, produce func(write func([]graph.Edge) error) error,
) error {
	name, err := d.format()
	if err != nil {
		return err
	}
	if !d.Streams() {
		return fmt.Errorf("%s: edges stream only to a file that ends in .csv or .tsv, or in those and .gz", d.Path)
	}
	if err := d.checkNotMixed(ctx, origin); err != nil {
		return err
	}
	if err := d.checkLone(); err != nil {
		return err
	}
	separator := tableSeparators[name]
	header, ending := "source"+separator+"target", "\n"
	if origin.Simulated() {
		header += separator + simulationMark
		ending = separator + ending
	}
	edges := output(ctx, d.Path, func(w *bufio.Writer) error {
		fmt.Fprintln(w, header) // The writer repeats its first error.
		var text []byte
		return produce(func(edges []graph.Edge) error {
			text = text[:0]
			for _, e := range edges {
				text = append(strconv.AppendInt(text, int64(e.U), 10), separator[0])
				text = append(strconv.AppendInt(text, int64(e.V), 10), ending...)
			}
			_, err := w.Write(text)
			return err
		})
	})
	return d.lone().Write(0o666, edges.Fill)
}
