package graphio

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// parseTable reads delimited text with a row for each node.
func (d *draft) parseTable(ctx context.Context, text string, nodes map[string]int) ([]rawColumn, error) {
	s := newScanner(text)
	header, err := d.findTableHeader(&s, nodes)
	if err != nil {
		return nil, err
	}
	if err := sys.CheckMemory("its table", 48*float64(len(header))*float64(strings.Count(s.rest, "\n"))); err != nil {
		return nil, err
	}
	columns := make([]rawColumn, len(header))
	var lines []int
	for s.next() {
		switch {
		case isComment(s.raw):
			continue
		case len(s.fields) > len(header) || len(s.fields) < len(header) && s.separator == blanks:
			return nil, s.errorf("this row has %s where the header has %d; put a value that holds the separator in quotation marks",
				prose.Count(len(s.fields), "field"), len(header))
		case len(header) > 1 && slices.Equal(s.fields, header) && d.schema == nil:
			d.note("Skipped line %d of the node table, which repeats the header.", s.line)
			continue
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		for i := range columns {
			columns[i].cells = append(columns[i].cells, s.field(i))
		}
		lines = append(lines, s.line)
	}
	for i, name := range header {
		columns[i].name, columns[i].lines, columns[i].separator = name, lines, s.separator
	}
	return columns, s.err
}

// findTableHeader moves s past any titles and the header, and returns the columns' names.
func (d *draft) findTableHeader(s *scanner, nodes map[string]int) ([]string, error) {
	rows := s.sample()
	if len(rows) == 0 {
		return nil, errors.New("the node table is empty")
	}
	if s.separator == blanks && !all(rows, func(r record) bool { return len(r.fields) == len(rows[0].fields) }) && len(rows[0].fields) == 1 {
		s.separator = ',' // One column, of names with spaces.
		rows = s.sample()
	}
	width := commonWidth(rows)
	spans := func(r record) bool { // A title fills a cell or two. A header may leave its last few blank.
		return len(r.fields) >= width || 2*len(r.fields) > width && strings.Count(r.after.raw, string(rune(s.separator))) >= width-1 && s.separator != blanks
	}
	first := max(0, slices.IndexFunc(rows[:min(len(rows), maxPreamble)], spans))
	if first > 0 {
		d.note("Skipped %s above the node table, from line %d: %s.",
			prose.Count(first, "row"), rows[0].after.line, prose.Quote(strings.TrimSpace(rows[0].after.raw)))
	}
	header := slices.Clone(rows[first].fields)
	*s = rows[first].after
	if _, isNode := nodes[header[0]]; isNode && d.schema == nil && !slices.Contains(idNames, normalName(header[0])) && !s.hasRowOf(header[0]) {
		*s = rows[first].before
		for _, row := range rows {
			width = max(width, len(row.fields))
		}
		header = append([]string{"id"}, make([]string, width-1)...)
		d.note("The node table has no header, so its columns are called id, column2 and so on.")
	}
	for _, row := range rows[first+1:] {
		for len(header) < len(row.fields) && len(header) <= strings.Count(rows[first].after.raw, string(rune(s.separator))) && s.separator != blanks {
			header = append(header, "")
		}
	}
	seen := map[string]bool{}
	for i := range header {
		if header[i] = strings.Clone(cmp.Or(header[i], "column"+strconv.Itoa(i+1))); seen[header[i]] {
			return nil, s.errorf("two columns are called %s", prose.Quote(header[i]))
		}
		seen[header[i]] = true
	}
	return header, nil
}

// hasRowOf reports whether a later record starts with the id.
func (s scanner) hasRowOf(id string) bool {
	for s.fields = nil; s.next(); {
		if s.fields[0] == id {
			return true
		}
	}
	return false
}

// delimited writes columns as text, with or without a header. Unlike encoding/csv, it also
// quotes what a reader might trim, split at another separator or take for a comment.
func delimited(separator byte, header bool) tableWriter {
	return func(_ context.Context, w *bufio.Writer, columns []table.Column) error {
		return writeRows(w, columns, separator, header)
	}
}

func writeRows(w *bufio.Writer, columns []table.Column, separator byte, header bool) (err error) {
	var line []byte
	for row := map[bool]int{true: -1}[header]; row < columns[0].Len() && err == nil; row++ {
		line = line[:0]
		for _, c := range columns {
			cell := c.Name
			if row >= 0 {
				cell = c.Cell(row)
			}
			if strings.ContainsAny(cell, ",;|\t\"\r\n") || strings.TrimSpace(cell) != cell || hasCommentMark(cell) {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			line = append(append(line, cell...), separator)
		}
		line[len(line)-1] = '\n'
		_, err = w.Write(line)
	}
	return err
}
