package graphio

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// isMissingMark recognises what R, pandas, databases and spreadsheets write for no value.
func isMissingMark(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "None", `\N`:
		return true
	}
	return false
}

// isOtherMissingMark recognises the rest of pandas' list, the marks of SAS and Stata, a spreadsheet's
// errors, MySQL's zero date, what people type for no value, and the infinities, which no column can hold.
func isOtherMissingMark(cell string) bool {
	switch cell {
	case ".", "._", "-", "--", "–", "—", "?", "na", "n.a.", "N.A.", "k.A.", "Null", "(null)", "[NULL]", "nil",
		"-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN", "#N/A N/A", "#NA", "#NV", "#N/D", "#N/B",
		"0000-00-00", "0000-00-00 00:00:00":
		return true
	}
	if len(cell) == 2 && cell[0] == '.' {
		return unicode.IsLetter(rune(cell[1]))
	}
	return strings.HasPrefix(cell, "#") && spreadsheetError.MatchString(cell) || isInfinity(cell)
}

// spreadsheetError matches #DIV/0!, #VALUE!, #NAME? and their translations.
var spreadsheetError = regexp.MustCompile(`^#[¡¿]?[\p{Lu}/0]{3,10}[!?]$`)

func isInfinity(cell string) bool {
	if cell == "" || isDigit(rune(cell[len(cell)-1])) {
		return false
	}
	cell = strings.TrimLeft(cell, "+-−")
	return strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity") || cell == "∞" || cell == "1.#INF"
}

// A typedColumn is a column of the node table, with what was assumed in reading it.
type typedColumn struct {
	table.Column
	note  string
	guess string // See [rawColumn.guess].
	// first is the column by the first rules for reading, if it has been read otherwise since. Those rules never
	// change, since a ledger may know a graph by what they made of it: see [graph.Graph.FirstReading].
	first *table.Column
}

// revise replaces the column by a better reading of it.
func (t *typedColumn) revise(column table.Column, note string) {
	t.note = sentences(t.note, note)
	was := t.Column
	same := column.Kind == was.Kind && column.Notation == was.Notation && column.Identifier == was.Identifier &&
		slices.Equal(column.Levels, was.Levels) && slices.Equal(column.Texts, was.Texts)
	if t.first == nil && !same {
		t.first = &was
	}
	t.Column = column
}

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }

func isWords(c table.Column) bool { return c.Kind == table.Category || c.Kind == table.Text }

// typed gives the column its declared kind, or else the first that all its cells fit: boolean, integer, real,
// date, and then category or text. Among the first four, a mark such as NA, or an infinity, is a missing value.
func (c rawColumn) typed(options Options) (typedColumn, error) {
	t, err := c.firstKind(options)
	if err == nil {
		t.guess = c.guess(t.Column, options)
	}
	return t, err
}

func (c rawColumn) firstKind(options Options) (t typedColumn, err error) {
	switch {
	case c.isStored():
		return c.storedColumn()
	case isWords(c.Column):
		return typedColumn{Column: c.words()}, nil
	}
	isNumeric := c.Kind != "" && c.Kind != table.Boolean
	plain, marks := c.withoutMarks(isNumeric)
	if t, err = plain.firstFit(plain.parsers(), marks, options); err != nil || c.Kind != "" {
		return t, err
	}
	if t.Kind == "" { // The first rules end here, and what follows revises their reading.
		t.Column = c.words()
		if err := c.reread(&t, len(marks), options); err != nil {
			return t, err
		}
	}
	if t.Kind == table.Integer || t.Kind == table.Real {
		t.revise(c.compactTimes(t.Column), "")
	} else if t.Kind == table.Date && t.Notation == nil {
		t.revise(c.respelled(t.Column), "")
	}
	return t, nil
}

