package columns

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// fresh numbers the nodes in a way that gives none of the original's ids or names, in any column.
type fresh struct {
	Prefix string `json:"prefix,omitempty"` // Of text.
	First  int64  `json:"first"`
}

func freshFor(t table.Table, c table.Column) *fresh {
	var numbers []int64
	var cells []string
	for _, other := range t.Columns {
		if other.Kind == table.Integer && t.Use(other) != table.AsNumber {
			numbers = append(numbers, other.Integers...)
		} else if other.Kind == table.Text || other.Kind == table.Category {
			cells = append(cells, other.Cells()...)
		}
	}
	if c.Kind == table.Integer {
		f := &fresh{First: beyond(c.Integers)}
		for f.First < largestPower && slices.ContainsFunc(numbers, func(x int64) bool { return x >= f.First && x-f.First < 100*int64(c.Len()) }) {
			f.First *= 10
		}
		return f
	}
	f := &fresh{Prefix: "text", First: 1}
	if c.Name == t.ID {
		f.Prefix = "node"
	}
	for slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, f.Prefix+"-") }) {
		f.Prefix += "x"
	}
	f.Prefix += "-"
	return f
}

const largestPower = 1e18

// beyond returns the first power of ten above the numbers. Those of 19 digits are hashes, and too sparse to meet.
func beyond(numbers []int64) int64 {
	power := int64(10)
	for most := slices.Max(numbers); power <= most && power < largestPower; {
		power *= 10
	}
	return power
}

// column returns n values, all present.
func (f *fresh) column(n int) table.Column {
	c := table.Column{Kind: table.Integer}
	for v := range int64(n) {
		if f.Prefix == "" {
			c.Integers = append(c.Integers, f.First+v)
		} else {
			c.Kind, c.Texts = table.Text, append(c.Texts, f.Prefix+strconv.FormatInt(f.First+v, 10))
		}
	}
	return c
}
