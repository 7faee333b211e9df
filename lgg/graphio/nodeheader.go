package graphio

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// findNodeHeader moves past any titles and the header of a node table in delimited text, and names the columns.
func (r *tableReader) findNodeHeader(nodes map[string]int) error {
	rows := r.sample()
	if len(rows) == 0 {
		r.next()
		if r.err != nil {
			return r.err
		}
		return errors.New("the node table is empty")
	}
	if r.separator == blanks && len(rows[0].fields) == 1 && slices.ContainsFunc(rows, record.isSplit) {
		r.separator = ',' // One column, of names with spaces.
		rows = r.sample()
	}
	nameRowNames(rows)
	width := commonWidth(rows)
	isHeader := func(row record) bool { // A title fills a cell or two. A header may leave its last few blank.
		return len(row.fields) >= width || 2*len(row.fields) > width && row.delimitedWidth() >= width
	}
	first := max(0, slices.IndexFunc(rows[:min(len(rows), maxPreamble)], isHeader))
	if first > 0 {
		r.note("Skipped %s above the node table, from line %d: %s.",
			prose.Count(first, "row"), rows[0].after.line, rows[0].after.quoted())
	}
	top := rows[first]
	header := slices.Clone(top.fields)
	r.scanner = top.after
	_, isNode := nodes[header[0]]
	if isNode && r.schema == nil && !isIDName(header[0]) && !r.hasRowOf(header[0]) || r.schema.hasHeadlessNodes() {
		r.scanner, r.headless = top.before, true
		if r.schema != nil {
			width = max(width, len(r.schema.Columns))
		}
		for _, row := range rows {
			width = max(width, len(row.fields))
		}
		header = append([]string{"id"}, make([]string, width-1)...)
		r.note("The node table has no header, so its columns are called id, column2 and so on.")
	}
	for _, row := range rows[first+1:] {
		for len(header) < min(len(row.fields), top.delimitedWidth()) {
			header = append(header, "")
		}
	}
	seen := map[string]bool{}
	for i, name := range header {
		name = strings.Clone(cmp.Or(name, "column"+strconv.Itoa(i+1)))
		if seen[name] {
			return r.errorf("two columns are called %s", prose.Quote(name))
		}
		seen[name] = true
		r.header = append(r.header, name)
	}
	r.width = len(header)
	return sys.CheckMemory("its table", float64(bytesPerJoinedRow+48*r.width)*float64(strings.Count(r.rest, "\n")))
}

// delimitedWidth counts a row's cells by its separators, so that empty last ones count too.
func (r record) delimitedWidth() int {
	if r.after.separator == blanks {
		return 0
	}
	return 1 + strings.Count(r.after.raw, string(rune(r.after.separator)))
}

// hasRowOf reports whether a later record starts with the id.
func (s scanner) hasRowOf(id string) bool {
	s.fields = nil // The copy must not overwrite the original's.
	for s.next() {
		if s.fields[0] == id {
			return true
		}
	}
	return false
}
