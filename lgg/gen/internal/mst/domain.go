package mst

// A domain is declared, or bought. The values that are common go through [dp.Budget.CommonCounts], which is private
// because a row has one value in a column. Every choice below, that of what to spend too, reads only what is public
// or has been bought.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

const (
	mostListed = 64   // A declared range with no more whole numbers is a list of them.
	mostSpikes = 1024 // Of the common numbers, so many are kept apart from the grid.
	nearlyAll  = 0.8  // The share of a column that common values must cover, to make it one of classes.
	enough     = 0.7  // Numbers that cover less of a column would misrepresent it.
	freeText   = 0.1  // Words that cover less are the repeats of free text.
)

// An allowance is the most that one column's domain may cost. What it does not take stays in the budget.
type allowance struct {
	budget      *dp.Budget
	left, whole int // It has left/whole of the budget.
}

// take sets aside a percentage of what is left.
func (a *allowance) take(step string, percent int) *dp.Budget {
	part := a.left * percent / 100
	a.left -= part
	return a.budget.Fraction(step, part, a.whole)
}

// buyDomains returns the columns with their bins. The marginals get two shares of the budget for each column, and each
// domain that is not declared may take three more.
func buyDomains(ctx context.Context, t table.Table, budget *dp.Budget) ([]column, error) {
	const grains = 1_000_000 // In a share.
	columns, shares := make([]column, len(t.Columns)), 0
	var undeclared []int
	for i, c := range t.Columns {
		columns[i] = column{Name: c.Name, Identifier: c.Identifier, scale: publicScale(c), Missing: -1}
		if c.Identifier || c.Name == t.ID {
			continue
		}
		shares += 2
		if !columns[i].declare(c.Known, c.Name == t.Label) {
			undeclared = append(undeclared, i)
			shares += 3
		}
	}
	for _, i := range undeclared {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := t.Columns[i]
		if err := columns[i].buy(c, c.Name == t.Label, &allowance{budget, 3 * grains, grains * shares}); err != nil {
			return nil, fmt.Errorf("on the column %s: %w", prose.Quote(c.Name), err)
		}
		if len(columns[i].Bins) == 0 {
			progress.Notice(ctx, fmt.Sprintf("The column %s is left empty, since too little in it is common enough to "+
				"publish at this ε. A schema can declare its levels, or its kind and range.", prose.Quote(c.Name)))
		}
	}
	return columns, nil
}

// publicScale leaves out the column's Levels and Notation, which are read off its rows.
func publicScale(c table.Column) scale {
	s := scale{Kind: c.Kind}
	switch {
	case c.Kind == table.Date:
		s.Layout, s.Step = c.Layout, day
	case c.Kind == table.Category && c.Known != nil:
		s.Levels = slices.Clone(c.Known.Levels)
	case c.Kind == table.Boolean:
		s.Levels = slices.Clone(truths[0][:])
	}
	return s
}

// declare gives the column a bin for each value, if they are public and few or unordered, and reports whether they are.
func (c *column) declare(known *table.Known, isLabel bool) bool {
	least, greatest := c.limits()
	if c.Kind == table.Integer {
		least, greatest = c.span(known)
	}
	isShortRange := c.Kind == table.Integer && uint64(greatest-least) < mostListed
	if greatest < least || !isShortRange && !c.hasLevels() {
		return false
	}
	for i := range greatest - least + 1 {
		c.Bins = append(c.Bins, bin{Low: least + i, High: least + i, Cell: int(i), Weight: 1})
	}
	c.Ordered = isShortRange && !isLabel
	return true
}

// buy finds the column's scale and bins. It leaves no bins if nothing is common enough.
func (c *column) buy(data table.Column, isLabel bool, purse *allowance) error {
	if c.Kind == table.Category {
		_, err := c.buyLevels(data, purse.take("a column's levels", 100))
		return err
	}
	found, err := buyForms(data, purse)
	if err != nil {
		return err
	}
	switch c.Kind {
	case table.Text:
		return c.buyText(data, found, isLabel, purse)
	case table.Real:
		c.Decimals = found.numberScale().Decimals
		if least, greatest := c.span(data.Known); found.numbers() == 0 || least > greatest {
			c.Decimals = anyDecimals
		}
	case table.Date:
		c.Step = found.dateScale().Step
		if least, greatest := c.span(data.Known); least > greatest {
			c.Step = 1
		}
	}
	return c.buyNumbers(data, found.filled(), isLabel, purse)
}

