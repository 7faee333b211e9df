package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// usualEnds are the usual names of an edge's two ends.
var usualEnds = [][2]string{
	{"source", "target"}, {"sourceid", "targetid"}, {"sourcenode", "targetnode"}, {"source", "destination"},
	{"from", "to"}, {"fromid", "toid"}, {"fromnode", "tonode"}, {"fromnodeid", "tonodeid"},
	{"src", "dst"}, {"src", "dest"}, {"src", "trg"}, {"src", "tgt"}, {"startid", "endid"},
	{"node1", "node2"}, {"nodea", "nodeb"}, {"id1", "id2"}, {"vertex1", "vertex2"},
}

// maxPreamble is how many rows of titles may stand above a header.
const maxPreamble = 20

// findEdgeColumns decides which columns hold each edge's ends and its weight, and moves past any titles and header.
func (r *tableReader) findEdgeColumns(options Options) error {
	r.ofEdges = true
	r.ends = [2]int{0, 1}
	r.files.Weight = -1
	if r.stored != nil {
		switch {
		case r.takeNamedEnds(r.header, options):
		case options.Source != "" || r.width < 2:
			return fmt.Errorf("an edge table needs a column for each end, and this has %s", prose.List(r.header))
		default:
			r.note("Took the columns %s as the ends of each edge.", r.endNames())
		}
		return r.findWeight(nil, options.Weight)
	}
	rows := r.sample()
	if len(rows) == 0 {
		return nil
	}
	first := r.findNamedEnds(rows, options)
	named := first > 0
	switch {
	case named:
	case options.Header == "" && isMatrix(rows):
		return errors.New("this looks like an adjacency matrix, and lgg reads a row for each edge; " +
			"if it is that, set the option header")
	case options.Source != "":
		return fmt.Errorf("no header has both the columns %q and %q; the first row is %s",
			options.Source, options.Target, rows[0].after.quoted())
	default:
		first = r.findFirstEdge(rows, options)
	}
	if first > 0 {
		r.scanner = rows[first-1].after
	}
	titles := first
	r.width = max(2, commonWidth(rows[first:]))
	if r.header != nil {
		titles--
		r.width = max(2, len(r.header))
	}
	if titles > 0 {
		r.note("Skipped %s before the edges, from line %d: %s.",
			prose.Count(titles, "row"), rows[0].after.line, rows[0].after.quoted())
	}
	if r.header != nil && !named {
		r.note("Took line %d as a header, and its columns %s as the ends of each edge.", r.line, r.endNames())
	}
	return r.findWeight(rows[first:], options.Weight)
}

func (r *tableReader) endNames() string {
	return prose.Quote(r.header[r.ends[0]]) + " and " + prose.Quote(r.header[r.ends[1]])
}

// findNamedEnds looks for a header that names the ends, and returns the row after it, or 0.
func (r *tableReader) findNamedEnds(rows []record, options Options) int {
	for i, row := range rows[:min(len(rows), maxPreamble)] {
		if options.Header != "no" && r.takeNamedEnds(row.fields, options) {
			return i + 1
		}
		if hasNumberedEnds(row) {
			break // The edges have begun.
		}
	}
	return 0
}

// takeNamedEnds makes a row the header, if it has the names that the options give or else the usual ones.
func (r *tableReader) takeNamedEnds(names []string, options Options) bool {
	pairs := usualEnds
	if options.Source != "" {
		pairs = [][2]string{{options.Source, options.Target}}
	}
	for _, pair := range pairs {
		if ends := [2]int{findColumn(names, pair[0]), findColumn(names, pair[1])}; min(ends[0], ends[1]) >= 0 {
			r.header, r.ends = names, ends
			return true
		}
	}
	return false
}

// findFirstEdge returns the first row that is an edge, in a file whose header, if it has one, uses names of its own.
func (r *tableReader) findFirstEdge(rows []record, options Options) int {
	if options.Header == "no" {
		return 0
	}
	width := commonWidth(rows)
	first := slices.IndexFunc(rows, hasNumberedEnds)
	wordsThenNumbers := first > 0 && first <= maxPreamble &&
		all(rows[first:], hasNumberedEnds) && all(rows[:first], hasNamedEnds) &&
		all(rows[:first-1], func(title record) bool { return len(title.fields) != width })
	if !wordsThenNumbers {
		first = 0
		for first < min(len(rows)-1, maxPreamble) && !rows[first].isSplit() && r.separator != blanks {
			first++
		}
		switch row := rows[first]; {
		case options.Header == "yes", wordsAboveNumbers(rows[first:]):
			first++
		case isSizeLine(row, width):
			return first + 1
		default:
			if row.isSplit() && hasNamedEnds(row) && !hasCommentMark(row.after.raw) {
				r.doubtful = &row
			}
			return first
		}
	}
	if header := rows[first-1].fields; len(header) >= 2 && (len(header) == width || options.Header == "yes") {
		r.header = header
		if header[0] == "" && len(header) > 2 { // The row numbers that pandas and R write.
			r.ends = [2]int{1, 2}
		}
	}
	return first
}

