package columns

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Check returns what is wrong with a model that was read from a file. A nil one is sound.
func (m *Model) Check() error {
	if m == nil {
		return nil
	}
	if !soundGroups(m.Groups, len(m.Classes)+1) {
		return errors.New("the table's classes need a group each, and one more")
	}
	widths := map[int]int{degreeTie: missingScore + 1, labelTie: int(slices.Max(m.Groups)) + 1, endsTie: 1}
	for _, i := range m.Sequence {
		if i < 0 || i >= len(m.Columns) || widths[i] != 0 {
			return errors.New("the table's sequence should name columns, each once")
		}
		c := m.Columns[i]
		if widths[i] = c.drawnWidth(); widths[i] == 0 || !c.soundTies(i, widths, len(m.Columns)) {
			return fmt.Errorf("the distribution or the ties of the column %s are damaged", prose.Quote(c.Name))
		}
	}
	for i, c := range m.Columns {
		if !c.sound(widths[i] != 0, len(m.Classes)) {
			return fmt.Errorf("the column %s is damaged", prose.Quote(c.Name))
		}
	}
	return nil
}

func soundGroups(groups []int32, length int) bool {
	return len(groups) == length && slices.Min(groups) >= 0 && slices.Max(groups) < mostGroups
}

// drawnWidth returns how many scores the column has, or 0 if it cannot be drawn.
func (c column) drawnWidth() int {
	switch q, l := c.Curve, c.Levels; {
	case q != nil && l == nil && soundGroups(c.Groups, 2) && len(q.Shares) > 0 && len(q.Shares) == len(q.Values) &&
		slices.IsSorted(q.Shares) && slices.IsSorted(q.Values) && q.Step >= 0 && q.Decimals >= 0 && q.Decimals <= 1100:
		return missingScore + 1
	case l != nil && q == nil && c.Above == nil && len(l.Counts) > 0 && len(l.Counts) == l.Values.Len() &&
		soundGroups(c.Groups, len(l.Counts)+1) && slices.Min(l.Counts) > 0 && slices.Max(l.Counts) <= graph.MaxNodes:
		return int(slices.Max(c.Groups)) + 1
	}
	return 0
}

func (c column) soundTies(own int, widths map[int]int, columns int) bool {
	return len(c.Ties) <= mostTies && !slices.ContainsFunc(c.Above, func(low int) bool { return low < 0 || low >= columns }) &&
		!slices.ContainsFunc(c.Ties, func(t tie) bool {
			return t.To == own || widths[t.To] == 0 || len(t.Covariances) != widths[own]*widths[t.To]
		})
}

func (c column) sound(drawn bool, classes int) bool {
	if c.Missing < 0 || c.Missing > 1 || c.Fresh != nil && (drawn || c.Fresh.First > math.MaxInt64-graph.MaxNodes) {
		return false
	} else if c.Levels == nil {
		return true
	}
	values := c.Levels.Values
	values.Name = "values"
	holder, _ := graph.New(values.Len(), nil)
	_, err := holder.WithTable(table.Table{Columns: []table.Column{values}})
	return err == nil && (c.Use != table.AsLabel || values.Len() == classes) && (c.Use != table.AsSplit || len(c.Levels.Roles) == values.Len())
}
