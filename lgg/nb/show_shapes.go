package nb

// This file shows any other value by its shape. It reads exported fields alone, so a seed or
// a key that a value hides stays hidden. It must not call reflect's Method, with which the
// linker would keep every method of every type in a cell's program.

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A table of up to mostRows is shown whole, and of a longer one only the firstRows.
const (
	mostRows    = 60
	firstRows   = 10
	mostColumns = 20
)

func shownOf(rows int) int {
	if rows > mostRows {
		return firstRows
	}
	return rows
}

// noteRest says so if a table has only the first of so many rows.
func noteRest(t *figure.Table, rows int, noun string) { noteFirst(t, shownOf(rows), rows, noun) }

func noteFirst(t *figure.Table, shown, all int, noun string) {
	if shown < all {
		t.Notes = append(t.Notes, fmt.Sprintf("These are the first %d of %s.", shown, prose.Count(all, noun)))
	}
}

func byShape(v reflect.Value) []any {
	switch v.Kind() {
	case reflect.Struct:
		return structTables(v)
	case reflect.Map:
		return []any{mapTable(v)}
	case reflect.Slice, reflect.Array:
		return listDisplay(v)
	case reflect.Func, reflect.Chan, reflect.Pointer, reflect.Interface, reflect.Invalid:
		return []any{brief(v, 0)}
	}
	return []any{fmt.Sprint(v)}
}

// structTables has a row for each field. Those that are figures, tables or lists of records follow it.
func structTables(v reflect.Value) []any {
	t := figure.Table{Caption: v.Type().Name(), Header: []string{"Field", "Value"}}
	var following []any
	for _, f := range fieldsOf(v, "", 0) {
		value := indirect(f.value)
		switch {
		case isDisplay(f.value):
			following = append(following, f.value.Interface())
		case isList(value) && value.Len() > 0 && isRecord(value.Index(0)):
			records := listTable(value)
			records.Caption = f.name
			following = append(following, records)
		default:
			t.Rows = append(t.Rows, []figure.Cell{{Text: f.name}, {Text: cellOf(f.value).Text}})
		}
	}
	switch {
	case t.Rows != nil:
		return append([]any{t}, following...)
	case following != nil:
		return following
	}
	return []any{noFields(v.Type())}
}

func noFields(t reflect.Type) string {
	return "The type " + t.String() + " has no exported field to show. The name of one starts with a capital."
}

type field struct {
	name  string
	value reflect.Value
}

// fieldsOf lists a struct's exported fields. Those of a struct within it take its place, as Outer.Inner.
func fieldsOf(v reflect.Value, prefix string, depth int) (fields []field) {
	for i := range v.NumField() {
		about, value := v.Type().Field(i), v.Field(i)
		switch {
		case about.Anonymous && depth < deepest && (isRecord(value) || !about.IsExported()):
			if inner := indirect(value); inner.Kind() == reflect.Struct {
				fields = append(fields, fieldsOf(inner, prefix, depth+1)...)
			}
		case !about.IsExported():
		case depth < deepest && isRecord(value):
			fields = append(fields, fieldsOf(indirect(value), prefix+about.Name+".", depth+1)...)
		default:
			fields = append(fields, field{prefix + about.Name, value})
		}
	}
	return fields
}

// isRecord reports whether v is a struct that is best told by its fields.
func isRecord(v reflect.Value) bool {
	if !v.CanInterface() || indirect(v).Kind() != reflect.Struct || isDisplay(v) {
		return false
	}
	if _, told := shortText(v); told {
		return false
	}
	return hasExportedField(indirect(v).Type())
}

// isDisplay reports whether v is a picture or a table already.
func isDisplay(v reflect.Value) bool {
	if isNil(v) || !v.CanInterface() {
		return false
	}
	switch v.Interface().(type) {
	case figure.Figure, figure.Table, *plot.Plot, image.Image:
		return true
	}
	return false
}

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

