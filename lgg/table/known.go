package table

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Known is what a table's owner says that anyone may know of a column. None of it was read off the rows,
// so a private method may use it freely.
type Known struct {
	// Range is nil, or the least and the greatest value that the column can have, as [Column.Number] counts them.
	Range []float64 `json:"range,omitempty"`
	// Levels are all the values that a category can have, or nil.
	Levels []string `json:"levels,omitempty"`
	// Public says that the values themselves are no secret.
	Public bool `json:"public,omitempty"`
}

// Limits reports whether a range or levels are known. A nil Known has neither.
func (k *Known) Limits() bool { return k != nil && (k.Range != nil || k.Levels != nil) }

// Contradiction returns the first row whose value is not one that the column is [Known] to be limited to,
// and an error that says so. If there is none, the error is nil. Time O(n).
func (c Column) Contradiction() (row int, err error) {
	if c.Known == nil {
		return 0, nil
	}
	bounds, listed := c.Known.Range, map[string]bool{}
	for _, level := range c.Known.Levels {
		listed[level] = true
	}
	for row := range c.Len() {
		if x, ok := c.Number(row); ok && bounds != nil && (x < slices.Min(bounds) || x > slices.Max(bounds)) {
			return row, fmt.Errorf("%s is outside the column's range", prose.Quote(c.Cell(row)))
		}
		if len(listed) > 0 && c.Has(row) && !listed[c.Cell(row)] {
			return row, fmt.Errorf("%s is not among the column's levels", prose.Quote(c.Cell(row)))
		}
	}
	return 0, nil
}
