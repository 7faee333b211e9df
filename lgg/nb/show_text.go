package nb

// This file puts any value in a few words, for a cell of a table.

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/result"
)

// deepest is how far into a value to look, which may hold itself.
const deepest = 3

// indirect returns what pointers and interfaces lead to, which is invalid if one is nil.
func indirect(v reflect.Value) reflect.Value {
	for range 2 * deepest {
		if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
			v = v.Elem()
		}
	}
	return v
}

func isNil(v reflect.Value) bool {
	v = indirect(v)
	return !v.IsValid() || v.Kind() == reflect.Func && v.IsNil()
}

func numberIn(v reflect.Value) (x float64, ok bool) {
	switch v = indirect(v); {
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	case v.CanFloat():
		return v.Float(), true
	}
	return 0, false
}

var roleNames = map[graph.Role]string{
	graph.Unused: "unused", graph.Train: "train", graph.Validation: "validation", graph.Test: "test",
}

// ownText returns what a value says of itself, if it does: its String, or a method's name and options.
func ownText(v reflect.Value) (text string, ok bool) {
	value := v.Interface()
	if v.CanAddr() && v.Kind() == reflect.Struct {
		value = v.Addr().Interface() // It has the methods of both.
	}
	t := indirect(v).Type()
	ours := strings.HasPrefix(t.PkgPath(), "github.com/lgg-go/lggbench/") && !strings.HasSuffix(t.PkgPath(), "_test")
	switch value := value.(type) {
	case error, fmt.Stringer:
		return fmt.Sprint(value), true
	case graph.Role:
		return roleNames[value], value <= graph.Test
	case interface{ Name() string }:
		if ours || t.Size() == 0 { // A user's fields need not be options.
			return settings.Label(value), true
		}
	case model:
		if !hasExportedField(t) {
			return modelText(value), true
		}
	}
	return "", false
}

func hasExportedField(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() {
			return true
		}
	}
	return false
}

// shortText is [ownText] for a cell, in which numbers are rounded.
func shortText(v reflect.Value) (text string, ok bool) {
	switch value := indirect(v).Interface().(type) {
	case result.Value:
		x, defined := value.Float()
		low, high := value.Bounds()
		switch {
		case !defined:
			return value.String(), true
		case low != high:
			return fmt.Sprintf("%s (%s to %s)", rounded(x), rounded(low), rounded(high)), true
		}
		return rounded(x), true
	case result.Metric:
		return value.Title, true
	case graph.Matrix:
		return prose.Count(value.Rows, "row") + " and " + prose.Count(value.Cols, "column"), true
	case []*graph.Graph:
		return prose.Count(len(value), "graph"), len(value) > 1
	case figure.Figure:
		return value.Caption, true
	case time.Time:
		return value.Format(time.DateTime + " MST"), true
	case time.Duration:
		if value.Abs() >= time.Second {
			return value.Round(time.Millisecond).String(), true
		}
		if value.Abs() >= time.Millisecond {
			return value.Round(time.Microsecond).String(), true
		}
	}
	return ownText(v)
}

// rounded keeps six significant digits, and all those before the point.
func rounded(x float64) string {
	if size := math.Abs(x); 1e5 <= size && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}

func cells(values ...any) (row []figure.Cell) {
	for _, value := range values {
		row = append(row, cellOf(reflect.ValueOf(value)))
	}
	return row
}

func cellOf(v reflect.Value) figure.Cell {
	text := shortened(brief(v, 0))
	_, notNumber := strconv.ParseFloat(text, 64)
	return figure.Cell{Text: text, Numeric: notNumber == nil && indirect(v).Kind() != reflect.String}
}

func shortened(text string) string { return cut(text, 300) }

func cut(text string, letters int) string {
	for at := range text {
		if letters == 0 {
			return text[:at] + "…"
		}
		letters--
	}
	return text
}

func brief(v reflect.Value, depth int) string {
	if isNil(v) {
		return "nil"
	}
	if text, ok := shortText(v); ok {
		return text
	}
	switch v = indirect(v); {
	case v.CanFloat():
		return rounded(v.Float())
	case v.Kind() == reflect.Func:
		return "a function"
	case v.Kind() == reflect.Chan:
		return "a channel"
	case v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface:
		return "…"
	case !isList(v) && v.Kind() != reflect.Map && v.Kind() != reflect.Struct:
		return fmt.Sprint(v)
	case depth >= deepest:
		return "…"
	case isList(v):
		return listText(v, firstRows, depth)
	case v.Kind() == reflect.Map:
		entries := entriesOf(v)
		return joined(len(entries), firstRows, func(i int) string {
			return brief(entries[i].key, depth+1) + ": " + brief(entries[i].value, depth+1)
		})
	}
	fields := fieldsOf(v, "", deepest-1)
	if fields == nil {
		return "a " + v.Type().String()
	}
	return joined(len(fields), firstRows, func(i int) string {
		return fields[i].name + ": " + brief(fields[i].value, depth+1)
	})
}

func listText(list reflect.Value, most, depth int) string {
	text := joined(list.Len(), most, func(i int) string { return shortened(brief(list.Index(i), depth+1)) })
	if holdsNumbers(list) {
		return strings.ReplaceAll(text, ", ", " ") // As Go prints them.
	}
	return text
}

// joined lists the first of n items in brackets, and counts them if there are more.
func joined(n, most int, item func(int) string) string {
	var items []string
	for i := range min(n, most) {
		items = append(items, item(i))
	}
	if n > most {
		items = append(items, "… "+prose.Number(float64(n), 0)+" in all")
	}
	return "[" + strings.Join(items, ", ") + "]"
}
