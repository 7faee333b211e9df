package graphio

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/table"
)

// ReadDeclared returns what a schema of one node set and one edge list declares, with no row, and opens no other
// file. The columns are in the order of their names. Those of the nodes have a kind other than text, and those of the
// relation a range or levels.
func ReadDeclared(ctx context.Context, source string) (nodes table.Table, r graph.Relation, err error) {
	f, err := watching(ctx, func(string) {})(source)
	if err != nil {
		return nodes, r, err
	}
	if f.isFolder() {
		f.name = path.Join(f.name, schemafile.Name)
	}
	if f.extension() != ".toml" {
		return nodes, r, inFile(source, errors.New("a schema is a file that ends in .toml"))
	}
	text, err := f.readText(ctx)
	if err != nil {
		return nodes, r, inFile(source, err)
	}
	s, err := parseAnySchema(f, text)
	if err != nil {
		return nodes, r, inFile(source, err)
	}
	lists := filter(s.Tables, (*schemafile.Table).IsEdgeList)
	if len(lists) != 1 || len(s.Tables) != 2 {
		return nodes, r, inFile(source, errors.New("it should have two tables, one of nodes and one of edges"))
	}
	list := lists[0]
	nodes = declaredIn(s.Tables[1-slices.Index(s.Tables, list)])
	r = graph.Relation{Name: list.Name, Directed: list.Directed == nil || *list.Directed}
	r.Table.Columns = filter(declaredIn(list).Columns, func(c table.Column) bool { return c.Known.Limits() })
	if times, absent := r.Table.Column(list.Time); absent == nil && times.Known.Range != nil {
		r.Clock = graph.ClockOfRange(times)
	}
	return nodes, r, nil
}

func declaredIn(t *schemafile.Table) (declared table.Table) {
	measured := []table.Kind{table.Integer, table.Real, table.Boolean, table.Category, table.Date}
	for _, name := range slices.Sorted(maps.Keys(t.Columns)) {
		if c := t.Columns[name]; slices.Contains(measured, c.Kind) && name != t.ID {
			declared.Columns = append(declared.Columns,
				table.Column{Name: name, Kind: c.Kind, Known: c.Known, Layout: c.Layout, Levels: c.Truths})
		}
	}
	return declared
}
