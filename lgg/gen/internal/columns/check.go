package columns

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Check returns what is wrong with a model that was read from a file. A nil one is valid.
func (m *Model) Check() error {
	if m == nil {
		return nil
	}
	if !validGroups(m.Groups, len(m.Classes)+1) {
		return errors.New("the table's classes need a group each, and one more")
	}
	widths := map[int]int{toDegreeRank: missingScore + 1, toLabel: int(slices.Max(m.Groups)) + 1, toDegree: 1}
	for i, p := range m.Given {
		widths[toGiven-i] = p.width()
		if !p.valid() {
			return fmt.Errorf("the given column %s is damaged", prose.Quote(p.Name))
		}
	}
	for turn, i := range m.Sequence {
		if i < 0 || i >= len(m.Columns) || widths[i] != 0 {
			return errors.New("the table's sequence should name columns, each once")
		}
		c := m.Columns[i]
		widths[i] = c.drawnWidth()
		features := len(m.Given) + furtherFeatures + turn
		if m.Trees {
			features = min(features, mostFeatures)
		}
		if widths[i] == 0 || !c.validRelations(i, widths, len(m.Columns)) || !c.Echo.valid(features) ||
			m.Trees && !c.validTree(features) {
			return fmt.Errorf("the distribution or the ties of the column %s are damaged", prose.Quote(c.Name))
		}
	}
	for i, c := range m.Columns {
		if !c.valid(widths[i] != 0, len(m.Classes)) || c.Use == table.AsID && c.Pseudonyms == nil ||
			!c.Reference.valid(m.Columns) {
			return fmt.Errorf("the column %s is damaged", prose.Quote(c.Name))
		}
	}
	return m.Rules.Check()
}

func validGroups(groups []int32, length int) bool {
	return len(groups) == length && slices.Min(groups) >= 0 && slices.Max(groups) < mostGroups
}

// drawnWidth returns how many scores the column has, or 0 if it cannot be drawn.
func (c column) drawnWidth() int {
	switch q, l := c.Curve, c.Levels; {
	case q != nil && l == nil && validGroups(c.Groups, 2) && q.valid():
		return missingScore + 1
	case l != nil && q == nil && c.Above == nil && len(l.Counts) > 0 && len(l.Counts) == l.Values.Len() &&
		validGroups(c.Groups, len(l.Counts)+1) && slices.Min(l.Counts) > 0 && slices.Max(l.Counts) <= graph.MaxNodes:
		return int(slices.Max(c.Groups)) + 1
	}
	return 0
}

func (c *curve) valid() bool {
	return len(c.Shares) > 0 && len(c.Shares) == len(c.Values) && slices.IsSorted(c.Shares) &&
		slices.IsSorted(c.Values) && c.Step >= 0 && c.Decimals >= 0 && c.Decimals <= 1100 && c.Round.valid()
}

func (c column) validRelations(own int, widths map[int]int, columns int) bool {
	for _, a := range c.Associations {
		if a.To == own || widths[a.To] == 0 || len(a.Covariances) != widths[own]*widths[a.To] {
			return false
		}
	}
	unknown := func(low int) bool { return low < 0 || low >= columns }
	return len(c.Associations) <= mostAssociations && !slices.ContainsFunc(c.Above, unknown)
}

func (c column) valid(drawn bool, classes int) bool {
	validMonths := func(months int) bool { return months >= 0 && months <= 12 }
	if c.Missing < 0 || c.Missing > 1 || c.Notation.Check() != nil || !c.DigitDates.valid() ||
		!validMonths(c.Calendar.Months) ||
		c.Curve != nil && !validMonths(c.Curve.Months) {
		return false
	}
	if c.Known != nil && c.Known.Range != nil && len(c.Known.Range) != 2 || !c.validNames(drawn) {
		return false
	}
	if c.Reference != nil && (!drawn || c.Levels == nil || c.Use == table.AsLabel || c.Use == table.AsSplit) {
		return false
	}
	if c.Levels == nil {
		return true
	}
	values := c.Levels.Values
	values.Name = "values"
	holder, _ := graph.New(values.Len(), nil)
	_, err := holder.WithTable(table.Table{Columns: []table.Column{values}})
	return err == nil && (c.Use != table.AsLabel || values.Len() == classes) &&
		(c.Use != table.AsSplit || len(c.Levels.Roles) == values.Len())
}

func (c column) validNames(drawn bool) bool {
	if c.Pseudonyms == nil {
		return c.Repeats == nil
	}
	return !drawn && c.Pseudonyms.valid() && validRepeats(c.Repeats, 1) && (c.Repeats == nil || c.Use != table.AsID)
}
