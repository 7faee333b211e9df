package frame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Groups are the rows of a frame that share the values of some columns.
type Groups struct {
	scope scope
	keys  []table.Column // With a row for each group.
}

// GroupBy groups the rows by some columns, in the order of [Frame.Sort]. Missing values form a group of their own.
// With no column, all the rows are one group.
func (f Frame) GroupBy(columns ...string) Groups {
	var keys []table.Column
	var from lineage
	for _, text := range columns {
		v, err := f.ask(text)
		if err != nil {
			return Groups{scope: scope{Frame: f.failed(err)}}
		}
		keys, from = append(keys, v.Column), from.and(v.lineage)
	}
	g := f.groupBy(keys...)
	g.scope.grouping = from
	return g
}

func (f Frame) groupBy(keys ...table.Column) Groups {
	g := Groups{scope: scope{Frame: f, grouped: len(keys) > 0}}
	if g.scope.grouped {
		g.scope.groups = table.Groups(keys...)
	}
	firsts := mapped(g.scope.groups, func(rows []int) int { return rows[0] })
	g.keys = mapped(keys, func(key table.Column) table.Column { return key.Rows(firsts) })
	return g
}

func (f Frame) askAll(texts []string) (columns []table.Column, err error) {
	for _, text := range texts {
		v, err := f.ask(text)
		if err != nil {
			return nil, err
		}
		columns = append(columns, v.Column)
	}
	return columns, f.err
}

// Summarize returns a row for each group, with summaries such as "count", "mean(age)" or "old = sum(age > 60)".
func (g Groups) Summarize(summaries ...string) Frame {
	s, columns := g.scope, slices.Clone(g.keys)
	if s.err != nil || len(summaries) == 0 {
		return s.failed(errNoColumn("Summarize"))
	}
	for _, text := range summaries {
		name, expression := splitName(text)
		v, err := s.summarize(expression)
		if err != nil {
			return s.failed(err)
		}
		columns = append(columns, named(name, v.Column))
	}
	return s.summary(columns...)
}

// summarize works out an expression for each group.
func (s scope) summarize(expression string) (value, error) {
	if strings.TrimSpace(expression) == "count" { // Even if a column has that name.
		expression = "count()"
	}
	v, err := s.compute(expression)
	if err != nil {
		return v, err
	}
	if v.per == perRow {
		return v, fmt.Errorf("%s has a value for each row; sum it up, as by mean(%s) or first(%[2]s)",
			prose.Quote(expression), expression)
	}
	return s.spread(v, perGroup), nil
}

// Summarize returns one row, with summaries of all the rows.
func (f Frame) Summarize(summaries ...string) Frame { return f.GroupBy().Summarize(summaries...) }

// Where is [Frame.Where], with each summary taken over the row's own group, as in "degree == max(degree)".
func (g Groups) Where(condition string) Frame { return g.scope.where(condition) }

// Derive is [Frame.Derive], with each summary taken over the row's own group, as in "gap = age - mean(age)".
func (g Groups) Derive(columns ...string) Frame { return g.scope.derive(columns) }

// Head keeps the first n rows of each group, group after group. After a sort, those are the top n.
func (g Groups) Head(n int) Frame {
	g.scope.choice = g.scope.choice.and(g.scope.grouping)
	return g.scope.few(n, func(n int) []int {
		var kept []int
		for _, rows := range g.scope.members() {
			kept = append(kept, rows[:min(n, len(rows))]...)
		}
		return g.scope.take(kept).rows
	})
}

// Err returns the first mistake that was made on the way to these groups, if any.
func (g Groups) Err() error { return g.scope.err }

// Show returns the size of each group, for nb.Show.
func (g Groups) Show() []any { return g.Summarize("count").Show() }

// String returns the size of each group, as text.
func (g Groups) String() string { return g.Summarize("count").String() }

// Counts returns how many rows have each value of some columns, and what share they are, from the commonest down.
func (f Frame) Counts(columns ...string) Frame {
	if len(columns) == 0 {
		return f.failed(errNoColumn("Counts"))
	}
	share := fmt.Sprint("share = count() / ", len(f.rows))
	return f.GroupBy(columns...).Summarize("count", share).descendingBy(len(columns))
}

// descendingBy sorts by the column at a place, whose name may have had to give way to another's.
func (f Frame) descendingBy(i int) Frame {
	if f.err != nil {
		return f
	}
	return f.take(f.columns[i].at(f.rows).Sorted(table.AllRows(len(f.rows)), true))
}

// Crosstab counts the rows with each value of one column, down the table, and each of another, across it.
// It refuses more than 1,000 columns or ten million cells.
func (f Frame) Crosstab(down, across string) Frame {
	keys, err := f.askAll([]string{down, across})
	if err != nil {
		return f.failed(err)
	}
	rows, columns := f.groupBy(keys[0]), f.groupBy(keys[1])
	height, width := len(rows.scope.groups), len(columns.scope.groups)
	if width > 1000 || height*width > 1e7 {
		return f.failed(fmt.Errorf("a cross-table of %s and %s is too large; Counts lists the pairs that occur",
			prose.Count(height, "row"), prose.Count(width, "column")))
	}
	rowOf := rows.scope.spread(value{Column: integers(table.AllRows(height)), per: perGroup}, perRow).Integers
	result := rows.keys
	for i, members := range columns.scope.groups {
		counts := make([]int64, height)
		for _, place := range members {
			counts[rowOf[place]]++
		}
		result = append(result, named(cmp.Or(columns.keys[0].Cell(i), "missing"), integers(counts)))
	}
	return f.summary(result...)
}
