package columns

// An edge list's table is that of a graph with a node for each row, and no edges.

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// FitRows learns the columns of an edge list, and returns nil if it has none, or no rows.
func (o Options) FitRows(ctx context.Context, t table.Table, known given.Rows) (*Model, error) {
	if len(t.Columns) == 0 {
		return nil, ctx.Err()
	}
	g, err := graph.New(known.Count, nil)
	if err != nil {
		return nil, err
	}
	if g, err = g.WithTable(table.Table{Columns: t.Columns}); err != nil {
		return nil, err
	}
	return o.Fit(ctx, g, known)
}

// Draw returns the columns of some rows of a synthetic edge list. A nil model gives none.
func (m *Model) Draw(ctx context.Context, known given.Rows, src random.Source) (table.Table, error) {
	g, err := graph.New(known.Count, nil)
	if err != nil {
		return table.Table{}, err
	}
	if g, err = m.Assign(ctx, g, known, src); err != nil {
		return table.Table{}, err
	}
	return g.Table(), nil
}
