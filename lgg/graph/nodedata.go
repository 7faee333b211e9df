package graph

import (
	"strconv"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// nodeData is all that a graph holds of each node but its edges. Any part may be absent.
type nodeData struct {
	ids      []string
	features Matrix
	labels   Labels
	verbatim Labels // The labels as a file spelled them, if that differs.
	split    []Role
	table    table.Table
	first    table.Table // Those of its columns that the first rules for reading took otherwise.
	reading  Reading

	derived     bool // Whether the features encode the table.
	everDerived bool // Whether they encode a table that this one replaced.
}

// subset gives nodes that had no ids their old numbers as ids.
func (d nodeData) subset(nodes []int) nodeData {
	ids := make([]string, len(nodes))
	for to, from := range nodes {
		if from >= 0 {
			ids[to] = d.id(from)
		}
	}
	d.ids, d.features = ids, d.features.subset(nodes)
	d.labels = d.labels.subset(nodes)
	d.verbatim = d.verbatim.subset(nodes)
	if d.split != nil {
		d.split = num.Pick(d.split, nodes, Unused)
	}
	d.table = d.table.Rows(nodes)
	d.first = d.first.Rows(nodes)
	d.reading.Cells = d.reading.Cells.Rows(nodes)
	return d
}

func (d *nodeData) id(v int) string {
	if d.ids == nil {
		return strconv.Itoa(v)
	}
	return d.ids[v]
}

// A nodeHeader is what a snapshot holds of the node data apart from its arrays.
type nodeHeader struct {
	Features             int
	Table                table.Table // Without its arrays.
	Derived, EverDerived bool
	First                table.Table `json:",omitzero"`
	Reading              Reading     `json:",omitzero"`
}

func (d *nodeData) header() nodeHeader {
	return nodeHeader{
		d.features.Cols, outline(d.table), d.derived, d.everDerived, outline(d.first), d.reading.outline(),
	}
}

// outline returns a table without its arrays.
func outline(t table.Table) table.Table {
	var columns []table.Column
	for _, c := range t.Columns {
		c.Missing, c.Integers, c.Reals, c.Texts, c.Levels = nil, nil, nil, nil, nil
		columns = append(columns, c)
	}
	t.Columns = columns
	return t
}

func (h nodeHeader) withoutArrays() nodeData {
	return nodeData{
		features: Matrix{Cols: h.Features}, table: h.Table, first: h.First, reading: h.Reading,
		derived: h.Derived, everDerived: h.EverDerived,
	}
}

// arrays lists the arrays of a snapshot's version, or of [digestVersion], in order. A new array needs a new version.
func (d *nodeData) arrays(version int) []array {
	arrays := []array{plain(&d.features.Data), plain(&d.labels.Of), texts(&d.labels.Classes), plain(&d.split)}
	if version >= 1 {
		arrays = append(arrays, texts(&d.ids))
	}
	arrays = append(arrays, arraysOf(d.table)...)
	if version >= 2 {
		arrays = append(arrays, plain(&d.verbatim.Of), texts(&d.verbatim.Classes))
	}
	if version >= 3 {
		arrays = append(arrays, arraysOf(d.first)...)
	}
	if version >= 5 {
		arrays = append(arrays, arraysOf(d.reading.Cells)...)
	}
	return arrays
}

func arraysOf(t table.Table) (arrays []array) {
	for i := range t.Columns {
		c := &t.Columns[i]
		arrays = append(arrays,
			plain(&c.Missing), plain(&c.Integers), plain(&c.Reals), texts(&c.Texts), texts(&c.Levels))
	}
	return arrays
}