// buyText takes a column for truth values if nothing else is common in it. If most of it is numbers or dates, it is
// of that kind, and its words are missing, unless it is a list of a few words and numbers.
func (c *column) buyText(data table.Column, found forms, isLabel bool, purse *allowance) error {
	filled, measured := found.filled(), max(found.numbers(), found.dates())
	switch {
	case filled > 0 && found.truths() == filled:
		c.scale = found.truthScale()
		c.declare(nil, isLabel)
		return nil
	case measured <= filled/2:
		covered, err := c.buyLevels(data, purse.take("a column's levels", 100))
		if covered < freeText*filled {
			c.scale, c.Bins = scale{Kind: table.Text}, nil
		}
		return err
	case found.words() > 0:
		covered, err := c.buyLevels(data, purse.take("a column's levels", 40))
		if err != nil || covered >= nearlyAll*filled {
			return err
		}
	}
	c.scale, c.Bins = found.numberScale(), nil
	if found.dates() > found.numbers() {
		c.scale = found.dateScale()
	}
	data.Known = nil
	return c.buyNumbers(data, measured, isLabel, purse)
}

// buyLevels makes the column a category of its common words, if it has any. It returns their noisy number of rows.
func (c *column) buyLevels(data table.Column, budget *dp.Budget) (covered float64, err error) {
	rows := map[string]int{}
	for row := range data.Len() {
		rows[wordAt(data, row)]++
	}
	delete(rows, "")
	words, counts := slices.Sorted(maps.Keys(rows)), make([]int, len(rows))
	for i, word := range words {
		counts[i] = rows[word]
	}
	noisy, err := budget.CommonCounts(counts)
	for i, count := range noisy {
		if count > 0 {
			c.Kind, c.Levels = table.Category, append(c.Levels, words[i])
		}
	}
	if c.Kind == table.Category {
		c.declare(nil, false)
	}
	return sum(noisy), err
}

// buyNumbers finds the single values that are common, and lays a grid over the others. A label whose common whole
// numbers cover most of its filled rows has only those, as classes.
func (c *column) buyNumbers(data table.Column, filled float64, isLabel bool, purse *allowance) error {
	least, greatest := c.span(data.Known)
	if least > greatest {
		return nil
	}
	keys := sortedKeys(data, c.scale, least, greatest)
	mayBeClasses, percent := isLabel && c.Kind == table.Integer, 30
	if mayBeClasses {
		percent = 75
	}
	spikes, err := buySpikes(keys, purse.take("a column's common values", percent))
	if err != nil {
		return err
	}
	if mayBeClasses && weightOf(spikes) > filled/2 {
		c.setBins(spikes, len(spikes))
		return nil
	}
	starts := c.octaves()
	if c.Kind == table.Integer && weightOf(spikes) > nearlyAll*filled {
		starts = append(starts, keysAround(spikes)...)
	}
	g := grid{bins: binsFrom(starts, least, greatest), keys: without(keys, spikes)}
	if err := g.refine(purse, weightOf(spikes)); err != nil {
		return err
	}
	bins := overlay(g.occupied(), spikes)
	if weightOf(bins) < enough*filled {
		bins = nil
	}
	if len(bins) == 0 && data.Known != nil && len(data.Known.Range) > 0 {
		bins = c.evenBins(least, greatest)
	}
	c.Ordered = true
	c.setBins(bins, measuredCells)
	return nil
}

// sortedKeys returns the keys of the rows that have a value, kept within a span.
func sortedKeys(data table.Column, s scale, least, greatest int64) []int64 {
	keys, read := make([]int64, 0, data.Len()), s.reader(data)
	for row := range data.Len() {
		if key, ok := read(row); ok {
			keys = append(keys, max(least, min(key, greatest)))
		}
	}
	slices.Sort(keys)
	return keys
}

// buySpikes returns a bin for each of the sorted keys that is common, weighted by its noisy count.
func buySpikes(keys []int64, budget *dp.Budget) (spikes []bin, err error) {
	var values []int64
	var counts []int
	for i, key := range keys {
		if i == 0 || key != keys[i-1] {
			values, counts = append(values, key), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	noisy, err := budget.CommonCounts(counts)
	for i, count := range noisy {
		if count > 0 {
			spikes = append(spikes, bin{Low: values[i], High: values[i], Weight: count})
		}
	}
	slices.SortStableFunc(spikes, func(a, b bin) int { return cmp.Compare(b.Weight, a.Weight) })
	spikes = spikes[:min(len(spikes), mostSpikes)]
	slices.SortFunc(spikes, byLow)
	return spikes, err
}
