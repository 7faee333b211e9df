package graphio

// This file finds out how a table's file is spelled, so that styledoutput.go can write another like it.

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/cell"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A styleSample is the start of a table of text, with the quotation marks left on its fields.
type styleSample struct {
	graph.FileStyle // All that does not depend on the columns.

	separator byte
	header    []string // It is nil if there is none.
	rows      []record
	names     []string // Of a node table's columns.
	types     []string // Of Parquet's, in place of all the above.
}

// sampleStyle looks at a table whose header has just been read.
func (r *tableReader) sampleStyle(in input, hasHeader bool) *styleSample {
	if r.stored != nil {
		return storedStyle(r.stored)
	}
	quoting := r.scanner
	quoting.keepsQuotes = true
	s := &styleSample{separator: r.separator, rows: quoting.sample()}
	s.Encoding, s.ByteOrderMark = in.encoding.name, in.encoding.marked
	line := r.raw
	if len(s.rows) > 0 {
		line = s.rows[0].after.raw
	}
	s.CRLF = strings.HasSuffix(line, "\r") || hasHeader && strings.HasSuffix(r.raw, "\r")
	s.Spaces = r.separator == blanks && !strings.Contains(line, "\t")
	quoting.rest, quoting.fields = r.raw, nil
	if !hasHeader || !quoting.next() {
		return s
	}
	s.header = quoting.fields
	s.QuotedHeader = all(s.header, isQuoted) && slices.ContainsFunc(s.header, s.isNeedlesslyQuoted)
	if len(s.header) == r.width-1 && s.QuotedHeader && s.header[0] != `""` && all(cellsAt(s.rows, 0), isQuoted) {
		s.RowNames, s.header = true, slices.Insert(s.header, 0, "")
	}
	return s
}

func storedStyle(columns []rawColumn) *styleSample {
	return &styleSample{names: columnNames(columns), types: mapped(columns, func(c rawColumn) string {
		return c.parquetType
	})}
}

func isQuoted(field string) bool { return strings.HasPrefix(field, `"`) }

func unquoted(field string) string {
	if isQuoted(field) {
		return field[1 : len(field)-1]
	}
	return field
}

func (s *styleSample) isNeedlesslyQuoted(field string) bool {
	text := unquoted(field)
	isNeeded := needsQuotes(text, s.separator) || hasCommentMark(text) || cell.NeedsApostrophe(text)
	return isQuoted(field) && !isNeeded && !passesForNumber(text)
}

// style returns that of a table, or nil if it is the default. It takes the names of all the file's columns, with ""
// for those to leave out, and what each one's values show of its style.
func (s *styleSample) style(names []string, cells []valueStyle) *graph.FileStyle {
	style, marks, doubtful := s.FileStyle, map[string]bool{}, s.separator == ';'
	for i, name := range names {
		c := s.withQuoting(cells[i], cellsAt(s.rows, i))
		if s.types != nil {
			c = graph.CellStyle{Parquet: s.types[i]}
		}
		if c.Parquet == "string" && cells[i].words {
			c.Parquet = ""
		}
		if i < len(s.header) && unquoted(s.header[i]) != name && !hasCommentMark(s.header[0]) {
			c.Heading = new(strings.Clone(unquoted(s.header[i]))) // The clone lets go of the file.
		}
		if name == "" {
			continue
		}
		if cells[i].decimal != "" {
			marks[cells[i].decimal], style.Decimal = true, cells[i].decimal
		}
		doubtful = doubtful || c.Numbers != nil && c.Numbers.Decimal+c.Numbers.Thousands != ""
		if c != (graph.CellStyle{}) {
			if style.Cells == nil {
				style.Cells = map[string]graph.CellStyle{}
			}
			style.Cells[name] = c
		}
	}
	if len(marks) != 1 || !doubtful {
		style.Decimal = ""
	}
	if reflect.ValueOf(style).IsZero() {
		return nil
	}
	return &style
}

// withQuoting adds what a column's first fields show. One that has no value there is quoted if the header is.
func (s *styleSample) withQuoting(v valueStyle, fields []string) graph.CellStyle {
	c := v.CellStyle
	blanks := len(filter(fields, func(field string) bool { return unquoted(field) == "" }))
	if v.words && blanks > len(filter(fields, func(field string) bool { return unquoted(field) == c.Missing })) {
		c.Missing = "" // It is just a word.
	}
	values := filter(fields, func(field string) bool { return unquoted(field) != "" && unquoted(field) != c.Missing })
	c.Quoted = all(values, isQuoted) && (s.QuotedHeader || slices.ContainsFunc(values, s.isNeedlesslyQuoted))
	c.QuotedMissing = slices.Contains(fields, `"`+c.Missing+`"`) && !slices.Contains(fields, c.Missing)
	c.BarePhones = slices.ContainsFunc(values, func(field string) bool {
		return barePhone.MatchString(unquoted(field)) && cell.NeedsApostrophe(unquoted(field))
	})
	return c
}

// A valueStyle is the part of a column's style that its values show.
type valueStyle struct {
	graph.CellStyle
	decimal string // The mark by which its numbers have to be read, if it matters.
	words   bool
}

// valueStyle compares some cells with the column that they were read as.
func (c rawColumn) valueStyle(as table.Column) (style valueStyle) {
	if len(c.cells) != as.Len() {
		return style
	}
	style.words = isWords(as)
	var rows []int
	for row, text := range c.cells {
		switch {
		case style.Missing == "" && isMarkIn(as, row, text):
			style.Missing = strings.Clone(text)
		case as.Has(row) && row%(1+len(c.cells)/manyValues) == 0:
			rows = append(rows, row)
		}
	}
	switch {
	case as.Kind == table.Date:
		style.Zone = zoneOf(as, c.rows(rows).cells)
	case (as.Kind == table.Integer || as.Kind == table.Real) && as.Notation == nil:
		style.Numbers, style.decimal = numberStyle(as.Rows(rows), c.rows(rows).cells)
	}
	return style
}