// isMatrix recognises a square of numbers, bare or with the same names above and beside it.
func isMatrix(rows []record) bool {
	top := rows[0].fields
	if len(top) < 3 || len(rows) != min(len(top), sampleSize) {
		return false
	}
	if top[1] == rows[1].fields[0] && top[2] == rows[2].fields[0] && !isNumber(top[0]) {
		return all(rows[1:], func(r record) bool { return all(r.fields[1:], isNumber) })
	}
	isZero := func(field string) bool { return strings.Trim(field, "0.e+") == "" }
	return len(top) > 3 && all(rows, func(r record) bool {
		return len(r.fields) == len(top) && slices.ContainsFunc(r.fields, isZero) && all(r.fields, isNumber)
	})
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isInteger(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func hasNumberedEnds(r record) bool {
	return r.isSplit() && isInteger(r.fields[0]) && isInteger(r.fields[1])
}

func hasNamedEnds(r record) bool {
	return !slices.ContainsFunc(r.fields[:min(2, len(r.fields))], isNumber)
}

// wordsAboveNumbers reports whether the first row has no number, and some column has only numbers below it.
func wordsAboveNumbers(rows []record) bool {
	if len(rows) < 2 || slices.ContainsFunc(rows[0].fields, isNumber) {
		return false
	}
	for i := range rows[0].fields {
		if all(rows[1:], hasNumberAt(i)) && (i >= 2 || len(rows) > 3) {
			return true
		}
	}
	return false
}

func hasNumberAt(i int) func(record) bool {
	return func(r record) bool { return i < len(r.fields) && isNumber(r.fields[i]) }
}

// isSizeLine recognises a first line of counts: it has a width of its own, and
// one of its numbers is the number of lines that follow.
func isSizeLine(row record, width int) bool {
	if len(row.fields) == width || !all(row.fields, isInteger) {
		return false
	}
	following := 0
	for s := row.after; s.next(); {
		following++
	}
	return slices.Contains(row.fields, strconv.Itoa(following))
}

// commonWidth returns the commonest number of fields; in a tie, the later row's.
func commonWidth(rows []record) int {
	counts, width := map[int]int{}, 0
	for _, row := range rows {
		w := len(withoutAnnotation(row.fields))
		counts[w]++
		if counts[w] >= counts[width] {
			width = w
		}
	}
	return width
}

// withoutAnnotation drops a comment, or NetworkX's attributes, from after an edge.
func withoutAnnotation(fields []string) []string {
	for i := 2; i < len(fields); i++ {
		if isComment(fields[i]) || strings.HasPrefix(fields[i], "{") {
			return fields[:i]
		}
	}
	return fields
}

// findWeight picks the column called weight or, with no header, a numeric third one.
func (r *tableReader) findWeight(rows []record, option string) error {
	switch {
	case option == "none":
	case r.header != nil || option != "":
		r.files.Weight = findColumn(r.header, cmp.Or(option, "weight"))
		if r.files.Weight < 0 && option != "" {
			return prose.Unknown("column", option, r.header)
		}
	case r.width > 2 && slices.ContainsFunc(rows, hasNumberAt(2)):
		r.files.Weight = 2
		r.note("Took the third column as the edges' weights.")
	}
	var ignored []string
	for i := range r.width {
		switch {
		case i == r.ends[0] || i == r.ends[1] || i == r.files.Weight:
		case i >= len(r.header):
			ignored = append(ignored, "number "+strconv.Itoa(i+1))
		case r.header[i] == simulationMark:
			r.origin = markedSimulation
		default:
			ignored = append(ignored, prose.Quote(r.header[i]))
		}
	}
	if ignored != nil {
		r.note("Ignored %s of the edges: %s.", prose.Count(len(ignored), "column"), strings.Join(ignored, ", "))
	}
	if len(rows) > 0 && slices.ContainsFunc(rows[0].fields, isPythonDict) {
		r.note("Ignored the attributes in braces; NetworkX's write_weighted_edgelist writes weights that lgg reads.")
	}
	return nil
}

// findNodeHeader moves past any titles and the header of a node table in delimited text, and names the columns.
func (r *tableReader) findNodeHeader(nodes map[string]int) error {
	rows := r.sample()
	if len(rows) == 0 {
		return errors.New("the node table is empty")
	}
	if r.separator == blanks && len(rows[0].fields) == 1 && slices.ContainsFunc(rows, record.isSplit) {
		r.separator = ',' // One column, of names with spaces.
		rows = r.sample()
	}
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
	if isNode && r.schema == nil && !slices.Contains(idNames, normalName(header[0])) && !r.hasRowOf(header[0]) {
		r.scanner = top.before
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
	return sys.CheckMemory("its table", 48*float64(r.width)*float64(strings.Count(r.rest, "\n")))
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
