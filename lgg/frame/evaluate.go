package frame

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A scope is the rows for which an expression is worked out, a column at a time.
type scope struct {
	Frame
	grouped  bool
	groups   [][]int // Places among the rows. If they are not grouped, all are one group.
	grouping lineage
}

// A value is the result of an expression. Its name is for messages.
type value struct {
	table.Column
	per     grain
	literal bool          // Whether it is a number or a text as it was typed, which its name then holds.
	stored  *table.Column // If it is a column, all of that: with the rows that were left out.
	lineage
}

// A grain says what a value has one entry for.
type grain int

const (
	perFrame grain = iota
	perGroup
	perRow
)

func (s scope) size(per grain) int {
	switch {
	case per == perRow:
		return len(s.rows)
	case per == perGroup && s.grouped:
		return len(s.groups)
	}
	return 1
}

func (s scope) members() [][]int {
	if s.grouped {
		return s.groups
	}
	return [][]int{table.AllRows(len(s.rows))}
}

// spread repeats a value's entries for a finer grain.
func (s scope) spread(v value, per grain) value {
	if v.per == per {
		return v
	}
	from := make([]int, s.size(per))
	for group := 0; group < len(s.groups) && v.per == perGroup; group++ {
		for _, place := range s.groups[group] {
			from[place] = group
		}
	}
	v.Column, v.per, v.literal = v.Rows(from), per, false
	return v
}

// ask returns the column that a text names, or else works it out as an expression, which may be given a name.
func (s scope) ask(text string) (value, error) {
	name, expression := text, text
	if s.find(text) < 0 {
		name, expression = splitName(text)
	}
	v, err := s.compute(expression)
	isNamed := name != strings.TrimSpace(expression)
	if v.literal && !isNamed && err == nil { // A misspelt 2020, or 'age' in quotation marks.
		return v, s.unknownColumn(v.Name)
	}
	if isNamed || v.stored == nil {
		v.Name = name
	}
	return v, err
}

// askOfRows is ask with an entry for each row.
func (s scope) askOfRows(text string) (value, error) {
	v, err := s.ask(text)
	if err != nil {
		return v, err
	}
	return s.spread(v, perRow), nil
}

// compute is ask without the name.
func (s scope) compute(expression string) (value, error) {
	if s.err != nil {
		return value{}, s.err
	}
	if s.find(expression) >= 0 {
		return s.lookUp(expression)
	}
	tree, err := parse(expression, s.names())
	isName := err == nil && tree.kind == nameTerm
	var v value
	if err == nil {
		v, err = s.evaluate(tree)
	}
	switch {
	case err == nil || isName:
		return v, err
	case !strings.ContainsAny(expression, "'\"`(<>=") && prose.Suggestion(expression, s.names()) != "" &&
		!slices.ContainsFunc(s.names(), func(name string) bool { return strings.Contains(expression, name) }):
		return v, s.unknownColumn(expression) // It is a name with a blank or a hyphen, misspelt.
	}
	return v, fmt.Errorf("in %s: %w", prose.Quote(expression), err)
}

func (s scope) lookUp(name string) (value, error) {
	if i := s.find(name); i >= 0 {
		return s.valueOf(s.columns[i]), nil
	}
	if c, isLinked, err := s.across(name); err != nil {
		return value{}, err
	} else if isLinked {
		return s.valueOf(c), nil
	}
	switch word := strings.ToLower(name); word {
	case "true", "false":
		return value{Column: named(name, booleans([]int64{truth(word == "true")}))}, nil
	case "count":
		return s.call(word, nil)
	case "none", "null", "nil", "nan", "na":
		return value{}, errors.New("isna(x) and notna(x) find missing values")
	}
	return value{}, s.unknownColumn(name)
}

func (s scope) valueOf(c column) value {
	return value{Column: c.at(s.rows), per: perRow, stored: &c.Column, lineage: c.lineage}
}

func (s scope) evaluate(t term) (value, error) {
	switch t.kind {
	case nameTerm:
		return s.lookUp(t.text)
	case numberTerm:
		c, err := parseNumber(t.text)
		return value{Column: named(t.text, c), literal: true}, err
	case textTerm:
		return value{Column: named(t.text, categories(texts([]string{t.text}))), literal: true}, nil
	}
	args := make([]value, len(t.args))
	for i, arg := range t.args {
		var err error
		args[i], err = s.evaluate(arg)
		if err != nil && i > 0 && arg.kind == nameTerm && args[0].stored != nil && occurs(arg.text, *args[0].stored) {
			return value{}, fmt.Errorf("text needs quotation marks, as in '%s'", arg.text)
		} else if err != nil {
			return value{}, err
		}
	}
	if t.kind == callTerm {
		return s.call(t.text, args)
	}
	v := s.align(args)
	c, err := operate(t.text, args)
	v.Column = named("the result of "+t.text, c)
	return v, err
}

// align brings values to one grain, and returns what is known of their result. Literals keep their single entry.
func (s scope) align(args []value) (result value) {
	for _, arg := range args {
		result.per, result.lineage = max(result.per, arg.per), result.and(arg.lineage)
	}
	for i, arg := range args {
		if !arg.literal {
			args[i] = s.spread(arg, result.per)
		}
	}
	return result
}
