package graphio

// This file makes a typed graph of one file, which keeps all its rows and columns.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// keepsRows reports whether the options ask for a typed graph.
func (o Options) keepsRows() bool { return o.Directed || o.Time != "" || o.TwoMode }

// edgeRows are what a draft knows of its edges beyond their ends. Each has a row.
type edgeRows struct {
	graph.Relation
	// empty lists the rows that lack a source, and a target. Until the nodes are numbered, another id stands there.
	empty [2][]int
	// sides are the sources and the targets of a two-mode graph, each with a self-loop for every row.
	sides []*draft
}

func (d *draft) isTwoMode() bool { return d.rows != nil && d.rows.sides != nil }

// readRows reads the rest of an edge table with all its columns.
func (r *tableReader) readRows(ctx context.Context, in input, options Options) (*draft, error) {
	if m := konectHeader.FindStringSubmatch(in.opening()); m != nil && m[1] == "bip" {
		options.TwoMode = true
	}
	wanted, err := r.chooseRowColumns(options)
	if err != nil {
		return nil, err
	}
	coders := []*idCoder{&r.coder, &r.coder}
	if options.TwoMode {
		coders[1] = &idCoder{}
	}
	for end, at := range r.ends {
		wanted[at].coder, wanted[at].onlyCodes = coders[end], true
	}
	count, err := r.readLong(ctx, wanted)
	if err != nil {
		return nil, err
	}
	r.rows.Table, r.rows.Layout.File.Style = valuesOf(wanted), r.styled.styleOf(wanted)
	r.edges = make([]graph.Edge, count)
	for row := range r.edges {
		r.edges[row] = graph.Edge{U: wanted[r.ends[0]].codes[row], V: wanted[r.ends[1]].codes[row]}
	}
	if !options.TwoMode {
		if r.rows.empty, err = r.standInForEmpty(ctx, &r.coder, in, options); err != nil {
			return nil, err
		}
		return r.finishEdges(in, options)
	}
	for end, coder := range coders {
		side := &draft{files: r.files, isSide: true}
		loop := func(code int32) graph.Edge { return graph.Edge{U: code, V: code} }
		side.edges = mapped(wanted[r.ends[end]].codes, loop)
		empty, err := side.standInForEmpty(ctx, coder, in, options)
		if err == nil && r.stored == nil {
			err = coder.mergeSpellings(side, in.text)
		}
		if err != nil {
			return nil, err
		}
		coder.number(side)
		r.rows.empty[end] = empty[0]
		r.rows.sides = append(r.rows.sides, side)
	}
	r.noteComments()
	return r.draft, r.settleDoubtfulRow()
}

// chooseRowColumns names the columns, and finds that of the times.
func (r *tableReader) chooseRowColumns(options Options) (wanted []*wantedColumn, err error) {
	timeAt := -1
	if options.Time != "" {
		if timeAt = findNameOrNumber(r.header, r.width, options.Time); timeAt < 0 && r.header == nil {
			return nil,
				fmt.Errorf("the file has no header, so the option time should be a number from 1 to %d", r.width)
		} else if timeAt < 0 {
			return nil, prose.Unknown("column", options.Time, r.header)
		}
	}
	if slices.Contains(r.ends[:], timeAt) {
		return nil, fmt.Errorf("the column %s was taken as an end of the edges, so it cannot hold their times; "+
			"set the options source and target", prose.Quote(options.Time))
	}
	names := append(slices.Clone(r.header), make([]string, r.width-len(r.header))...)
	for i, at := range []int{r.files.Weight, timeAt, r.ends[0], r.ends[1]} {
		if at >= 0 && r.header == nil {
			names[at] = []string{"weight", "time", "source", "target"}[i]
		}
	}
	if names, err = distinctNames(names); err != nil {
		return nil, err
	}
	r.rows = &edgeRows{Relation: graph.Relation{Ends: [2]string{names[r.ends[0]], names[r.ends[1]]}}}
	r.rows.Layout = graph.Layout{File: r.files.Edges, Headless: r.header == nil}
	for i, name := range names {
		w := &wantedColumn{name: name, dropped: name == simulationMark}
		w.options, w.isTime = options, i == timeAt
		switch {
		case i == timeAt:
			r.rows.Clock.Column = name
		case i == r.files.Weight && !slices.Contains(r.ends[:], i):
			r.rows.Weight = name
		}
		if !w.dropped {
			r.rows.Layout.Columns = append(r.rows.Layout.Columns, name)
		}
		wanted = append(wanted, w)
	}
	return wanted, nil
}

