package columns

// An edge list's table is that of a graph with a node for each row, and no edges.

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	if g, err = g.WithTable(table.Table{Columns: t.Columns, ID: t.ID}); err != nil {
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

// checkKnown refuses what is known of other rows than these n. Knowing nothing is allowed.
func checkKnown(known given.Rows, n int) error {
	if known.Count == 0 && known.Columns.Columns == nil && known.Groups == nil && known.Answers == nil &&
		known.People == nil {
		return nil
	}
	fits := known.Count == n && (known.Answers == nil || len(known.Answers) == n)
	for _, c := range known.Columns.Columns {
		fits = fits && c.Len() == n
	}
	for _, list := range known.People {
		fits = fits && len(list) == n
	}
	for _, g := range known.Groups {
		outside := func(group int32) bool { return group < given.None || int(group) >= g.Count }
		fits = fits && len(g.Of) == n && !slices.ContainsFunc(g.Of, outside)
	}
	if !fits {
		return fmt.Errorf("what is known of a table's rows does not fit its %d rows", n)
	}
	for row, answered := range known.Answers {
		if answered < given.None || int(answered) >= row {
			return errors.New("a row answers one that does not come before it")
		}
	}
	return nil
}