// isMarkIn reports whether a cell stands for no value, and would be read so in a column of its kind.
// Among words such a mark is kept as a value.
func isMarkIn(c table.Column, row int, text string) bool {
	if isWords(c) || c.Kind == table.Boolean {
		return isMissingMark(text)
	}
	return !c.Has(row) && (isMissingMark(text) || isOtherMissingMark(text) && !isInfinity(text))
}

// numberStyle returns the notation of numbers that have no unit, or nil if it is that of [table.Column.Cell].
func numberStyle(c table.Column, cells []string) (n *table.Notation, mark string) {
	decimal := byte('.')
	for row, text := range cells {
		x, _ := c.Number(row)
		if read, ok := parseReal(text, '.'); !ok || read != x {
			decimal = ','
		}
	}
	var amounts []amount
	var plains []string
	width, padded := 0, false
	for _, text := range cells {
		a, isAmount := splitAmount(text)
		plain, isPlain := a.plain(decimal)
		if isAmount && isPlain {
			amounts, plains = append(amounts, a), append(plains, plain)
			padded = padded || strings.Contains(plain, ".") && strings.HasSuffix(plain, "0")
		} else if isAmount && isInteger(a.digits) && a.digits[0] == '0' && len(a.digits) <= table.MaxDecimals {
			width = len(a.digits)
		}
	}
	found := notationOf(amounts, plains, "", decimal)
	n = &table.Notation{
		Decimal: found.Decimal, Decimals: found.Decimals, BareWholes: found.BareWholes, Thousands: found.Thousands,
		Width: width,
	}
	if !padded {
		n.Decimals = min(n.Decimals, 1)
	}
	if c.Kind == table.Real || n.Thousands != "" || n.Decimals > 0 {
		mark = string(rune(decimal))
	}
	if *n == (table.Notation{}) || c.Kind == table.Real && *n == (table.Notation{Decimals: 1}) {
		return nil, mark
	}
	return n, mark
}

// summerZones has a place for each of the commoner rules of summer time.
var summerZones = strings.Fields(`Europe/Berlin Europe/London Europe/Lisbon Europe/Helsinki Europe/Moscow
	America/New_York America/Chicago America/Denver America/Los_Angeles America/Anchorage America/Halifax
	America/St_Johns America/Mexico_City America/Santiago America/Sao_Paulo Atlantic/Azores Africa/Cairo Asia/Jerusalem
	Australia/Sydney Australia/Adelaide Pacific/Auckland`)

// zoneOf returns the zone that gives all of some times their offsets, or "" if they have only one or none does.
func zoneOf(c table.Column, cells []string) string {
	var times []time.Time
	for _, text := range cells {
		if t, err := c.ParseTime(text); err == nil {
			times = append(times, t)
		}
	}
	if all(times, func(t time.Time) bool { return offsetOf(t) == offsetOf(times[0]) }) {
		return ""
	}
	for _, name := range summerZones {
		zone, err := time.LoadLocation(name)
		if err != nil {
			continue
		}
		spell := inZone(c, zone)
		agrees := func(t time.Time) bool {
			again, err := c.ParseTime(spell(t.UnixMicro()))
			return err == nil && offsetOf(again) == offsetOf(t)
		}
		if all(times, agrees) {
			return name
		}
	}
	return ""
}

func offsetOf(t time.Time) int {
	_, offset := t.Zone()
	return offset
}

// inZone returns a function that spells a time as a column does, but with the offset that a zone then had.
// It falls back on the column's own offset where the layout cannot express that.
func inZone(c table.Column, zone *time.Location) func(microseconds int64) string {
	own, notation := c.Notation, *cmp.Or(c.Notation, &table.Notation{})
	c.Missing, c.Integers = nil, []int64{0}
	return func(microseconds int64) string {
		c.Integers[0], c.Notation = microseconds, &notation
		notation.Zone, notation.Offset = time.UnixMicro(microseconds).In(zone).Zone()
		text := c.Cell(0)
		if t, err := c.ParseTime(text); err != nil || t.Unix() != c.Time(0).Unix() {
			c.Notation = own
			return c.Cell(0)
		}
		return text
	}
}

// styleOf returns the style of a table that has been read into the wanted columns.
func (s *styleSample) styleOf(wanted []*wantedColumn) *graph.FileStyle {
	names := make([]string, len(wanted))
	for i, w := range wanted {
		if !w.dropped {
			names[i] = w.name
		}
	}
	return s.style(names, mapped(wanted, func(w *wantedColumn) valueStyle { return w.style }))
}

// styleOfNodes returns the style of a node table, whose raw columns have been read as the typed ones.
func styleOfNodes(raw []rawColumn, typed []typedColumn, id string) *graph.FileStyle {
	s, styles := storedStyle(raw), map[string]valueStyle{}
	if len(raw) > 0 && raw[len(raw)-1].styled != nil { // The first may have been added, for the ids.
		s = raw[len(raw)-1].styled
	}
	for i, c := range raw {
		styles[c.Name] = valueStyle{words: isWords(typed[i].Column)}
		if c.Name != id && s.types == nil {
			styles[c.Name] = c.valueStyle(typed[i].Column)
		}
	}
	return s.style(s.names, mapped(s.names, func(name string) valueStyle { return styles[name] }))
}
