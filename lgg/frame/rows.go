package frame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Where keeps the rows in which a condition is true, such as "age >= 30 and town in ['north', 'east']".
// To compare a column with a text that it has in no row at all is an error.
//
// An edge has no direction, so it is kept if the condition holds either way round, and is then turned that way.
func (f Frame) Where(condition string) Frame { return scope{Frame: f}.where(condition) }

func (s scope) where(condition string) Frame {
	f := s.Frame
	holds, err := s.test(condition)
	if err != nil {
		return f.failed(err)
	}
	f.choice = f.choice.and(holds.lineage)
	if f.unit == ofEdges {
		turned, err := s.turned().test(condition)
		if err != nil {
			return f.failed(err)
		}
		return f.keepEdges(holds.Integers, turned.Integers)
	}
	rows := make([]int, 0, len(f.rows))
	for place, record := range f.rows {
		if holds.Integers[place] == 1 {
			rows = append(rows, record)
		}
	}
	f.rows = rows
	return f
}

// test returns 1 for each row in which a condition is true.
func (s scope) test(condition string) (value, error) {
	v, err := s.compute(condition)
	if err != nil {
		return v, err
	}
	v.Name = condition
	return s.spread(v, perRow), checkCondition(v.Column)
}

// Sort orders the rows by some columns, from the least up or, after a minus as in "-degree", from the greatest down.
// Ties keep their order, and missing values come last.
func (f Frame) Sort(columns ...string) Frame {
	if len(columns) == 0 {
		return f.failed(errNoColumn("Sort"))
	}
	order := table.AllRows(len(f.rows))
	for _, text := range slices.Backward(columns) {
		key, descending, err := f.sortKey(text)
		if err != nil {
			return f.failed(err)
		}
		order = key.Sorted(order, descending)
		f.choice.outside = f.choice.outside || key.outside // Head may follow.
	}
	return f.take(order)
}

// sortKey reads a minus before a column or a function as the direction, which text and dates can have too.
// In "-a + b" it is a sign.
func (f Frame) sortKey(text string) (key value, descending bool, err error) {
	rest, hasMinus := strings.CutPrefix(strings.TrimSpace(text), "-")
	tree, _ := parse(rest, f.names()) // Any mistake shows below.
	descending = hasMinus && f.find(text) < 0 && (f.find(rest) >= 0 || tree.kind != operatorTerm)
	key, err = f.ask(either(descending, rest, text))
	return key, descending, err
}

func errNoColumn(method string) error { return fmt.Errorf("%s needs a column", method) }

// ask returns a column or an expression, with an entry for each row.
func (f Frame) ask(text string) (value, error) { return scope{Frame: f}.askOfRows(text) }

// Head keeps the first n rows, or all if there are fewer.
func (f Frame) Head(n int) Frame {
	return f.few(n, func(n int) []int { return f.rows[:n] })
}

// Tail keeps the last n rows, or all if there are fewer.
func (f Frame) Tail(n int) Frame {
	return f.few(n, func(n int) []int { return f.rows[len(f.rows)-n:] })
}

// Sample keeps n rows at random, or all if there are fewer, in random order.
func (f Frame) Sample(n int, src random.Source) Frame {
	return f.few(n, func(n int) []int { return f.take(src.Rand().Perm(len(f.rows))[:n]).rows })
}

func (f Frame) few(n int, choose func(n int) []int) Frame {
	if n < 0 {
		return f.failed(fmt.Errorf("cannot keep %d rows", n))
	}
	f.rows, f.choice.others = choose(min(n, len(f.rows))), true
	return f
}
