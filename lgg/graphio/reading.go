package graphio

// This file records what the files say of a graph's tables, apart from what was inferred: see [graph.Reading].

import (
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/table"
)

// noteReading records what a column of the node table says, given what it was read as.
func noteReading(r *graph.Reading, raw rawColumn, read table.Column) {
	if raw.isStored() {
		stored, _ := raw.storedColumn() // It has been read once.
		declared := table.Column{Name: raw.Name, Kind: raw.Kind, Layout: raw.Layout, Notation: raw.Notation}
		r.Nodes.Columns = append(r.Nodes.Columns, declared)
		if read.Kind != raw.Kind {
			r.Cells.Columns = append(r.Cells.Columns, stored.Column)
		}
		return
	}
	var odd []rowValue
	for row, cell := range raw.cells {
		odd = appendOdd(odd, &read, row, cell)
	}
	noteCells(r, read, odd)
}

// noteGuess records what the rows alone settled in reading a column, if anything.
func noteGuess(r *graph.Reading, column, guess string) {
	if guess == "" {
		return
	}
	if r.Guesses == nil {
		r.Guesses = map[string]string{}
	}
	r.Guesses[column] = guess
}

// appendOdd adds a cell to the list if the column was read as something else than it says.
func appendOdd(odd []rowValue, read *table.Column, row int, cell string) []rowValue {
	if graph.IsSpelledAs(read, row, cell) {
		return odd
	}
	return append(odd, rowValue{int32(row), cell})
}

// noteCells records the cells that differ from what a column was read as.
func noteCells(r *graph.Reading, read table.Column, odd []rowValue) {
	if odd == nil {
		return
	}
	differing := table.Column{
		Name: read.Name, Kind: table.Category,
		Integers: make([]int64, read.Len()), Missing: slices.Repeat([]bool{true}, read.Len()),
	}
	places := map[string]int64{}
	for _, cell := range odd {
		if _, seen := places[cell.text]; !seen {
			places[cell.text] = int64(len(places))
			differing.Levels = append(differing.Levels, strings.Clone(cell.text)) // The clone lets go of the file.
		}
		differing.Integers[cell.row], differing.Missing[cell.row] = places[cell.text], false
	}
	r.Cells.Columns = append(r.Cells.Columns, differing)
}

// noteReading records the node table, unless lgg wrote it: its cells are then spelled as they were meant, and
// the kinds in its schema were inferred.
func (d *draft) noteReading(columns []typedColumn, options Options, guessesLabel bool) {
	if d.schema != nil {
		return
	}
	d.reading.Decimal, d.reading.Dates = options.Decimal, options.Dates
	for i, c := range d.table.Columns {
		if c.Name == d.table.ID {
			continue
		}
		noteGuess(&d.reading, c.Name, columns[i].guess)
		noteReading(&d.reading, d.columns[i], c)
		if guessesLabel && d.reading.Label == "" && isUsualLabel(c.Name) {
			d.reading.Label = c.Name
		}
	}
}

// declarations returns what the user's own schema says of a table. One that lgg wrote gives what it inferred.
func (r *schemaReader) declarations(t *schemaTable) (d graph.Declarations) {
	for _, name := range t.layout.Columns {
		c := t.Columns[name]
		switch {
		case r.Version > 0 || c.Kind == "" || name == t.ID:
		case c.Kind == schemafile.Identifier:
			d.Columns = append(d.Columns, table.Column{Name: name, Identifier: true})
		default:
			d.Columns = append(d.Columns,
				table.Column{Name: name, Kind: c.Kind, Layout: c.Layout, Notation: c.Notation, Levels: c.Truths})
		}
	}
	return d
}

// recordsCells reports whether the cells of a column are needed for a [graph.Reading], which a graph of one set has.
func (r *schemaReader) recordsCells(t *schemaTable, name string) bool {
	mayBeAlone := len(r.sets) == 1 || r.options.Relation != ""
	return mayBeAlone && r.Version == 0 && t.ID != "" && name != t.ID && t.Columns[name].Kind == ""
}

// noteSet records a node set, whose table has been made.
func (r *schemaReader) noteSet(s *schemaSet, made table.Table) {
	reading := graph.Reading{Nodes: r.declarations(s.schemaTable)}
	r.noteGuesses(s.schemaTable)
	for _, c := range made.Columns {
		w := s.column(c.Name)
		reading.Decimal, reading.Dates = w.options.Decimal, w.options.Dates
		switch {
		case !w.notesOdd:
		case w.stored.isStored() && w.blank == "":
			unlisted := slices.Repeat([]int{-1}, c.Len()-s.rows)
			noteReading(&reading, w.stored.rows(append(countTo[int](s.rows), unlisted...)), c)
		case w.asCells:
			noteReading(&reading, w.withoutBlanks(w.cells), c)
		case w.stored.cells != nil:
			noteReading(&reading, w.stored, c)
		default:
			noteCells(&reading, c, w.odd)
		}
	}
	r.readings.sets[s.Name] = reading
}

// noteGuesses records those of a table, unless lgg wrote it.
func (r *schemaReader) noteGuesses(t *schemaTable) {
	for _, w := range t.columns {
		if w.guess != "" && r.Version == 0 {
			r.readings.guesses[w.name] = w.guess
		}
	}
}

// noteRelation records an edge list.
func (r *schemaReader) noteRelation(t *schemaTable, clock graph.Clock) {
	r.noteGuesses(t)
	d := r.declarations(t)
	if t.Unit != "" && r.Version == 0 {
		d.Clock = clock
		if t.Dated == nil { // It was inferred.
			c := t.column(t.Time).column
			d.Clock.Dated = c.Known.Limits() && graph.ClockOfRange(c).Unit == clock.Unit && clock.Unit != 0
		}
	}
	if d.Columns != nil {
		r.readings.relations[t.Name] = d
	}
}

// schemaReadings are those of a schema's tables, by their names.
type schemaReadings struct {
	sets      map[string]graph.Reading
	relations map[string]graph.Declarations
	guesses   map[string]string // By the names of the columns.
}

// record gives a graph of one set its reading.
func (s schemaReadings) record(g *graph.Graph) (*graph.Graph, error) {
	if s.sets == nil || len(g.NodeSets()) != 1 {
		return g, nil
	}
	reading := s.sets[g.NodeSets()[0].Name]
	if len(s.relations) > 0 {
		reading.Relations = s.relations
	}
	if len(s.guesses) > 0 {
		reading.Guesses = s.guesses
	}
	return g.WithReading(reading)
}
