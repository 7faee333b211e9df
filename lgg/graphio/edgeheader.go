package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// endNames are the usual names of an edge's two ends.
var endNames = [][2]string{
	{"source", "target"}, {"sourceid", "targetid"}, {"sourcenode", "targetnode"}, {"source", "destination"},
	{"from", "to"}, {"fromid", "toid"}, {"fromnode", "tonode"}, {"fromnodeid", "tonodeid"},
	{"src", "dst"}, {"src", "dest"}, {"src", "trg"}, {"src", "tgt"}, {"startid", "endid"},
	{"node1", "node2"}, {"nodea", "nodeb"}, {"id1", "id2"}, {"vertex1", "vertex2"},
}

// maxPreamble is how many rows of titles may stand above a header.
const maxPreamble = 20

// edgeColumns says where an edge list keeps what.
type edgeColumns struct {
	header                 []string // Nil if there is none.
	source, target, weight int      // The weight is -1 if there is none.
	width                  int
	unsure                 *record // The first row, if only the rest of the file can show whether it is a header.
}

// findEdgeColumns moves s past the titles and the header.
func findEdgeColumns(s *scanner, options Options, d *draft) (edgeColumns, error) {
	rows := s.sample()
	c := edgeColumns{source: 0, target: 1, weight: -1, width: 2}
	if len(rows) == 0 {
		return c, nil
	}
	first, named := c.findNamedEnds(rows, options)
	if !named && options.Header == "" && isMatrix(rows) {
		return c, errors.New("this looks like an adjacency matrix, and lgg reads a row for each edge; if it is that, set the option header")
	}
	if !named {
		if options.Source != "" || options.Target != "" {
			return c, fmt.Errorf("no header has both the columns %q and %q; the first row is %s",
				options.Source, options.Target, prose.Quote(strings.TrimSpace(rows[0].after.raw)))
		}
		first = c.findFirstEdge(rows, options, s.separator)
	}
	if first > 0 {
		*s = rows[first-1].after
	}
	titles := first
	if c.header != nil {
		titles--
	}
	if titles > 0 {
		d.note("Skipped %s before the edges, from line %d: %s.",
			prose.Count(titles, "row"), rows[0].after.line, prose.Quote(strings.TrimSpace(rows[0].after.raw)))
	}
	if c.header != nil && !named {
		d.note("Took line %d as a header, and its columns %s and %s as the ends of each edge.",
			rows[first-1].after.line, prose.Quote(c.header[c.source]), prose.Quote(c.header[c.target]))
	}
	c.width = max(c.width, len(c.header))
	if c.header == nil {
		c.width = max(c.width, commonWidth(rows[first:]))
	}
	return c, c.findWeight(rows[first:], options.Weight, d)
}

// findNamedEnds looks for a header that names the ends, and returns the row after it.
func (c *edgeColumns) findNamedEnds(rows []record, options Options) (first int, found bool) {
	pairs := endNames
	if options.Source != "" || options.Target != "" {
		pairs = [][2]string{{options.Source, options.Target}}
	}
	for i, row := range rows[:min(len(rows), maxPreamble)] {
		for _, pair := range pairs {
			source, target := findColumn(row.fields, pair[0]), findColumn(row.fields, pair[1])
			if source >= 0 && target >= 0 && options.Header != "no" {
				c.header, c.source, c.target = row.fields, source, target
				return i + 1, true
			}
		}
		if len(row.fields) > 1 && isInteger(row.fields[0]) && isInteger(row.fields[1]) {
			break // The edges have begun.
		}
	}
	return 0, false
}

