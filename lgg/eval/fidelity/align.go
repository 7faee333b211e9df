package fidelity

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

func isWords(c table.Column) bool { return c.Kind == table.Category || c.Kind == table.Text }

// readAs returns a synthetic column with the name of the original's and, as far as it can, its kind. Fractions stay.
// A value that cannot be read so becomes missing, and is counted.
func readAs(c, own table.Column) (read table.Column, unread int) {
	c.Name = own.Name
	isNumber := func(c table.Column) bool { return c.Kind == table.Integer || c.Kind == table.Real }
	switch {
	case isWords(own) && !isWords(c):
		return table.Column{Name: c.Name, Kind: table.Text, Missing: c.Missing, Texts: c.Cells()}, 0
	case isWords(own), c.Kind == own.Kind, isNumber(c) && isNumber(own):
		return c, 0
	}
	read = table.Column{Name: c.Name, Kind: own.Kind, Levels: own.Levels, Layout: own.Layout, Notation: own.Notation}
	read.Missing = make([]bool, c.Len())
	if isNumber(own) {
		read.Kind = table.Real
	}
	for row := range c.Len() {
		x, micros, ok := readCell(c, own, row)
		read.Missing[row] = !ok
		if !ok && c.Has(row) {
			unread++
		}
		if isNumber(own) {
			read.Reals = append(read.Reals, x)
		} else {
			read.Integers = append(read.Integers, micros)
		}
	}
	return read, unread
}

// readCell reads a cell as a number, or as the integer that stands for one of own's dates or truth values.
func readCell(c, own table.Column, row int) (x float64, stored int64, ok bool) {
	cell := c.Cell(row)
	switch {
	case !c.Has(row):
		return 0, 0, false
	case own.Kind == table.Date:
		if t, err := own.ParseTime(cell); err == nil {
			return 0, t.UnixMicro(), true
		}
		return 0, 0, false
	case c.Kind == table.Boolean:
		return float64(c.Integers[row]), 0, true
	case own.Kind == table.Boolean:
		level := max(slices.Index(own.Levels, cell), slices.Index([]string{"0", "1", "0.0", "1.0"}, cell)%2)
		return 0, int64(max(0, level)), level >= 0
	}
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, 0, false
	}
	return x, 0, true
}

// respelling returns a synthetic cell that a program which reads the original's column might not, though its value
// is of the right sort: true for yes, 3.0 for 3, a date in another layout, or a code of another form.
func respelling(c, own table.Column) (cell string) {
	row := 0
	for row < c.Len() && !c.Has(row) {
		row++
	}
	if row == c.Len() {
		return ""
	}
	same := true
	switch own.Kind {
	case table.Boolean:
		same = slices.Contains(own.Levels, c.Cell(row))
	case table.Integer:
		_, err := strconv.ParseInt(c.Cell(row), 10, 64)
		same = err == nil
	case table.Date:
		_, err := own.ParseTime(c.Cell(row))
		same = err == nil
	case table.Text:
		same = sharesForms(c, own)
	default:
	}
	if same {
		return ""
	}
	return c.Cell(row)
}

var letters, digits = regexp.MustCompile(`\pL+`), regexp.MustCompile(`\d+([.,]\d+)*`)

// sharesForms is false if nearly all of own's texts have one form with digits, as "5 kg" has, and none of c's has it.
// Words in a row, as in a street address, are free text and no form.
func sharesForms(c, own table.Column) bool {
	forms := func(c table.Column) (counts map[string]int, total int) {
		counts = map[string]int{}
		for row := 0; row < c.Len() && total < 1000; row++ {
			if c.Has(row) {
				counts[digits.ReplaceAllString(letters.ReplaceAllString(c.Cell(row), "a"), "9")]++
				total++
			}
		}
		return counts, total
	}
	ours, total := forms(own)
	theirs, _ := forms(c)
	for form, count := range ours {
		isForm := table.Digits(form) != "" && !strings.Contains(form, "a a")
		if count >= max(20, total*9/10) && isForm && theirs[form] == 0 {
			return own.HoldsEmails() && c.HoldsEmails() || own.HoldsPhones() && c.HoldsPhones()
		}
	}
	return true
}
