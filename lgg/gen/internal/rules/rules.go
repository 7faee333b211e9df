// Package rules keeps in a synthetic table what holds in every row of its original.
//
// [Options.Fit] takes the rules that package rule finds and those that were declared, drops what rests on too few
// people (thin.go), and puts the columns in a sequence (plan.go). [Model.Enforce] settles a finished table's columns
// in that sequence. It computes one that a rule defines, and moves the values of any other between rows until they
// fit, which keeps their distribution (settle.go, bounds.go). Rows that still break a rule are mended one at a time
// (repair.go), and a few last swaps restore the distributions of the computed columns (polish.go). A rule that
// would wreck a distribution may yield (yield.go).
package rules

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// Options shape a [Model].
type Options struct {
	MinGroup int
	Declared []rule.Rule

	// These name columns, of the table's own or given.
	Replaced []string // A synthetic table has made-up values in them.
	Coded    []string // They are drawn from a list of values, of which one may stand for the rare ones.
}

// A Model holds the rules of one table. Every value in it is shared by MinGroup people, and it can be saved as JSON.
type Model struct {
	Rules    []kept          `json:"rules"`
	Sequence []string        `json:"sequence"` // The columns that may change, in the order in which they are settled.
	Forms    map[string]form `json:"forms,omitempty"`
}

// kept is a rule, and the way to keep it. A band has only its least value, and reaches up to the next.
type kept struct {
	rule.Rule
	Defines bool `json:"defines,omitempty"` // Its Column is computed by it.
	// Fills and Empties say that its Column is present wherever the others all are, and nowhere else.
	Fills   bool `json:"fills,omitempty"`
	Empties bool `json:"empties,omitempty"`
	// Unifies says that the rows with a key that Values lacks all take the value that one of them drew.
	Unifies bool  `json:"unifies,omitempty"`
	Partial bool  `json:"partial,omitempty"` // Values lacks the keys of over a twentieth of the rows.
	Gaps    *gaps `json:"gaps,omitempty"`    // Of an order between dates that lie close together.
}

// A form says how a column's values are read and rounded.
type form struct {
	Layout string  `json:"layout,omitempty"` // Of dates that are written as whole numbers.
	Scale  float64 `json:"scale,omitempty"`  // A value is a multiple of one over this, unless it is 0.
	Names  bool    `json:"names,omitempty"`  // The values name things, so no more rows may get one.
}

// mostRules is how many of each kind are kept. Twenty columns that are missing together need 380.
const mostRules = 2000

// Fit learns the rules of a table, and returns nil if there is none to keep. A declared rule that a few rows break is
// kept with a notice, and one that most break is an error.
//
// Time O(c³ + nr) for c columns and r rules, and O(n log n) for an order of dates.
func (o Options) Fit(ctx context.Context, t table.Table, known given.Rows) (*Model, error) {
	search := o.search(known)
	found, err := search.Find(ctx, t)
	if err != nil {
		return nil, err
	}
	dates := slices.DeleteFunc(slices.Clone(found), func(r rule.Rule) bool { return r.Kind != rule.Dates })
	if err := checkDeclared(ctx, search.Check(t, slices.Concat(dates, o.Declared))); err != nil {
		return nil, err
	}
	all := slices.Concat(withImpliedOrders(o.Declared), slices.DeleteFunc(found, rule.Rule.OfOneColumn))
	m := &Model{Forms: formsOf(all, dates, search, t)}
	f := fitter{Options: o, sheet: newSheet(t, known, m.Forms), crowd: known.People.Crowd()}
	for _, r := range all {
		m.Rules = append(m.Rules, f.thin(r)...)
	}
	f.plan(m)
	if len(m.Rules) == 0 {
		return nil, ctx.Err()
	}
	f.fitGaps(m)
	maps.DeleteFunc(m.Forms, func(name string, _ form) bool {
		return !slices.ContainsFunc(m.Rules, func(r kept) bool { return slices.Contains(r.Columns(), name) })
	})
	return m, ctx.Err()
}

// isTile reports whether a given column numbers tiles, which differ from one graph to another.
func isTile(name string) bool { return strings.Contains(name, "@") && strings.HasSuffix(name, "tile") }

func (o Options) search(known given.Rows) rule.Search {
	s := rule.Search{Replaced: slices.Clone(o.Replaced), Most: mostRules}
	first := table.AllRows(min(known.Count, 1000))
	for _, c := range known.Columns.Columns {
		if !isTile(c.Name) {
			s.Given = append(s.Given, c)
		}
		start := c.Rows(first)
		start.Name = c.Name[strings.LastIndex(c.Name, ".")+1:]
		isID := c.Kind == table.Integer && known.Columns.Use(start) == table.AsOneHot
		if isID || start.Name != "@id" && graph.NamesPeople(start) {
			s.Replaced = append(s.Replaced, c.Name)
		}
	}
	for _, g := range known.Groups {
		s.Groups = append(s.Groups, rule.Group(g))
	}
	return s
}

func formsOf(rules, dates []rule.Rule, s rule.Search, t table.Table) map[string]form {
	forms := map[string]form{}
	for _, c := range slices.Concat(t.Columns, s.Given) {
		if !slices.ContainsFunc(rules, func(r rule.Rule) bool { return slices.Contains(r.Columns(), c.Name) }) {
			continue
		}
		use := t.Use(c)
		isHuge := func(x int64) bool { return c.Kind == table.Integer && math.Abs(float64(x)) >= 1<<53 }
		f := form{Names: slices.Contains(s.Replaced, c.Name) || use == table.AsIdentifier || use == table.AsFreeText}
		f.Names = f.Names || slices.ContainsFunc(c.Integers, isHuge)
		if !f.Names && !c.HoldsWords() {
			if i := slices.IndexFunc(dates, func(r rule.Rule) bool { return r.Column == c.Name }); i >= 0 {
				f.Layout = dates[i].Layout
			}
			if step := rule.Step(c, f.Layout); step > 0 {
				f.Scale = math.Round(1 / step)
			}
		}
		forms[c.Name] = f
	}
	return forms
}

// Check returns what is wrong with a model that was read from a file. A nil one is valid.
func (m *Model) Check() error {
	if m == nil {
		return nil
	}
	if len(slices.Compact(slices.Sorted(slices.Values(m.Sequence)))) < len(m.Sequence) {
		return errors.New("the sequence of the table's rules should name each column once")
	}
	for name, f := range m.Forms {
		if f.Scale != 0 && (f.Scale < 1 || f.Scale > microsecondsPerDay) {
			return fmt.Errorf("the precision of the column %s is damaged", prose.Quote(name))
		}
	}
	for _, r := range m.Rules {
		if !r.valid() {
			return fmt.Errorf("a rule of the column %s is damaged", prose.Quote(r.Column))
		}
	}
	return nil
}

func (r kept) valid() bool {
	others := len(r.Others)
	switch r.Kind {
	case rule.Equal, rule.Unequal, rule.Presence, rule.Requires:
		return others == 1
	case rule.Order:
		return others == 1 && r.Gaps.valid()
	case rule.OfTime:
		_, err := r.Part.Reader()
		return others == 1 && err == nil
	case rule.OnDays:
		return others == 0
	case rule.Fixed:
		return others == 1 || others == 2 && r.Bands == nil
	case rule.Product:
		return others == 2
	case rule.Linear:
		return others == len(r.Weights) && r.Side >= -1 && r.Side <= 1
	case rule.Constant, rule.Single, rule.Numbered:
		return others == 0 && r.Group != ""
	}
	return false
}
