package frame

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Select keeps some columns, in that order. "years = age" renames one.
func (f Frame) Select(columns ...string) Frame {
	if len(columns) == 0 {
		return f.failed(errNoColumn("Select"))
	}
	chosen := f
	chosen.columns = nil
	for _, text := range columns {
		c, err := scope{Frame: f}.column(text)
		if err != nil {
			return f.failed(err)
		}
		if chosen.index(c.Name) >= 0 {
			return f.failed(fmt.Errorf("the column %s is selected twice", prose.Quote(c.Name)))
		}
		chosen.columns = append(chosen.columns, c)
	}
	return chosen
}

// Drop leaves out some columns.
func (f Frame) Drop(columns ...string) Frame {
	for _, name := range columns {
		i := f.find(name)
		if i < 0 {
			return f.failed(prose.Unknown("column", name, f.names()))
		}
		f.columns = slices.Delete(slices.Clone(f.columns), i, i+1)
	}
	return f
}

// Derive adds columns such as "ratio = spent / age", each of which may use those before it. One takes the place of
// any column of its name. Where arithmetic has no finite result, as for 1/0, the value is missing.
func (f Frame) Derive(columns ...string) Frame { return scope{Frame: f}.derive(columns) }

func (s scope) derive(columns []string) Frame {
	for _, text := range columns {
		c, err := s.column(text)
		if err != nil {
			return s.failed(err)
		}
		s.Frame = s.with(c)
	}
	return s.Frame
}

// column returns a column of the frame, or makes one of an expression.
func (s scope) column(text string) (column, error) {
	if i := s.find(text); i >= 0 {
		return s.columns[i], nil
	}
	v, err := s.askOfRows(text)
	if err != nil {
		return column{}, err
	}
	turned := v
	if s.unit == ofEdges {
		turned, err = s.turned().askOfRows(text)
	}
	return s.stored(v, turned.Column), err
}

// stored makes a column of a value for each row. An edge has another for when it is turned.
func (f Frame) stored(v value, turned table.Column) column {
	c := column{Column: v.Column, via: f.places(), lineage: v.lineage}
	c.Identifier = false
	if f.unit == ofEdges {
		c.Column = named(v.Name, concatenate(v.Column, turned))
		for place, arc := range f.rows {
			c.via[arc^1] = len(f.rows) + place
		}
	}
	return c
}
