package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// maxNesting is how many levels of XML, GML, JSON or DOT may lie inside the outermost.
const maxNesting = 1000

var errNesting = fmt.Errorf("the nesting is %w of %s levels", ErrLimit, prose.Number(maxNesting, 0))

// An attributed collects the nodes and edges of a format in which both carry named
// values and may come in any order, such as GraphML. Its errors leave the line to the caller.
type attributed struct {
	draft
	attributeTable // Of the nodes.
	options        Options
	graphs         int
	numbers        map[string]int32
	lines          []int // Where each node was declared; 0 while only edges have named it.

	synonym    string          // The format's other name for a weight, if it has one.
	edgeNames  map[string]bool // The edges' attributes, and whether each has a value.
	weighty    [2]attribute    // The values under the weight's own name, and under the next best.
	edgeLines  []int
	edgeValues attributeTable // All of them, for a typed graph.
	room       headroom
}

func newAttributed(options Options) *attributed {
	return &attributed{options: options, numbers: map[string]int32{}, edgeNames: map[string]bool{}}
}

func (a *attributed) startGraph() error {
	a.graphs++
	if a.graphs > 1 {
		return errors.New("a second graph starts here, and lgg works on one")
	}
	return nil
}

func (a *attributed) node(id string) int32 {
	v, seen := a.numbers[id]
	if !seen {
		id = strings.Clone(id) // The clone lets go of the file.
		v = int32(a.n)
		a.n++
		a.numbers[id] = v
		a.ids = append(a.ids, id)
		a.lines = append(a.lines, 0)
	}
	return v
}

func (a *attributed) declareNode(id string, line int) (int32, error) {
	if id == "" {
		return 0, errors.New("a node has no id")
	}
	v := a.node(id)
	if a.lines[v] > 0 {
		return 0, fmt.Errorf("the node %s was declared on line %d too", prose.Quote(id), a.lines[v])
	}
	a.lines[v] = line
	return v, a.checkRoom(0)
}

func (a *attributed) declareEdge(source, target string, line int) error {
	if source == "" || target == "" {
		return errors.New("an edge needs a source and a target")
	}
	a.joinNodes(a.node(source), a.node(target), line)
	return a.checkRoom(0)
}

// checkRoom returns an error unless there is memory to finish what has been read, and so many more edges or values.
func (a *attributed) checkRoom(more float64) error {
	const bytesPerNode, bytesPerPart = 128, 64
	return a.room.check(bytesPerNode*float64(a.n) + bytesPerPart*(float64(len(a.edges)+a.uses+a.edgeValues.uses)+more))
}

func (a *attributed) joinNodes(u, v int32, line int) {
	a.addEdge(u, v)
	a.edgeLines = append(a.edgeLines, line)
}

// weightNamed returns where the edges' values of that name are kept, or nil if they cannot be the weights.
func (a *attributed) weightNamed(name string) *attribute {
	switch option := a.options.Weight; {
	case option == "none":
		return nil
	case option == "" && strings.EqualFold(name, "weight"), option != "" && name == option:
		return &a.weighty[0]
	case name != "" && strings.EqualFold(name, cmp.Or(option, a.synonym)):
		return &a.weighty[1]
	}
	return nil
}

// declareEdgeAttribute records an attribute of the edges, and its default if it has one.
func (a *attributed) declareEdgeAttribute(name, fallback string) {
	fallback = strings.TrimSpace(fallback)
	a.edgeNames[name] = a.edgeNames[name] || fallback != ""
	if a.options.keepsRows() && fallback != "" {
		a.edgeValues.attribute(name).fallback = fallback
	}
	if weight := a.weightNamed(name); weight != nil && fallback != "" && !spellsNaN(fallback) {
		weight.fallback = fallback
	}
}

// setOnNextEdge gives a value to the edge that is declared next.
func (a *attributed) setOnNextEdge(name, text string) {
	a.edgeNames[name] = true
	if a.options.keepsRows() {
		a.edgeValues.attribute(name).set(int32(len(a.edges)), "", strings.TrimSpace(text))
	}
	if weight := a.weightNamed(name); weight != nil && strings.TrimSpace(text) != "" {
		weight.set(int32(len(a.edges)), "number", strings.TrimSpace(text))
	}
}