// findFirstEdge returns the first row that is an edge, in a file whose header,
// if it has one, uses names of its own.
func (c *edgeColumns) findFirstEdge(rows []record, options Options, separator byte) int {
	if options.Header == "no" {
		return 0
	}
	width := commonWidth(rows)
	isWordy := func(r record) bool { return !slices.ContainsFunc(r.fields[:min(2, len(r.fields))], isNumber) }
	first := 0
	if numbered := slices.IndexFunc(rows, hasNumberedEnds); numbered > 0 && numbered <= maxPreamble &&
		all(rows[numbered:], hasNumberedEnds) && all(rows[:numbered], isWordy) &&
		all(rows[:numbered-1], func(r record) bool { return len(r.fields) != width }) {
		first = numbered // Words above columns of numbers.
	} else {
		for first < min(len(rows)-1, maxPreamble) && len(rows[first].fields) == 1 && separator != blanks {
			first++
		}
		switch row := rows[first]; {
		case options.Header == "yes", wordsAboveNumbers(rows[first:]):
			first++
		case isSizeLine(row, width):
			return first + 1
		default:
			if len(row.fields) > 1 && isWordy(row) && !hasCommentMark(row.after.raw) {
				c.unsure = &row
			}
			return first
		}
	}
	if header := rows[first-1].fields; len(header) >= 2 && (len(header) == width || options.Header == "yes") {
		c.header = header
		if header[0] == "" && len(header) > 2 { // The row numbers that pandas and R write.
			c.source, c.target = 1, 2
		}
	}
	return first
}

// isMatrix recognises a square of numbers, bare or with the same names above and beside it.
func isMatrix(rows []record) bool {
	top := rows[0].fields
	named := len(top) > 2 && len(rows) > 2 && top[1] == rows[1].fields[0] && top[2] == rows[2].fields[0] && !isNumber(top[0]) &&
		all(rows[1:], func(r record) bool { return all(r.fields[1:], isNumber) })
	square := len(rows) == min(len(top), sampleSize)
	return square && (named || len(top) > 3 && all(rows, func(r record) bool {
		return len(r.fields) == len(top) && slices.ContainsFunc(r.fields, func(f string) bool { return strings.Trim(f, "0.e+") == "" }) && all(r.fields, isNumber)
	}))
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isInteger(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func hasNumberedEnds(r record) bool {
	return len(r.fields) > 1 && isInteger(r.fields[0]) && isInteger(r.fields[1])
}

// wordsAboveNumbers reports whether the first row has no number, and some column has only numbers below it.
func wordsAboveNumbers(rows []record) bool {
	if len(rows) < 2 || slices.ContainsFunc(rows[0].fields, isNumber) {
		return false
	}
	for i := range rows[0].fields {
		if isNumericColumn(rows[1:], i) && (i >= 2 || len(rows) > 3) {
			return true
		}
	}
	return false
}

func isNumericColumn(rows []record, i int) bool {
	return len(rows) > 0 && all(rows, func(r record) bool { return i < len(r.fields) && isNumber(r.fields[i]) })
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
		if counts[w]++; counts[w] >= counts[width] {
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
func (c *edgeColumns) findWeight(rows []record, option string, d *draft) error {
	switch {
	case option == "none":
	case c.header != nil || option != "":
		if c.weight = findColumn(c.header, cmp.Or(option, "weight")); c.weight < 0 && option != "" {
			return prose.Unknown("column", option, c.header)
		}
	case c.width > 2 && slices.ContainsFunc(rows, func(r record) bool { return isNumericColumn([]record{r}, 2) }):
		c.weight = 2
		d.note("Took the third column as the edges' weights.")
	}
	var ignored []string
	for i := range c.width {
		switch {
		case i == c.source || i == c.target || i == c.weight:
		case i < len(c.header) && c.header[i] == simulationMark:
			d.origin = markedSimulation
		case i < len(c.header):
			ignored = append(ignored, prose.Quote(c.header[i]))
		default:
			ignored = append(ignored, "number "+strconv.Itoa(i+1))
		}
	}
	if ignored != nil {
		d.note("Ignored %s of the edges: %s.", prose.Count(len(ignored), "column"), strings.Join(ignored, ", "))
	}
	if len(rows) > 0 && slices.ContainsFunc(rows[0].fields, isPythonDict) {
		d.note("Ignored the attributes in braces; NetworkX's write_weighted_edgelist writes weights that lgg reads.")
	}
	return nil
}
