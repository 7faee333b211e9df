package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// joinTable reads a node table and joins it to the draft by id. Nodes take the
// order of its rows, and those that it lacks follow.
func (d *draft) joinTable(ctx context.Context, f file, options Options) error {
	if !f.exists() {
		return fs.ErrNotExist
	}
	if err := checkRoomToJoin(ctx, d.n); err != nil {
		return err
	}
	numbers := make(map[string]int, d.n)
	for v := range d.n {
		numbers[d.id(v)] = v
	}
	columns, err := d.readNodeTable(ctx, f, numbers, options)
	if err != nil {
		return err
	}
	if err := checkRoomToJoin(ctx, columns[0].len()); err != nil {
		return err
	}
	if d.columns != nil {
		d.note("The node table replaces the file's own attributes.")
		d.schema = nil
	}
	if d.schema != nil {
		options.ID = cmp.Or(options.ID, d.schema.ID)
	}
	at, err := d.findIDColumn(columns, numbers, options.ID)
	if err != nil {
		return err
	}
	if at == byPosition {
		at, columns = 0, slices.Insert(columns, 0, textColumn("id", d.rowNumbers(columns[0].len())))
		d.note("No column of the node table holds the ids, so its rows are the nodes from %s, in order.",
			columns[0].cells[0])
	}
	columns[at] = columns[at].asText()
	key := columns[at]
	ids := d.plainIDs(key.cells, numbers)
	key.cells = ids
	if err := checkKey(key); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	from, unlisted := d.matchRows(ids, numbers)
	if d.files.Edges.Name != "" && d.mergeUnlisted(ids, from, unlisted) {
		unlisted = nil
	}
	if options.ID == "" {
		if err := d.checkSameBase(ids, unlisted); err != nil {
			return err
		}
	}
	if len(unlisted) == d.n && d.n > 0 {
		return fmt.Errorf("no value in the column %s is a node of the graph, such as %s; "+
			"the options id, source and target choose other columns",
			prose.Quote(key.Name), prose.Quote(d.id(0)))
	}
	if first := slices.Index(from, -1); first >= 0 {
		added := prose.Count(len(filter(from, func(v int) bool { return v < 0 })), "node")
		d.note("The node table added %s without an edge, such as %s.", added, prose.Quote(ids[first]))
	}
	d.settleSource((options.NodeTable != "" || d.schema == nil) && !copiesUndeclaredNodes(ctx, f), len(unlisted))
	if d.unlisted = len(unlisted); d.unlisted > 0 {
		count := prose.Count(len(unlisted), "node")
		d.note("The node table has no row for %s, such as %s.", count, prose.Quote(d.id(unlisted[0])))
		rows := countTo[int](len(ids))
		for _, v := range unlisted {
			rows = append(rows, -1)
			ids = append(ids, d.id(v))
		}
		for i, c := range columns {
			columns[i] = c.rows(rows)
		}
	}
	columns[at].cells = ids
	d.columns = columns
	d.table.ID = key.Name
	return d.reorder(append(from, unlisted...), ids)
}

func checkRoomToJoin(ctx context.Context, rows int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return sys.CheckMemory("joining "+prose.Count(rows, "node"), bytesPerJoinedRow*float64(rows))
}

// settleSource records what a node table that lacks so many nodes says of them all. One that
// lgg wrote lists whatever nodes its graph had, and so declares them only if it is the user's own.
func (d *draft) settleSource(usersOwn bool, unlisted int) {
	switch {
	case d.source == graph.Selected || d.source == graph.Projected:
	case unlisted > 0 && d.source == graph.Declared && d.files.Edges.Name == "": // The graph's own file lists them.
	case unlisted > 0:
		d.source = graph.PartlyDeclared
	case usersOwn:
		d.source = graph.Declared
	}
}

// copiesUndeclaredNodes reports whether lgg wrote a node table, in a graph's folder, for nodes that were not declared.
func copiesUndeclaredNodes(ctx context.Context, f file) bool {
	folder, err := fs.Sub(f.folder, path.Dir(f.name))
	isWritten := strings.HasPrefix(path.Base(f.name), "nodes.") || f.beside(schemafile.Name).exists()
	if err != nil || !isWritten {
		return false
	}
	s, _ := folderSchema(ctx, folder) // One that cannot be read says nothing.
	return s != nil && s.nodeSource() != graph.Declared
}

// reorder makes node i the one that was from[i], or a blank one for -1.
func (d *draft) reorder(from []int, ids []string) error {
	old := draft{n: d.n, features: d.features, labels: d.labels, split: d.split}
	if _, err := old.graph(); err != nil { // It checks their sizes.
		return err
	}
	d.n, d.ids = len(ids), ids
	d.features = graph.NewMatrix(d.n, old.features.Cols)
	to := make([]int32, old.n)
	for v, was := range from {
		if was >= 0 {
			to[was] = int32(v)
			copy(d.features.Row(v), old.features.Row(was))
		}
	}
	if len(d.labels.Classes) > 0 {
		d.labels.Of = num.Pick(d.labels.Of, from, graph.Unlabeled)
	}
	if d.split != nil {
		d.split = num.Pick(d.split, from, graph.Unused)
	}
	for i, e := range d.edges {
		d.edges[i] = graph.Edge{U: to[e.U], V: to[e.V]}
	}
	return nil
}

func columnNames(columns []rawColumn) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// checkKey returns an error unless each row has an id of its own.
func checkKey(c rawColumn) error {
	rows := make(map[string]int, len(c.cells))
	for row, id := range c.cells {
		if id == "" {
			return c.errorAt(row, errors.New("the id is missing"))
		}
		if earlier, seen := rows[id]; seen {
			return c.errorAt(row, fmt.Errorf("the id %s is on %s too", prose.Quote(id), c.where(earlier)))
		}
		rows[id] = row
	}
	return nil
}

func (d *draft) readNodeTable(ctx context.Context, f file, nodes map[string]int, options Options) ([]rawColumn, error) {
	in, name, err := f.openNodeTable(ctx, options)
	if err != nil {
		return nil, err
	}
	if in.binary {
		d.files.Nodes = graph.TableFile{Name: name}
		return d.readStoredNodes(ctx, f, nodes, options.ID)
	}
	if in.holdsJSONTable() {
		d.files.Nodes = graph.TableFile{Name: f.stem() + ".csv", Separator: ","} // lgg writes no JSON in its likeness.
		return d.readJSONNodes(ctx, in, nodes, options.ID)
	}
	r, err := d.openTable(ctx, in)
	if err == nil && r.header == nil {
		err = r.findNodeHeader(nodes)
	}
	if err != nil {
		return nil, err
	}
	d.files.Nodes = r.tableFile(file{name: name})
	r.styled = r.sampleStyle(in, !r.headless)
	r.styled.Headless, r.styled.names = r.headless, r.header
	return r.readColumns(ctx, countTo[int](r.width))
}