func listDisplay(v reflect.Value) []any {
	n := v.Len()
	if n == 0 {
		return []any{"[]"}
	}
	if text, ok := reflect.TypeAssert[[]byte](v); ok && utf8.Valid(text) && !slices.ContainsFunc(text, isBinary) {
		return []any{cut(string(text), 5000)}
	}
	first := v.Index(0)
	switch {
	case isDisplay(first):
		return eachOf(v)
	case isList(indirect(first)) && first.Kind() != reflect.Interface:
		return []any{gridTable(v)}
	case first.Kind() == reflect.Struct && !isRecord(first) && brief(first, 0) == "a "+first.Type().String():
		return []any{prose.Count(n, "value") + ". " + noFields(first.Type())}
	case first.Kind() == reflect.Struct || first.Kind() == reflect.Pointer || first.Kind() == reflect.Map:
		return []any{listTable(v)}
	case first.Kind() == reflect.Interface || n <= mostRows && lengthOf(v) > 200:
		return []any{listTable(v)}
	case n <= mostRows:
		return []any{listText(v, n, 0)}
	}
	return []any{listText(v, firstRows, 0), listSummary(v)}
}

func isBinary(b byte) bool { return b < ' ' && b != '\n' && b != '\r' && b != '\t' }

// lengthOf returns the letters in a list of strings, and 0 for any other.
func lengthOf(list reflect.Value) (letters int) {
	for i := range list.Len() {
		if item := list.Index(i); item.Kind() == reflect.String {
			letters += item.Len()
		}
	}
	return letters
}

func eachOf(list reflect.Value) (values []any) {
	for i := range shownOf(list.Len()) {
		values = append(values, list.Index(i).Interface())
	}
	var rest figure.Table
	noteRest(&rest, list.Len(), "value")
	for _, note := range rest.Notes {
		values = append(values, note)
	}
	return values
}

// holdsNumbers reports whether a list is of plain numbers, and not of durations or other numbers with names.
func holdsNumbers(list reflect.Value) bool {
	if list.Len() == 0 || list.Index(0).Kind() == reflect.Interface || list.Index(0).Kind() == reflect.Pointer {
		return false
	}
	_, numeric := numberIn(list.Index(0))
	if !numeric {
		return false
	}
	_, named := ownText(list.Index(0))
	return !named
}

// listSummary gives the quartiles of numbers, and the commonest of other values.
func listSummary(list reflect.Value) figure.Table {
	if holdsNumbers(list) {
		numbers := make([]float64, list.Len())
		for i := range numbers {
			numbers[i], _ = numberIn(list.Index(i))
		}
		return numberSummary(numbers)
	}
	texts := table.Column{Kind: table.Text, Texts: make([]string, list.Len())}
	for i := range texts.Texts {
		texts.Texts[i] = brief(list.Index(i), 0)
	}
	return tallyTable(texts)
}

// numberSummary has the sample standard deviation, and quartiles by linear interpolation, as
// pandas's describe does. It counts apart what is not finite. It overwrites the numbers.
func numberSummary(numbers []float64) figure.Table {
	t := figure.Table{Header: []string{"Count", "Mean", "Deviation", "Least", "25%", "Median", "75%", "Greatest"}}
	finite := slices.DeleteFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	if others := len(numbers) - len(finite); others > 0 {
		t.Notes = []string{"Left out as NaN or infinite: " + prose.Count(others, "value") + "."}
	}
	n := float64(len(finite))
	row := []figure.Cell{{Text: prose.Number(n, 0), Numeric: true}}
	if len(finite) == 0 {
		t.Rows = [][]figure.Cell{row}
		return t
	}
	slices.Sort(finite)
	var mean, squares float64
	for i, x := range finite { // Welford's method.
		step := x - mean
		mean += step / float64(i+1)
		squares += step * (x - mean)
	}
	row = append(row, cells(mean, math.Sqrt(squares/(n-1)))...)
	if n == 1 {
		row[2].Text = "–"
	}
	for quarter := range 5 {
		below, part := math.Modf(float64(quarter) / 4 * (n - 1))
		low, high := finite[int(below)], finite[min(int(below)+1, len(finite)-1)]
		row = append(row, cells(low+part*(high-low))...)
	}
	t.Rows = [][]figure.Cell{row}
	return t
}