// reread tries a column of words, with so many marks for missing values, under more marks and more spellings.
func (c rawColumn) reread(t *typedColumn, knownMarks int, options Options) error {
	for _, cell := range c.cells { // Most columns of words show with their first that they are nothing else.
		if cell = strings.TrimSpace(cell); cell == "" || isMissingMark(cell) || isOtherMissingMark(cell) {
			continue
		}
		if !couldBeValue(cell) {
			return nil
		}
		break
	}
	plain, marks := c.withoutMarks(true)
	if !slices.ContainsFunc(plain.cells, isFilled) {
		return nil
	}
	parsers := []parser{rawColumn.amounts, rawColumn.spelledDates}
	if len(marks) > knownMarks {
		parsers = append(plain.parsers(), parsers...)
	}
	better, err := plain.firstFit(parsers, marks, options)
	if err != nil || better.Kind == "" {
		t.note = cmp.Or(t.note, better.note)
		if _, areTimes := plain.mixedTimes(); areTimes {
			t.note = fmt.Sprintf("Took the column %s as words, since it mixes days, minutes and seconds; "+
				"a schema can give it the kind date.", prose.Quote(c.Name))
		}
		return err
	}
	t.note = ""
	t.revise(better.Column, better.note)
	if n := t.Notation; n != nil && n.FirstYear != 0 && strings.Contains(t.Layout, "06") {
		t.note = sentences(t.note, fmt.Sprintf("Took the years in the column %s as from %d to %d.",
			prose.Quote(c.Name), n.FirstYear, n.FirstYear+99))
	}
	return nil
}

// couldBeValue is false for most words that are no number, amount, date or truth value, and true for all that are.
func couldBeValue(cell string) bool {
	if _, isAmount := splitAmount(cell); isAmount || slices.Contains(slices.Concat(spellings...), cell) {
		return true
	}
	return isNumber(cell) || len(table.Digits(cell)) >= 2
}

// storedColumn checks the values of a typed format.
func (c rawColumn) storedColumn() (t typedColumn, err error) {
	isInfinite := func(x float64) bool { return math.IsInf(x, 0) }
	if row := slices.IndexFunc(c.Reals, isInfinite); row >= 0 {
		t.note = missingNote([]string{c.text(row)}, c.Name)
		rows := countTo[int](c.Len())
		for row, x := range c.Reals {
			if isInfinite(x) {
				rows[row] = -1
			}
		}
		c.Column = c.Rows(rows)
	}
	if bad := c.checkStored(); bad != nil {
		return t, c.errorAt(bad.row, bad)
	}
	if !slices.Contains(c.Missing, true) {
		c.Missing = nil
	}
	if c.Kind == table.Boolean && c.Levels == nil {
		c.Levels = spellings[0]
	}
	t.Column = c.Column
	return t, nil
}

// withoutMarks trims the cells, and empties those that mark a missing value. It returns the different marks.
func (c rawColumn) withoutMarks(others bool) (plain rawColumn, marks []string) {
	plain = c
	plain.cells = make([]string, len(c.cells))
	found := map[string]bool{}
	for row, cell := range c.cells {
		if cell = strings.TrimSpace(cell); isMissingMark(cell) || others && isOtherMissingMark(cell) {
			found[cell] = true
		} else {
			plain.cells[row] = cell
		}
	}
	return plain, slices.Sorted(maps.Keys(found))
}

// filledAs trims the cells, and empties those that a reading of them takes as missing.
func (c rawColumn) filledAs(column table.Column) rawColumn {
	cells := make([]string, len(c.cells))
	for row, cell := range c.cells {
		if column.Has(row) {
			cells[row] = strings.TrimSpace(cell)
		}
	}
	c.cells = cells
	return c
}

func missingNote(marks []string, column string) string {
	const most = 5
	if len(marks) > most {
		marks = append(marks[:most:most], prose.Count(len(marks)-most, "other mark"))
	}
	return fmt.Sprintf("Took %s in the column %s as missing.", prose.Joined(marks), prose.Quote(column))
}

// firstFit returns what the first parser that can read all the cells makes of them, or else a column of no kind.
func (c rawColumn) firstFit(parsers []parser, marks []string, options Options) (t typedColumn, err error) {
	for _, parse := range parsers {
		column, bad := parse(c, options)
		switch {
		case bad == nil:
			column.Name, column.Missing, column.Identifier = c.Name, c.missing(), c.Identifier
			t = typedColumn{Column: column}
			if marks != nil {
				t.note = missingNote(marks, c.Name)
			}
			return t, nil
		case bad.final || c.Kind != "":
			return t, c.errorAt(bad.row, bad)
		case bad.nearMiss:
			t.note = fmt.Sprintf("Took the column %s as words, since on %s %v.",
				prose.Quote(c.Name), c.where(bad.row), bad)
		}
	}
	return t, nil
}

// A parser reads all of a column's cells as one kind, or blames one of them.
type parser func(rawColumn, Options) (table.Column, *cellError)

