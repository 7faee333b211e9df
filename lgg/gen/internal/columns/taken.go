package columns

import "github.com/lgg-go/lggbench/lgg/table"

// Taken holds the real ids, names and addresses of a whole graph, which no made-up value may equal.
type Taken struct {
	columns []table.Column
}

// NewTaken returns the values of some columns.
func NewTaken(real ...table.Column) *Taken { return &Taken{columns: real} }