// finish lays out the nodes' values in columns, and weighs the edges.
func (a *attributed) finish(ctx context.Context) (d *draft, err error) {
	if a.columns, err = a.layOut(ctx, a.n, &a.draft); err != nil {
		return nil, err
	}
	for i := range a.columns {
		a.columns[i].lines = a.lines
	}
	if v := slices.Index(a.lines, 0); v >= 0 {
		a.noteUndeclared(v, slices.Max(a.lines) > 0)
	}
	if err := a.weighEdges(); err != nil || !a.options.keepsRows() {
		return &a.draft, err
	}
	return &a.draft, a.keepEdgeValues(ctx)
}

// keepEdgeValues makes a column of each of the edges' attributes.
func (a *attributed) keepEdgeValues(ctx context.Context) error {
	columns, err := a.edgeValues.layOut(ctx, len(a.edges), &a.draft)
	if err != nil {
		return err
	}
	for i := range columns {
		columns[i].lines = a.edgeLines
	}
	a.rows = &edgeRows{}
	names := columnNames(columns)
	weighty := filter(names, func(name string) bool { return a.weightNamed(name) != nil })
	if len(weighty) == 1 && a.weights != nil {
		a.rows.Weight = weighty[0]
	}
	wanted := mapped(names, func(name string) *wantedColumn {
		return &wantedColumn{name: name, declaration: declaration{options: a.options, isTime: name == a.options.Time}}
	})
	err = (&tableReader{draft: &a.draft, stored: columns}).takeStored(ctx, wanted)
	a.rows.Table = valuesOf(wanted)
	return err
}

// noteUndeclared records that the file's list of nodes, if it has one, lacks node v.
func (d *draft) noteUndeclared(v int, hasList bool) {
	d.note("Added the nodes that only edges name, such as %s.", prose.Quote(d.ids[v]))
	d.source = graph.FromEdges
	if hasList {
		d.source = graph.PartlyDeclared
	}
}

func (a *attributed) weighEdges() error {
	var weight *attribute
	isUsed := func(w attribute) bool { return w.values != nil || w.fallback != "" }
	if i := slices.IndexFunc(a.weighty[:], isUsed); i >= 0 {
		weight = &a.weighty[i]
	}
	names := slices.Sorted(maps.Keys(a.edgeNames))
	isWeight := func(name string) bool { return a.weightNamed(name) != nil }
	if option := a.options.Weight; option != "" && option != "none" && !slices.ContainsFunc(names, isWeight) {
		return prose.Unknown("edge attribute", option, names)
	}
	ignored := slices.DeleteFunc(names, func(name string) bool {
		return !a.edgeNames[name] || weight != nil && a.weightNamed(name) == weight
	})
	if a.ignoresSome = len(ignored) > 0 && !a.options.keepsRows(); a.ignoresSome {
		a.note("Ignored %s of the edges: %s.", prose.Count(len(ignored), "attribute"), prose.List(ignored))
	}
	if weight == nil {
		return nil
	}
	column := weight.column(len(a.edges))
	column.lines = a.edgeLines
	return a.setWeights(column, "")
}

// finishByLabels is finish for a format whose ids are mere numbers. Nodes go by their labels if all have distinct ones.
func (a *attributed) finishByLabels(ctx context.Context) (*draft, error) {
	d, err := a.finish(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(columnNames(d.columns), "label"); i >= 0 {
		labels := d.columns[i].cells
		d.columns = slices.Delete(d.columns, i, i+1)
		d.nameNodes(labels)
	}
	return d, nil
}

// nameNodes makes labels the ids if each node has its own, and otherwise keeps them as a column.
func (d *draft) nameNodes(labels []string) {
	column := textColumn("label", labels)
	if checkKey(column) == nil {
		d.ids = labels
		return
	}
	d.note("The nodes go by their numbers, since their labels are missing or repeat.")
	column.isString = true
	d.columns = append(d.columns, column)
}
