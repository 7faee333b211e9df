package columns

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// pseudonyms number the nodes in a way that gives none of the original's ids or names, in any column.
type pseudonyms struct {
	Prefix string `json:"prefix,omitempty"` // Of text.
	First  int64  `json:"first"`
}

func pseudonymsFor(t table.Table, c table.Column) *pseudonyms {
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
		p := &pseudonyms{First: beyond(c.Integers)}
		taken := func(x int64) bool { return x >= p.First && x-p.First < 100*int64(c.Len()) }
		for p.First < largestPower && slices.ContainsFunc(numbers, taken) {
			p.First *= 10
		}
		return p
	}
	p := &pseudonyms{Prefix: "text", First: 1}
	if c.Name == t.ID {
		p.Prefix = "node"
	}
	for slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, p.Prefix+"-") }) {
		p.Prefix += "x"
	}
	p.Prefix += "-"
	return p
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
func (p *pseudonyms) column(n int) table.Column {
	c := table.Column{Kind: table.Integer}
	for v := range int64(n) {
		if p.Prefix == "" {
			c.Integers = append(c.Integers, p.First+v)
		} else {
			c.Kind = table.Text
			c.Texts = append(c.Texts, p.Prefix+strconv.FormatInt(p.First+v, 10))
		}
	}
	return c
}