// standInForEmpty returns the rows whose source, and whose target, is empty or a mark such as NA, and puts
// another id of the file there. A mark is an id if it is in quotation marks, in the node table or among codes like it.
func (d *draft) standInForEmpty(
	ctx context.Context, coder *idCoder, in input, options Options,
) (empty [2][]int, err error) {
	others := filter(coder.texts, func(id string) bool { return id != "" && !isMissingMark(id) })
	marks := filter(coder.texts, func(id string) bool {
		return isMissingMark(id) && !in.binary && !isCodeAmong(id, others) && !strings.Contains(in.text, `"`+id+`"`) &&
			!areKnown([]string{id}, knownIDs(ctx, options))
	})
	if marks != nil {
		d.note("Took %s among the ends as empty.", prose.Joined(marks))
	}
	if _, hasBlank := coder.codes[""]; !hasBlank && marks == nil {
		return empty, nil
	}
	marks = append(marks, "")
	standIn := ""
	for row, e := range d.edges {
		for end, code := range [2]int32{e.U, e.V} {
			if code < 0 && slices.Contains(marks, coder.text(code)) {
				empty[end] = append(empty[end], row)
			} else if standIn == "" {
				standIn = coder.text(code)
			}
		}
	}
	if standIn == "" {
		return empty, errors.New("no row has both its ends")
	}
	coder.respell(d, func(id string) string {
		if slices.Contains(marks, id) {
			return standIn
		}
		return id
	})
	return empty, nil
}

// typedGraph makes a graph of one relation, with the given name.
func (d *draft) typedGraph(name string, options Options) (*graph.Graph, error) {
	relation, err := d.relation(name, options)
	if err != nil {
		return nil, err
	}
	if d.isTwoMode() {
		return d.twoModeGraph(relation)
	}
	relation.Edges = d.edges
	relation = d.withEmptyEnds(relation)
	d.noteDoubtfulIDs()
	g, err := graph.New(d.n, nil)
	if err == nil {
		g, err = d.describe(g)
	}
	if err != nil {
		return nil, err
	}
	nodes := d.nodeSet("nodes")
	nodes.Nodes = mapped(table.AllRows(d.n), func(v int) int32 { return int32(v) })
	nodes.Table, nodes.Features = g.Table(), g.Features()
	return g.WithRelations([]graph.NodeSet{nodes}, relation)
}

// relation returns all but the edges.
func (d *draft) relation(name string, options Options) (r graph.Relation, err error) {
	switch {
	case d.schema != nil:
		return r, errors.New("lgg saved it as a plain graph, so the options directed, time and two-mode do not apply")
	case options.Directed && d.undirected:
		return r, errors.New("the file says that its graph is undirected, so the option directed does not apply")
	case options.TwoMode && !d.isTwoMode():
		return r, errors.New("the option two-mode is for a table with a row for each edge, as text or Parquet")
	case d.rows == nil:
		d.rows = &edgeRows{}
	}
	for i := 0; options.Directed && i < len(d.mirrored); i++ {
		at := d.mirrored[i]
		d.addEdge(d.edges[at].V, d.edges[at].U)
		if d.weights != nil {
			d.weights = append(d.weights, d.weights[at])
		}
	}
	r = d.rows.Relation
	r.Name, r.Directed = cmp.Or(name, "edges"), options.Directed
	r.Ends = cmp.Or(r.Ends, [2]string{"source", "target"})
	if r.Weight == "" && slices.ContainsFunc(d.weights, func(w float64) bool { return w != 1 }) {
		r.Weight = freshName("weight", r.Table.Names())
		r.Table.Columns = append(r.Table.Columns, table.Column{Name: r.Weight, Kind: table.Real, Reals: d.weights})
	}
	if c, absent := r.Table.Column(r.Weight); absent == nil && c.Kind != table.Integer && c.Kind != table.Real {
		if options.Weight != "" {
			return r, fmt.Errorf("the weights, %s, are not all numbers", prose.Quote(r.Weight))
		}
		d.note("The column %s is not all numbers, so it gives no weights.", prose.Quote(r.Weight))
		r.Weight = ""
	}
	if !r.Directed && !d.isTwoMode() {
		d.note("Took the rows as undirected; --directed says that each leads from its source to its target.")
	}
	if options.Time == "" {
		return r, nil
	}
	times, err := r.Table.Column(cmp.Or(r.Clock.Column, options.Time))
	if r.Clock = graph.ClockOf(times); err == nil && !r.Clock.Dated {
		d.note("Took the times in %s as steps of unknown length; a schema can give their unit.",
			prose.Quote(times.Name))
	}
	return r, err
}

