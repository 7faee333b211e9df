// Package table holds tables of typed columns, such as a graph's node table, and encodes their rows as features.
package table

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Table has typed columns of equal length. Its methods never change it.
type Table struct {
	Columns []Column

	// ID, Label and Split name the columns that hold each row's id, its class, and
	// its part of a train, validation and test split. Each is "" if no column does.
	ID, Label, Split string
}

// Names returns the names of the columns, in order.
func (t Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Column returns the column of that name.
func (t Table) Column(name string) (Column, error) {
	i := slices.Index(t.Names(), name)
	if i < 0 {
		return Column{}, prose.Unknown("column", name, t.Names())
	}
	return t.Columns[i], nil
}

// Rows returns the table of the given rows, in that order. A negative row has only missing values.
func (t Table) Rows(rows []int) Table {
	var columns []Column
	for _, c := range t.Columns {
		columns = append(columns, c.Rows(rows))
	}
	t.Columns = columns
	return t
}

// Without returns the table less the column of that name, if it has one. ID, Label and Split no longer name it.
func (t Table) Without(name string) Table {
	t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Name == name })
	for _, role := range []*string{&t.ID, &t.Label, &t.Split} {
		if *role == name {
			*role = ""
		}
	}
	return t
}

// Check returns an error unless each column has a name of its own and a valid
// value or none in each of so many rows, and ID, Label and Split name columns.
func (t Table) Check(rows int) error {
	seen := map[string]bool{}
	for _, c := range t.Columns {
		if c.Name == "" || seen[c.Name] {
			return fmt.Errorf("each column needs a name of its own, and one is called %s", prose.Quote(c.Name))
		}
		seen[c.Name] = true
		if err := c.check(rows); err != nil {
			return fmt.Errorf("the column %s %w", prose.Quote(c.Name), err)
		}
	}
	for _, name := range []string{t.ID, t.Label, t.Split} {
		if name != "" && !seen[name] {
			return prose.Unknown("column", name, t.Names())
		}
	}
	return nil
}
