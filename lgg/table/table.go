// Package table holds typed columns, such as those of a graph's node table, and their encoding as features.
package table

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Table is what a node table says of each node, in typed columns.
type Table struct {
	Columns []Column

	// ID, Label and Split name the columns that the graph's ids, labels and split
	// were read from, if any. Replacing those on a graph drops the column, so
	// that the table never tells what the graph no longer does.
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

// Drop removes the column that a role, such as &t.Label, names.
func (t *Table) Drop(role *string) {
	if name := *role; name != "" {
		t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Name == name })
		*role = ""
	}
}

// Check refuses a table unless its columns have distinct names and so many rows, and its roles name columns.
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
