// Package mst makes a synthetic table under differential privacy, where the unit is a row.
//
// [Fit] first buys the domain of each column that has none declared. It then follows MST: it measures every column,
// chooses a tree of pairs of columns, measures those pairs, and fits the tree to all the measurements.
// It differs from the paper in its shares of the budget, in merging neighbouring cells of an ordered column, and in
// shrinking the pairs' tables before the fit.
//
// Reference: McKenna, Miklau and Sheldon, Journal of Privacy and Confidentiality 11(3), 2021.
package mst

// Neighbours: tables that differ by one row.
//
// A row's cell in a column follows from its own value and from what has been published. So a row adds 1 to one count
// of a column's histogram, or of a pair's table, and each has sensitivity 1. Every count gets noise, empty or not.

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The percentages of what the domains leave that go to the columns' histograms and to the choice of pairs.
// The pairs' tables get the rest.
const (
	singlesPercent = 40
	choicePercent  = 10
)

// Fit spends the whole of a [dp.Concentrated] budget, with its δ, on a table with so many rows, one for each person.
// It may have no columns, and then only the rows are counted.
//
// A column of [table.Text] holds the cells as a file spells them, and only its name is public. Of any other column
// the Kind is public too, as are its Known and its Layout. So are the table's roles and which columns are identifiers.
//
// Time O(c²n + cn log n), for n rows and c columns.
func Fit(ctx context.Context, t table.Table, rows int, budget *dp.Budget) (*Model, error) {
	if err := t.Check(rows); err != nil {
		return nil, err
	}
	m := &Model{ID: t.ID, Label: t.Label, Split: t.Split}
	var err error
	m.Columns, err = buyDomains(ctx, t, budget)
	if err != nil {
		return nil, err
	}
	budget = budget.Rest("the table's marginals")
	if len(m.modelled()) == 0 {
		count, err := measure([]int{rows}, budget)
		if err != nil {
			return nil, err
		}
		m.Rows = max(1, count.values[0])
		return m, nil
	}
	if err := m.fitTree(ctx, t, budget); err != nil {
		return nil, err
	}
	return m, nil
}

// fitTree is MST, on the columns that have a domain.
func (m *Model) fitTree(ctx context.Context, t table.Table, budget *dp.Budget) error {
	columns := m.modelled()
	percent := singlesPercent
	if len(columns) == 1 {
		percent = 100
	}
	cells, singles := make([][]uint8, len(columns)), make([]measurement, len(columns))
	for v, part := range budget.Take("the columns' histograms", percent).Split("a column's histogram", len(columns)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		cells[v], singles[v], err = columns[v].measureCells(t, part)
		if err != nil {
			return err
		}
	}
	pairs, err := choosePairs(ctx, cells, singles, budget)
	if err != nil {
		return err
	}
	if len(pairs) > 0 {
		for i, part := range budget.Split("a pair's table", len(pairs)) {
			p := &pairs[i]
			counts := crossTable(cells[p.a], cells[p.b], len(singles[p.a].values), len(singles[p.b].values))
			if p.measurement, err = measure(counts, part); err != nil {
				return err
			}
		}
	}
	m.Rows = estimateRows(singles, pairs)
	margins, joints := leastSquares(singles, shrunk(singles, pairs, m.Rows), m.Rows)
	for v, c := range columns {
		c.Shares = normalized(margins[v])
	}
	m.Tree = rooted(pairs, joints, margins)
	return ctx.Err()
}

// A measurement holds noisy counts, and the variance of each.
type measurement struct{ values, variances []float64 }

// measure spends a budget on counts, to just one of which each row adds 1.
func measure(counts []int, budget *dp.Budget) (measurement, error) {
	values, law, err := budget.Gaussian(counts, 1)
	if err != nil {
		return measurement{}, fmt.Errorf("cannot measure the table: %w", err)
	}
	variances := make([]float64, len(values))
	for i := range variances {
		variances[i] = law.Deviation() * law.Deviation()
	}
	return measurement{values, variances}, nil
}