// freshName adds underscores to a name until it is none of those that are taken.
func freshName(name string, taken []string) string {
	for slices.Contains(taken, name) {
		name += "_"
	}
	return name
}

// withEmptyEnds takes away the ids that stood in for empty ends.
func (d *draft) withEmptyEnds(r graph.Relation) graph.Relation {
	for _, row := range d.rows.empty[0] {
		r.Edges[row].U = graph.NoNode
	}
	for _, row := range d.rows.empty[1] {
		r.Edges[row].V = graph.NoNode
	}
	return d.withIncompleteApart(r)
}

// nodeSet describes the draft's nodes, but does not list them.
func (d *draft) nodeSet(name string) graph.NodeSet {
	s := graph.NodeSet{Name: name, Table: d.table}
	listed := d.n
	if d.files.Nodes.Name != "" {
		s.Layout = graph.Layout{File: d.files.Nodes, Columns: d.table.Names()}
		s.Layout.Headless = styleIn(d.files.Nodes).Headless
		listed -= d.unlisted
	} else if d.source == graph.FromEdges && d.table.Columns == nil {
		listed = 0
	}
	if listed < d.n {
		s.Unlisted = append(make([]bool, listed), slices.Repeat([]bool{true}, d.n-listed)...)
	}
	return s
}

func (d *draft) twoModeGraph(r graph.Relation) (*graph.Graph, error) {
	sides, names := d.rows.sides, setNames(r.Ends)
	var parts []setPart
	for end, side := range sides {
		ids := mapped(table.AllRows(side.n), side.id)
		parts = append(parts, setPart{side.nodeSet(names[end]), ids, side.labels, side.verbatim, side.split})
		d.notes = append(d.notes, side.notes...)
	}
	r.From, r.To, r.Edges = names[0], names[1], d.edges
	for row := range r.Edges {
		r.Edges[row] = graph.Edge{U: sides[0].edges[row].U, V: int32(sides[0].n) + sides[1].edges[row].V}
	}
	g, err := assemble(parts, []graph.Relation{d.withEmptyEnds(r)})
	if err != nil {
		return nil, err
	}
	g = g.WithNodeSource(sourceOf(g.NodeSets())).WithOrigin(d.origin)
	return g.WithFiles(d.files).WithNotes(d.notes...), nil
}

// joinSide joins the node table to the sources or the targets: those whose column it has, or else whose ids it lists.
func (d *draft) joinSide(ctx context.Context, options Options) error {
	ends := d.rows.Ends
	columns, err := new(draft).readNodeTable(ctx, *options.nodeTable, nil, options)
	if err != nil {
		return err
	}
	names := columnNames(columns)
	fitting := filter([]int{0, 1}, func(end int) bool {
		isChosen := options.ID == "" || normalName(options.ID) == normalName(ends[end])
		return isChosen && findColumn(names, ends[end]) >= 0
	})
	if len(fitting) == 1 {
		options.ID = ends[fitting[0]]
	} else {
		keys := knownIDs(ctx, options)
		fitting = filter([]int{0, 1}, func(end int) bool {
			side := d.rows.sides[end]
			return areKnown(mapped(table.AllRows(side.n), side.id), keys)
		})
	}
	if len(fitting) != 1 {
		return fmt.Errorf("its ids do not show whether it describes %s or %s; "+
			"give its column of ids one of those names, or write a schema", prose.Quote(ends[0]), prose.Quote(ends[1]))
	}
	side := d.rows.sides[fitting[0]]
	d.note("The node table describes %s.", prose.Quote(ends[fitting[0]]))
	if err := side.joinTable(ctx, *options.nodeTable, options); err != nil {
		return err
	}
	return side.useColumns(options)
}

// setNames calls two node sets after their columns: "userId" gives "user".
func setNames(ends [2]string) [2]string {
	names := [2]string{strings.Join(stemOf(ends[0]), "_"), strings.Join(stemOf(ends[1]), "_")}
	if _, err := strconv.Atoi(names[0]); err == nil || names[0] == names[1] || slices.Contains(names[:], "") {
		return [2]string{"source", "target"}
	}
	return names
}
