package graph

// A reader infers a column's kind and spelling from all its rows, so one row can change how every other is read.
// This file gives the tables without anything that was inferred so, for a guarantee that covers a node's row.

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/table"
)

// A Reading is what a graph's files say of its tables, as against what the reader inferred.
type Reading struct {
	Nodes     Declarations            `json:",omitzero"`
	Relations map[string]Declarations `json:",omitempty"` // By their names.
	// Label is the column that its name alone would make the labels, if nobody said which one is.
	Label string `json:",omitempty"`
	// Cells has a column for each of the node table's that was read as something else than it says. One of a
	// declared kind is whole. Any other has just the cells that differ, which [IsSpelledAs] tells.
	Cells table.Table `json:",omitzero"`
	// Decimal and Dates are the decimal mark and the order of dates that were given for the node table, if any.
	Decimal, Dates string `json:",omitempty"`
	// Guesses name the columns, of any table, whose values were read in a way that only their rows settled.
	// Each says how, and what would settle it.
	Guesses map[string]string `json:",omitempty"`
}

// Declarations are what a schema or a typed format says of a table.
type Declarations struct {
	// Columns have no rows. Each has a Kind or is an Identifier, and has any Layout, Notation and truths (as Levels).
	Columns []table.Column `json:",omitempty"`
	Clock   Clock          `json:",omitzero"` // If its unit is declared.
}

func (d Declarations) of(name string) table.Column {
	c, _ := table.Table{Columns: d.Columns}.Column(name) // It is zero if nothing is declared.
	return c
}

func (r Reading) isZero() bool {
	return r.Nodes.Columns == nil && r.Relations == nil && r.Label == "" && r.Cells.Columns == nil &&
		r.Decimal+r.Dates == "" && r.Guesses == nil
}

// WithReading records what the files say. What it says of a node's column holds until that column is replaced.
func (g *Graph) WithReading(r Reading) (*Graph, error) {
	if err := r.Cells.Check(g.NumNodes()); err != nil {
		return nil, err
	}
	h := *g
	h.reading = r
	return &h, nil
}

// Guess says what the rows alone settled in reading the values of a column, of the nodes or of a relation, such as its
// decimal mark. One row could then have changed all the others. It is empty if there is no such thing.
func (g *Graph) Guess(column string) string { return g.reading.Guesses[column] }

// forTable returns the reading less what it says of the old table's columns that the new one lacks or replaces.
func (r Reading) forTable(old, t table.Table) Reading {
	isGone := func(recorded table.Column) bool {
		was, _ := old.Column(recorded.Name)
		c, absent := t.Column(recorded.Name)
		return absent != nil || !sameMemory(was.Integers, c.Integers) || !sameMemory(was.Reals, c.Reals) ||
			!sameMemory(was.Texts, c.Texts)
	}
	r.Cells.Columns = slices.DeleteFunc(slices.Clone(r.Cells.Columns), isGone)
	r.Nodes.Columns = slices.DeleteFunc(slices.Clone(r.Nodes.Columns), isGone)
	if t.Label != old.Label {
		r.Label = ""
	}
	return r
}

