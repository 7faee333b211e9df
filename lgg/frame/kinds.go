package frame

// This file makes columns, and turns one kind into another.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

const microsecondsPerDay = 24 * 60 * 60 * 1e6

func mapped[T, U any](values []T, f func(T) U) []U {
	results := make([]U, len(values))
	for i, x := range values {
		results[i] = f(x)
	}
	return results
}

func named(name string, c table.Column) table.Column {
	c.Name = name
	return c
}

func integers[T int | int32 | int64](values []T) table.Column {
	return table.Column{Kind: table.Integer, Integers: mapped(values, func(x T) int64 { return int64(x) })}
}

// booleans takes 0 for false and 1 for true.
func booleans(truths []int64) table.Column {
	return table.Column{Kind: table.Boolean, Integers: truths, Levels: []string{"false", "true"}}
}

func truth(holds bool) int64 { return either[int64](holds, 1, 0) }

func texts(words []string) table.Column { return table.Column{Kind: table.Text, Texts: words} }

// categories returns the column as a category of its values.
func categories(c table.Column) table.Column {
	levels, of := c.Distinct()
	codes := mapped(of, func(level int32) int64 { return int64(max(0, level)) })
	return table.Column{Name: c.Name, Kind: table.Category, Levels: levels, Integers: codes, Missing: c.Missing}
}

// dates takes days since 1970, and writes them in the time zone of another column.
func dates(days []float64, like table.Column) table.Column {
	c := table.FromFloats(mapped(days, func(x float64) float64 { return either(math.Abs(x) < 1e8, x, math.NaN()) }))
	// A float holds a day of our time to a third of a microsecond.
	c.Integers = mapped(c.Reals, func(x float64) int64 { return int64(math.Round(x * microsecondsPerDay)) })
	c.Kind, c.Reals, c.Layout = table.Date, nil, time.DateOnly
	if slices.ContainsFunc(c.Integers, func(t int64) bool { return t%microsecondsPerDay != 0 }) {
		c.Layout = time.DateTime
	}
	if like.Notation != nil && like.Notation.Offset != 0 {
		c.Layout, c.Notation = time.DateTime+"Z07:00", &table.Notation{Offset: like.Notation.Offset}
	}
	return c
}

// parseDate reads a date of ISO 8601, or the start of a year or month, or a date as the column writes them.
func parseDate(text string, c table.Column) (table.Column, error) {
	t, err := c.ParseTime(text)
	for _, layout := range []string{
		"2006", "2006-1", "2006-1-2", "2006-1-2 15:04", "2006-1-2T15:04", time.DateTime, "2006-01-02T15:04:05",
		time.RFC3339, time.DateTime + "Z07:00",
	} {
		if iso, other := time.ParseInLocation(layout, text, c.Zone()); other == nil {
			t, err = iso, nil
		}
	}
	if err != nil {
		return c, fmt.Errorf("%s is no date; write one as '2024-01-31' or '2024-01-31 18:30'", prose.Quote(text))
	}
	c.Missing, c.Integers = nil, []int64{t.UnixMicro()}
	return c, nil
}

// parseNumber keeps every digit of a whole number of 64 bits.
func parseNumber(text string) (table.Column, error) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integers([]int64{whole}), nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return table.Column{}, fmt.Errorf("%s is no number", prose.Quote(text))
	}
	return table.FromFloats([]float64{x}), nil
}

// numeric returns a column of numbers or booleans as it is, and a category of whole numbers, such as community, as
// those numbers. It refuses words and dates.
func numeric(c table.Column) (table.Column, error) {
	isNumbered := c.Kind == table.Category
	numbers := mapped(c.Levels, func(level string) int64 {
		x, err := strconv.ParseInt(level, 10, 64)
		isNumbered = isNumbered && err == nil
		return x
	})
	switch {
	case isNumbered:
		return named(c.Name, integers(numbers).Rows(codesOf(c))), nil
	case c.HoldsWords(), c.Kind == table.Date:
		return c, fmt.Errorf("%s holds %s, and not numbers", prose.Quote(c.Name), contents(c))
	}
	return c, nil
}

// measurable is numeric, and also lets dates through.
func measurable(c table.Column) (table.Column, error) {
	if c.Kind == table.Date {
		return c, nil
	}
	return numeric(c)
}

// codesOf returns each row's level, or -1.
func codesOf(c table.Column) []int {
	codes := make([]int, c.Len())
	for row, level := range c.Integers {
		codes[row] = either(c.Has(row), int(level), -1)
	}
	return codes
}

func contents(c table.Column) string {
	switch c.Kind {
	case table.Category, table.Text:
		return "text"
	case table.Date:
		return "dates"
	case table.Boolean:
		return "true or false"
	}
	return "numbers"
}

// ofWords applies a function to each row's text, and only once to each level of a category.
func ofWords(c table.Column, f func([]string) table.Column) table.Column {
	if c.Kind == table.Category {
		return f(c.Levels).Rows(codesOf(c))
	}
	return blanked(f(c.Cells()), c.Missing)
}

// blanked returns the column without values in the rows that are marked.
func blanked(c table.Column, missing []bool) table.Column {
	if missing == nil {
		return c
	}
	rows := table.AllRows(c.Len())
	for row := range rows {
		rows[row] = either(missing[row], -1, row)
	}
	return c.Rows(rows)
}

func isBlank(c table.Column) bool {
	return c.Len() == 0 || c.Missing != nil && !slices.Contains(c.Missing, false)
}

// concatenate joins columns end to end. Numbers of two kinds become reals, and any other mixture text.
// A part without values takes the kind of the others.
func concatenate(parts ...table.Column) table.Column {
	first := parts[max(0, slices.IndexFunc(parts, func(c table.Column) bool { return !isBlank(c) }))]
	all := first
	for _, c := range parts {
		if !isBlank(c) && c.Kind != all.Kind {
			all = table.Column{Name: first.Name}
			all.Kind = either(contents(c) == "numbers" && contents(first) == "numbers", table.Real, table.Text)
		}
		if all.Kind == table.Text {
			break
		}
	}
	all.Missing, all.Integers, all.Reals, all.Texts = nil, nil, nil, nil
	levels := map[string]int64{}
	if all.Kind == table.Category {
		all.Levels = nil
	}
	for _, c := range parts {
		if isBlank(c) {
			c = all.Rows(slices.Repeat([]int{-1}, c.Len()))
		}
		all.Missing = append(all.Missing, either(c.Missing == nil, make([]bool, c.Len()), c.Missing)...)
		switch all.Kind {
		case table.Text:
			all.Texts = append(all.Texts, c.Cells()...)
		case table.Real:
			all.Reals = append(all.Reals, table.FromFloats(c.Floats()).Reals...)
		case table.Category:
			renumbered := mapped(c.Levels, func(level string) int64 {
				if _, known := levels[level]; !known {
					levels[level] = int64(len(all.Levels))
					all.Levels = append(all.Levels, level)
				}
				return levels[level]
			})
			all.Integers = append(all.Integers, integers(renumbered).Rows(codesOf(c)).Integers...)
		default:
			all.Integers = append(all.Integers, c.Integers...)
		}
	}
	if !slices.Contains(all.Missing, true) {
		all.Missing = nil
	}
	return all
}
