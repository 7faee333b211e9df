package columns

// The rules that a table keeps: those of the option Order, those that a schema declares, and those that are found.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/rules"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// parseOrder reads rules that a ; parts.
func parseOrder(text string, t table.Table) (declared []rule.Rule, err error) {
	for part := range strings.SplitSeq(text, ";") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		more, err := rule.Parse(part, t)
		if err != nil {
			return nil, err
		}
		declared = append(declared, more...)
	}
	return declared, rules.CheckOrders(declared)
}

// declared returns the rules of both options.
func (o Options) declared(ctx context.Context, t table.Table, known given.Rows) ([]rule.Rule, error) {
	declared, err := parseOrder(o.Order, t)
	if err != nil {
		return nil, err
	}
	for _, text := range o.Rules {
		more, err := parseWithClock(text, t, known)
		if absent, found := errors.AsType[*rule.AbsentError](err); found {
			progress.Notice(ctx, fmt.Sprintf("The rule %s is not enforced, since %s is a link.",
				prose.Quote(text), prose.Quote(absent.Column)))
		} else if err != nil {
			return nil, err
		}
		declared = append(declared, more...)
	}
	return declared, rules.CheckOrders(declared)
}

// parseWithClock reads a schema's rule. Each name in it is a column of the file, so one that the table lacks is a link
// or its clock.
func parseWithClock(text string, t table.Table, known given.Rows) ([]rule.Rule, error) {
	const clock = "@time"
	declared, err := rule.Parse(text, t)
	absent, found := errors.AsType[*rule.AbsentError](err)
	times, untimed := known.Columns.Column(clock)
	if !found || untimed != nil {
		return declared, err
	}
	times.Name = absent.Column
	t.Columns = append(slices.Clip(t.Columns), times)
	if declared, err = rule.Parse(text, t); err != nil {
		return nil, err
	}
	for i, r := range declared {
		names := r.Columns()
		if at := slices.Index(names, absent.Column); at >= 0 {
			names[at] = clock
		}
		declared[i].Column, declared[i].Others = names[0], names[1:]
	}
	return declared, nil
}

// quantities returns the set of the columns that some declared rules take for numbers.
func quantities(declared []rule.Rule, t table.Table) map[int]bool {
	columns := map[int]bool{}
	for _, r := range declared {
		for _, name := range r.Columns() {
			if r.Kind != rule.Equal && r.Kind != rule.Unequal {
				columns[slices.Index(t.Names(), name)] = true
			}
		}
	}
	return columns
}

// fitRules needs the model's columns.
func (m *Model) fitRules(
	ctx context.Context, t table.Table, known given.Rows, declared []rule.Rule, k int,
) (err error) {
	o := rules.Options{MinGroup: k, Declared: declared}
	for _, c := range m.Columns {
		switch {
		case c.isMadeUp():
			o.Replaced = append(o.Replaced, c.Name)
		case c.Levels != nil:
			o.Coded = append(o.Coded, c.Name)
		}
	}
	m.Rules, err = o.Fit(ctx, t, known)
	return err
}

// keepRules returns a finished table with the model's rules kept. Before version 4, a model had only orders, and each
// column listed those that it is not below.
func (m *Model) keepRules(
	ctx context.Context, t table.Table, known given.Rows, src random.Source,
) (table.Table, error) {
	var orders [][2]string
	var sequence []string
	for _, i := range m.Sequence {
		sequence = append(sequence, m.Columns[i].Name)
		for _, low := range m.Columns[i].Above {
			orders = append(orders, [2]string{m.Columns[low].Name, m.Columns[i].Name})
		}
	}
	if orders != nil {
		return rules.Ordered(t, orders, sequence).Enforce(ctx, t, known, src)
	}
	return m.Rules.Enforce(ctx, t, known, src)
}

// keepSingles returns the levels that were drawn for a column, changed so that each owner has one current account, say.
// The later columns then suit the kind that a row ends up with.
func (m *Model) keepSingles(
	ctx context.Context, c *column, values []float64, known given.Rows, src random.Source,
) ([]float64, error) {
	singles := m.Rules.Singles(c.Name)
	if singles == nil || c.Levels == nil || c.Reference != nil || c.Use == table.AsLabel {
		return values, nil
	}
	drawn := table.Table{Columns: []table.Column{c.column(values, nil, src)}}
	kept, err := singles.Enforce(ctx, drawn, known, src.For("singles"))
	return c.translate(kept.Columns[0]), err
}
