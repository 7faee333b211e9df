package frame

// This file takes values out of a frame.

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Len returns the number of rows.
func (f Frame) Len() (int, error) { return len(f.rows), f.err }

// Table returns the frame's columns, whose slices must not be changed.
func (f Frame) Table() (table.Table, error) {
	return table.Table{Columns: mapped(f.columns, func(c column) table.Column { return c.at(f.rows) })}, f.err
}

// Strings returns a column's values as text, with "" for a missing one. Strings("id") gives the ids of nodes.
func (f Frame) Strings(column string) ([]string, error) {
	v, err := f.ask(column)
	return v.Cells(), err
}

// Floats returns a column's numbers, with NaN for a missing one. A date is the days since 1970.
func (f Frame) Floats(column string) ([]float64, error) {
	c, err := f.quantity(column)
	return c.Floats(), err
}

func (f Frame) quantity(text string) (table.Column, error) {
	v, err := f.ask(text)
	if err != nil {
		return v.Column, err
	}
	return measurable(v.Column)
}

// Ints returns a column's whole numbers exactly. It is an error if any is missing.
func (f Frame) Ints(column string) ([]int64, error) {
	c, err := f.quantity(column)
	c = c.AsIntegers()
	switch {
	case err != nil:
		return nil, err
	case c.Kind == table.Real || c.Kind == table.Date:
		return nil, fmt.Errorf("%s holds more than whole numbers; Floats gives those", prose.Quote(column))
	case slices.Contains(c.Missing, true):
		return nil, fmt.Errorf("%s has missing values; leave them out by notna, or fill them by fillna",
			prose.Quote(column))
	}
	return slices.Clone(c.Integers), nil
}

// Number returns one summary of all the rows, such as "mean(age)", or a column's value in a frame of one row.
// It is an error if there is no such number.
func (f Frame) Number(summary string) (float64, error) {
	s := scope{Frame: f}
	compute := either(len(f.rows) == 1, s.compute, s.summarize)
	v, err := compute(summary)
	if err != nil {
		return 0, err
	}
	c, err := numeric(named(summary, v.Column))
	if err != nil {
		return 0, err
	}
	if x := c.Floats()[0]; !math.IsNaN(x) {
		return x, nil
	}
	return 0, fmt.Errorf("%s has no value for %s", prose.Quote(summary), prose.Count(len(f.rows), string(f.unit)))
}

// Save writes all the rows in the format that path's extension names. Every digit is kept in .csv, .tsv and .parquet,
// where text stays text for a spreadsheet. For readers there are .tex, .md, .html and .txt, rounded as they are shown.
// A file that lgg did not write, that has been changed since, or that the graph was read from is not replaced.
func (f Frame) Save(path string) error {
	t, err := f.Table()
	if err != nil {
		return err
	}
	to, simulated := graphio.Destination{Path: path}, false
	for _, g := range f.graphs {
		to.Inputs = append(to.Inputs, g.Files().Paths...)
		simulated = simulated || g.Origin().Simulated()
	}
	if !slices.Contains([]string{".tex", ".md", ".html", ".txt"}, strings.ToLower(filepath.Ext(path))) {
		return to.WriteTable(context.Background(), t.Columns, simulated)
	}
	page := typeset(t.Columns, math.MaxInt)
	if simulated {
		page.Notes = []string{graph.NotPrivate + ": a simulation."}
	}
	return page.Save(path)
}