// gridTable shows a list of lists, which may differ in length.
func gridTable(lists reflect.Value) figure.Table {
	length := func(i int) int {
		if list := indirect(lists.Index(i)); isList(list) {
			return list.Len()
		}
		return 0
	}
	columns := 0
	for i := range lists.Len() {
		columns = max(columns, length(i))
	}
	return matrixTable(lists.Len(), columns, func(i, j int) any {
		if j >= length(i) {
			return nil
		}
		return indirect(lists.Index(i)).Index(j).Interface()
	})
}

func listTable(list reflect.Value) figure.Table {
	var rows []keyed
	for i := range shownOf(list.Len()) {
		rows = append(rows, keyed{reflect.ValueOf(i), list.Index(i)})
	}
	t := recordTable("", rows)
	noteRest(&t, list.Len(), "row")
	return t
}

func mapTable(m reflect.Value) figure.Table {
	t := recordTable("Key", entriesOf(m)[:shownOf(m.Len())])
	noteRest(&t, m.Len(), "key")
	return t
}

type keyed struct{ key, value reflect.Value }

// entriesOf returns a map's entries in the order of their keys.
func entriesOf(m reflect.Value) []keyed {
	type sortable struct {
		keyed
		number float64
		text   string
	}
	var all []sortable
	for entry := m.MapRange(); entry.Next(); {
		number, _ := numberIn(entry.Key())
		all = append(all, sortable{keyed{entry.Key(), entry.Value()}, number, brief(entry.Key(), deepest-1)})
	}
	slices.SortFunc(all, func(a, b sortable) int {
		return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
	})
	entries := make([]keyed, len(all))
	for i, entry := range all {
		entries[i] = entry.keyed
	}
	return entries
}

// recordTable has a column for each field that is not empty in every row.
func recordTable(heading string, rows []keyed) figure.Table {
	var names []string
	filled := map[string]bool{}
	records := make([]map[string]figure.Cell, len(rows))
	for i, row := range rows {
		records[i] = map[string]figure.Cell{}
		for _, f := range columnsOf(row.value) {
			if !slices.Contains(names, f.name) {
				names = append(names, f.name)
			}
			cell := cellOf(f.value)
			records[i][f.name] = cell
			filled[f.name] = filled[f.name] || !slices.Contains([]string{"", "[]", "nil"}, cell.Text)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !filled[name] && len(filled) > 1 })
	shown := names[:min(len(names), mostColumns)]
	t := figure.Table{Header: append([]string{heading}, shown...)}
	for i, row := range rows {
		line := []figure.Cell{cellOf(row.key)}
		for _, name := range shown {
			line = append(line, records[i][name])
		}
		t.Rows = append(t.Rows, line)
	}
	noteFirst(&t, len(shown), len(names), "column")
	return t
}

// columnsOf returns what a value adds to its row. A small map in a field has a column for each key.
func columnsOf(v reflect.Value) (columns []field) {
	fields := []field{{"Value", v}}
	if isRecord(v) {
		fields = fieldsOf(indirect(v), "", 0)
	}
	for _, f := range fields {
		if f.value.Kind() != reflect.Map || f.value.Len() > mostColumns {
			columns = append(columns, f)
			continue
		}
		for _, entry := range entriesOf(f.value) {
			name := strings.TrimPrefix(f.name+"."+brief(entry.key, 0), "Value.")
			columns = append(columns, field{name, entry.value})
		}
	}
	return columns
}