func (c rawColumn) parsers() []parser {
	switch kind := c.Kind; {
	case kind == table.Date:
		return []parser{rawColumn.declaredDates}
	case (kind == table.Integer || kind == table.Real) && c.Notation != nil:
		return []parser{rawColumn.declaredAmounts}
	case kind == table.Integer, kind == table.Real:
		return []parser{rawColumn.numbers}
	case kind != "":
		return []parser{rawColumn.booleans}
	case !slices.ContainsFunc(c.cells, isFilled):
		return nil
	case c.isString:
		return []parser{rawColumn.dates}
	}
	return []parser{rawColumn.booleans, rawColumn.compactDates, rawColumn.numbers, rawColumn.dates}
}

func isFilled(cell string) bool { return cell != "" }

func (c rawColumn) missing() []bool {
	if !slices.Contains(c.cells, "") {
		return nil
	}
	missing := make([]bool, len(c.cells))
	for v, cell := range c.cells {
		missing[v] = cell == ""
	}
	return missing
}

// isCategory reports whether the values of so many cells repeat: on average at least twice or, among up to 20, at all.
func isCategory(distinct, filled int) bool {
	return distinct < filled && (distinct <= 20 || 2*distinct <= filled)
}

// words returns a category if values repeat, and otherwise text.
func (c rawColumn) words() table.Column {
	column := table.Column{Name: c.Name, Kind: c.Kind, Missing: c.missing()}
	if column.Kind != table.Text {
		labels, filled := labelsFrom(c.cells, c.Levels), 0
		column.Integers = make([]int64, len(c.cells))
		for v, level := range labels.Of {
			if level != graph.Unlabeled {
				column.Integers[v] = int64(level)
				filled++
			}
		}
		if column.Kind == table.Category || isCategory(len(labels.Classes), filled) {
			column.Kind, column.Levels = table.Category, labels.Classes
			return column
		}
	}
	column.Kind, column.Integers = table.Text, nil
	column.Texts = make([]string, len(c.cells))
	for v, cell := range c.cells {
		column.Texts[v] = strings.Clone(cell) // The clone lets go of the file.
	}
	return column
}

// spellings are the ways to write false and true.
var spellings = [][]string{
	{"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"no", "yes"}, {"No", "Yes"}, {"NO", "YES"},
}

func (c rawColumn) booleans(Options) (table.Column, *cellError) {
	column := table.Column{Kind: table.Boolean, Levels: c.Levels, Integers: make([]int64, len(c.cells))}
	known := spellings
	if c.Kind != "" {
		known = slices.Concat([][]string{c.Levels}, spellings, [][]string{{"0", "1"}})
	}
	for v, cell := range c.cells {
		if cell == "" {
			continue
		}
		i := slices.IndexFunc(known, func(pair []string) bool { return slices.Contains(pair, cell) })
		if i < 0 {
			return column, c.blame(v, "is neither true nor false")
		}
		column.Integers[v] = int64(slices.Index(known[i], cell))
		if column.Levels == nil {
			column.Levels = known[i]
		}
	}
	if column.Levels == nil {
		column.Levels = spellings[0]
	}
	return column, nil
}

// isCode recognises digits that would not survive as a number: 007, +4755512345, or too many.
func isCode(cell string) bool {
	digits := strings.TrimLeft(cell, "+-")
	if !isInteger(digits) {
		return false
	}
	_, err := strconv.ParseInt(cell, 10, 64)
	return err != nil || len(digits) > 1 && digits[0] == '0' || cell[0] == '+' && len(digits) > 6
}

func (c rawColumn) numbers(options Options) (table.Column, *cellError) {
	if v := slices.IndexFunc(c.cells, isCode); v >= 0 && c.Kind == "" {
		return table.Column{}, c.blame(v, "is a code")
	}
	reals, decimal, bad := c.reals(options.Decimal)
	if bad != nil {
		return reals, c.diagnose(bad)
	}
	if c.Kind == table.Real {
		return reals, nil
	}
	integers := table.Column{Kind: table.Integer, Integers: make([]int64, len(c.cells))}
	for row, cell := range c.cells {
		digits := plainSpelling(cmp.Or(cell, "0"), decimal)
		x, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return reals, nil //nolint:nilerr // They are numbers all the same.
		}
		integers.Integers[row] = x
	}
	return integers, nil
}

// diagnose decides whether a column in which a cell is no number was meant to hold numbers.
func (c rawColumn) diagnose(bad *cellError) *cellError {
	var numbers, others int
	for _, cell := range c.cells {
		switch {
		case cell == "" || isInfinity(cell):
		case isNumber(strings.Trim(cell, "%$€£¥ \u00a0")):
			numbers++
		default:
			others++
			if others > len(c.cells)/2 {
				return bad
			}
		}
	}
	bad.nearMiss = numbers >= max(1, others)
	return bad
}