// VerbatimTable returns the node table so that no cell, kind or spelling depends on another row.
//
// A column whose kind is declared, by the [Reading] or by a range or levels that are [table.Known], has that kind
// and only what is declared; dates without a layout are days. One that is declared as text or as an identifier is
// marked as an Identifier. Any other is Text, with the cells of its file, but for numbers, which are in their
// shortest spelling, and numeric dates, which are as in ISO 8601. The values of a declared kind stand alone only if
// there is no [Graph.Guess]. No column is the split. Time is linear in the size of the table.
func (g *Graph) VerbatimTable() table.Table {
	t := table.Table{ID: g.table.ID, Label: g.table.Label}
	if slices.Contains(g.table.Names(), g.reading.Label) {
		t.Label = g.reading.Label
	}
	for _, c := range g.table.Columns {
		declared := g.reading.Nodes.of(c.Name)
		cells, _ := g.reading.Cells.Column(c.Name) // It has no rows if none differs.
		switch {
		case declared.Identifier || declared.Kind == table.Text:
			c = g.reading.verbatimText(c, cells)
			c.Identifier = true
		case declared.Kind != "" && cells.Kind == declared.Kind:
			c = asDeclared(cells, declared, time.DateOnly)
		case declared.Kind == c.Kind || c.Known.Limits():
			c = asDeclared(c, declared, time.DateOnly)
		default:
			c = g.reading.verbatimText(c, cells)
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// VerbatimRelation returns the complete rows of one of g's relations, with the columns whose range or levels are
// [table.Known]. Those have only what is declared; dates without a layout are to the second. It has a clock and a
// weight only if their columns stay. The clock's unit, unless it is declared, follows from the range.
func (g *Graph) VerbatimRelation(r Relation) Relation {
	declared := g.reading.Relations[r.Name]
	v := Relation{Name: r.Name, From: r.From, To: r.To, Directed: r.Directed, Edges: r.Edges, Ends: r.Ends}
	for _, c := range r.Table.Columns {
		if !c.Known.Limits() {
			continue
		}
		c = asDeclared(c, declared.of(c.Name), time.DateTime)
		v.Table.Columns = append(v.Table.Columns, c)
		if c.Name == r.Weight {
			v.Weight = c.Name
		}
		if c.Name == r.Clock.Column {
			v.Clock = cmp.Or(declared.Clock, ClockOfRange(c))
		}
	}
	return v
}

// ClockOfRange is [ClockOf] by the range that is [table.Known] of a column, and not by its values.
func ClockOfRange(c table.Column) Clock {
	if c.Kind != table.Date {
		c = table.Column{Name: c.Name, Kind: table.Real, Reals: c.Known.Range}
	}
	return ClockOf(c)
}

// asDeclared returns a column with its values, and with nothing of its spelling but what is declared.
func asDeclared(c, declared table.Column, layout string) table.Column {
	c.Layout, c.Notation, c.Identifier = declared.Layout, declared.Notation, false
	switch {
	case c.Kind == table.Date:
		c.Layout = cmp.Or(c.Layout, layout)
	case c.Kind == table.Boolean && declared.Levels != nil:
		c.Levels = declared.Levels
	case c.Kind == table.Boolean:
		c.Levels = []string{"false", "true"}
	}
	return c
}

// verbatimText returns a column as text, in which the cells that differ from it take the place of its own.
func (r Reading) verbatimText(c, differing table.Column) table.Column {
	text := table.Column{Name: c.Name, Kind: table.Text, Texts: make([]string, c.Len())}
	for row := range text.Texts {
		switch {
		case differing.Len() > 0 && differing.Has(row):
			text.Texts[row] = shortest(r.respelled(differing.Cell(row)))
		case c.Notation == nil && c.Kind == table.Real: // Its point is lgg's, whatever the file's mark.
			text.Texts[row] = shortest(c.Marked(row))
		default:
			text.Texts[row] = shortest(r.respelled(c.Marked(row)))
		}
	}
	if slices.Contains(text.Texts, "") {
		text.Missing = make([]bool, c.Len())
		for row, cell := range text.Texts {
			text.Missing[row] = cell == ""
		}
	}
	return text
}

var (
	pointNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	commaNumber = regexp.MustCompile(`^-?([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?$`)
	numericDate = regexp.MustCompile(`^(\d\d?)([./-])(\d\d?)[./-](\d{4})( \d\d:\d\d(:\d\d)?)?$`)
)

// respelled returns a number such as 1.234,5 as 1234.5, and a date such as 31/01/2024 as 2024-01-31, by the given
// decimal mark and order alone. By default the mark is a point, and only a date with points has its day first.
func (r Reading) respelled(cell string) string {
	switch {
	case !strings.ContainsAny(cell, ".,/-"):
		return cell
	case r.Decimal == "," && commaNumber.MatchString(cell):
		return strings.Replace(strings.ReplaceAll(cell, ".", ""), ",", ".", 1)
	case r.Decimal != "," && pointNumber.MatchString(cell):
		return strings.ReplaceAll(cell, ",", "")
	}
	switch parts := numericDate.FindStringSubmatch(cell); {
	case parts == nil:
	case r.Dates == "mdy":
		return fmt.Sprintf("%s-%02s-%02s%s", parts[4], parts[1], parts[3], parts[5])
	case r.Dates == "dmy" || r.Dates == "" && parts[2] == ".":
		return fmt.Sprintf("%s-%02s-%02s%s", parts[4], parts[3], parts[1], parts[5])
	}
	return cell
}

// IsSpelledAs reports whether a row of a column gives [Graph.VerbatimTable] all that its cell in the file would.
func IsSpelledAs(c *table.Column, row int, cell string) bool {
	if x, isPlain := plainDecimal(cell); isPlain && c.Notation == nil && c.Has(row) {
		y, _ := c.Number(row)
		if x == y && (c.Kind == table.Integer || c.Kind == table.Real) {
			return true
		}
	}
	return cell == c.Marked(row)
}

// shortest respells a plain decimal number with the fewest digits, and leaves any other cell as it is.
func shortest(cell string) string {
	if x, isPlain := plainDecimal(cell); isPlain {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return cell
}

// plainDecimal parses a number under 10¹⁵ that has no mark but a minus, a point and an exponent, and no needless
// zero in front. Longer whole numbers, and those such as 007, are codes.
func plainDecimal(cell string) (x float64, ok bool) {
	digits := strings.TrimPrefix(cell, "-")
	isDigit := func(at int) bool { return at < len(digits) && '0' <= digits[at] && digits[at] <= '9' }
	if !isDigit(0) || digits[0] == '0' && isDigit(1) || strings.ContainsAny(digits, "xX_") {
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	if x == 0 {
		x = 0 // And not -0.
	}
	return x, err == nil && math.Abs(x) < 1e15
}

// outline returns the reading without the arrays of its cells.
func (r Reading) outline() Reading {
	r.Cells = outline(r.Cells)
	return r
}
