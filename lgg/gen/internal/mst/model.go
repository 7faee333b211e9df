package mst

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Model holds only noisy and public values, so it may be published, and sampled at no cost.
type Model struct {
	Rows    float64  `json:"rows"`
	Columns []column `json:"columns,omitempty"`
	// Tree joins the variables, from the first as its root. A link's parent is the root or an earlier link's child.
	Tree []link `json:"tree,omitempty"`

	// These are the table's roles.
	ID    string `json:"id,omitempty"`
	Label string `json:"label,omitempty"`
	Split string `json:"split,omitempty"`
}

// A column is the domain of one of the table's columns, cut into cells. One without bins is not modelled.
type column struct {
	Name       string `json:"name"`
	Identifier bool   `json:"identifier,omitempty"`
	scale
	Ordered bool      `json:"ordered,omitempty"`
	Bins    []bin     `json:"bins,omitempty"` // They ascend, and do not overlap.
	Shares  []float64 `json:"shares,omitempty"`
	Missing int       `json:"missing"` // The cell that is drawn as missing, or -1.
	Other   int       `json:"other"`   // The cell of a row that belongs to no bin.
}

// A bin is a run of keys, from Low to High inclusive, all of which are drawn equally often.
type bin struct {
	Low    int64   `json:"low"`
	High   int64   `json:"high"`
	Cell   int     `json:"cell"`
	Weight float64 `json:"weight"` // Relative to the other bins of its cell.
}

// A link gives, for each cell of one variable, the shares of the cells of another.
type link struct {
	Parent int         `json:"parent"`
	Child  int         `json:"child"`
	Shares [][]float64 `json:"shares"`
}

// A Variable is a column that is modelled, as a few cells.
type Variable struct {
	Name    string
	Ordered bool      // Its cells ascend, but for the missing one, which is last.
	Shares  []float64 // The noisy share of the rows in each cell.
	Missing int       // The cell of missing values and of those too rare to publish, or -1.
}

// Size returns the noisy number of rows, which is at least 1.
func (m *Model) Size() float64 { return m.Rows }

// Variables returns the columns that are modelled, in the table's order.
func (m *Model) Variables() (variables []Variable) {
	for _, c := range m.modelled() {
		variables = append(variables, Variable{c.Name, c.Ordered, slices.Clone(c.Shares), c.Missing})
	}
	return variables
}

// Cells returns each row's cell in each variable, which follows from that row's own value alone. The table is the
// real one or a sample. A number outside the bins joins the nearest. Any other value that has no cell joins the
// missing one or, if there is none, the commonest.
func (m *Model) Cells(t table.Table) (cells [][]int32) {
	for _, c := range m.modelled() {
		cells = append(cells, c.cells(t, c.Other, c.Other))
	}
	return cells
}

func (m *Model) modelled() (columns []*column) {
	for i := range m.Columns {
		if len(m.Columns[i].Bins) > 0 {
			columns = append(columns, &m.Columns[i])
		}
	}
	return columns
}

// Check refuses a model that [Fit] could not have made, as one from a damaged file.
func (m *Model) Check() error {
	if !(m.Rows >= 1 && m.Rows <= math.MaxInt64) {
		return fmt.Errorf("the table's model has %v rows", m.Rows)
	}
	empty := table.Table{ID: m.ID, Label: m.Label, Split: m.Split}
	for _, c := range m.Columns {
		if err := c.check(); err != nil {
			return fmt.Errorf("the model of the column %s %w", prose.Quote(c.Name), err)
		}
		empty.Columns = append(empty.Columns, c.blank(0))
	}
	if err := empty.Check(0); err != nil {
		return err
	}
	if !isTree(m.Tree, m.modelled()) {
		return errors.New("the table's model has no valid tree of its columns")
	}
	return nil
}

func (c *column) check() error {
	if len(c.Bins) == 0 {
		return nil
	}
	cells := len(c.Shares)
	if !areShares(c.Shares) || c.Missing < -1 || c.Missing >= cells || c.Other < 0 || c.Other >= cells {
		return errors.New("has impossible cells")
	}
	if !c.isValid() {
		return errors.New("has an impossible kind or step")
	}
	least, greatest := c.limits()
	weights := make([]float64, cells)
	for i, b := range c.Bins {
		isInOrder := least <= b.Low && b.Low <= b.High && b.High <= greatest && (i == 0 || c.Bins[i-1].High < b.Low)
		if !isInOrder || b.Cell < 0 || b.Cell >= cells || !(b.Weight >= 0 && b.Weight <= 1) {
			return errors.New("has an impossible bin")
		}
		weights[b.Cell] += b.Weight
	}
	for cell, weight := range weights {
		if (weight == 0) != (cell == c.Missing) {
			return errors.New("has a cell without values")
		}
	}
	return nil
}

func isTree(links []link, columns []*column) bool {
	if len(links) != max(0, len(columns)-1) {
		return false
	}
	reached := map[int]bool{0: true}
	for _, l := range links {
		if !reached[l.Parent] || reached[l.Child] || l.Child < 0 || l.Child >= len(columns) {
			return false
		}
		reached[l.Child] = true
		isWrong := func(shares []float64) bool {
			return len(shares) != len(columns[l.Child].Shares) || !areShares(shares)
		}
		if len(l.Shares) != len(columns[l.Parent].Shares) || slices.ContainsFunc(l.Shares, isWrong) {
			return false
		}
	}
	return true
}

func areShares(shares []float64) bool {
	sum := 0.0
	for _, share := range shares {
		if share < 0 {
			return false
		}
		sum += share
	}
	return math.Abs(sum-1) < 1e-6
}
