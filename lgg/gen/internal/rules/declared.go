package rules

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// CheckOrders refuses declared orders that go round in a circle.
func CheckOrders(declared []rule.Rule) error {
	for _, r := range withImpliedOrders(declared) {
		if r.Kind == rule.Order && r.Column == r.Others[0] {
			return fmt.Errorf("the order %s goes round in a circle", prose.Quote(r.Declared))
		}
	}
	return nil
}

// withImpliedOrders adds a ≤ c to a ≤ b and b ≤ c, so that it holds where b is missing.
func withImpliedOrders(declared []rule.Rule) []rule.Rule {
	all, seen := slices.Clone(declared), map[[2]string]bool{}
	for i := 0; i < len(all); i++ {
		for _, next := range declared {
			r := all[i]
			if r.Kind != rule.Order || next.Kind != rule.Order || r.Others[0] != next.Column {
				continue
			}
			if pair := [2]string{r.Column, next.Others[0]}; !seen[pair] {
				seen[pair] = true
				r.Others, r.Strict = next.Others, r.Strict || next.Strict
				all = append(all, r)
			}
		}
	}
	return all
}

// checkDeclared tolerates a few rows that break a rule, as real tables have, and refuses a rule that most rows break.
func checkDeclared(ctx context.Context, breaches []rule.Breach) error {
	for _, b := range breaches {
		r, rows := b.Rule, prose.Count(b.Broken, "row")
		fault, hint := fmt.Sprintf("the rule %s is broken in %s", prose.Quote(r.Declared), rows), "is it right?"
		if r.Kind == rule.Order {
			hint = "is the order the wrong way round?"
		}
		if 2*b.Broken > b.Tested {
			return fmt.Errorf("%s, which is most; %s", fault, hint)
		}
		progress.Notice(ctx, "T"+fault[1:]+" of the original. It will be in none of the synthetic graph.")
	}
	return nil
}

// Ordered returns the model that keeps some orders in a table, each a lower column and a higher, and nothing else.
// The columns are settled in the given sequence.
func Ordered(t table.Table, orders [][2]string, sequence []string) *Model {
	var declared []rule.Rule
	for _, pair := range orders {
		declared = append(declared, rule.Rule{Kind: rule.Order, Column: pair[0], Others: pair[1:], Firm: true})
	}
	m := &Model{Sequence: sequence, Forms: formsOf(declared, nil, rule.Search{}, t)}
	for _, r := range withImpliedOrders(declared) {
		m.Rules = append(m.Rules, kept{Rule: r})
	}
	return m
}
