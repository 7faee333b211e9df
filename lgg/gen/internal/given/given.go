// Package given says what is known of a table's rows before their own columns are drawn: whom they are about, which
// of them belong together, and the values that they already have.
package given

import "github.com/lgg-go/lggbench/lgg/table"

// Rows is made in the same way for an original's table and for a synthetic one, so that what was learnt of the one
// can be applied to the other. Columns and groups are known by their names.
type Rows struct {
	Count int

	// Columns are such as a row's time, the degrees of its ends, and the columns of the rows that it points at. Their
	// names are never the table's own. A synthetic category may have other levels than its original, and fewer.
	Columns table.Table
	Groups  []Group
	OneMode bool // Whether the rows are edges within one set, so that sources and targets are numbered alike.

	// Answers has, for each row of a directed edge list, a row on the reverse pair that comes before it, or None.
	// It is the latest such row. Rows with times are in their order.
	Answers []int32
	// Twins says that rows without times answer the row that is their like, and that no two answer the same.
	Twins bool

	// People is set only for an original.
	People People
}

// CountMark starts the name of a column that counts edges or rows, such as a degree.
const CountMark = "#"

// None is the group, the person or the answered row of a row that has none.
const None = -1

// A Group is a way in which rows belong together: they have one source, one target, one pair or one parent.
type Group struct {
	Name string
	Of   []int32 // For each row: from 0 up to Count, or None.
	// Count is the number of groups, of which some may be empty.
	Count int
}
