package columns

import (
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

func FuzzOrder(f *testing.F) {
	for _, seed := range []string{
		"a<=b<=c", "c ≤ a; b<=a;", "a<=b;b<=a", "a<b", "a<=a", "<=", "a == b * c and c != b", "-a/2 + `b` > 1e3",
	} {
		f.Add(seed)
	}
	var nodes table.Table
	for _, name := range []string{"a", "b", "c"} {
		nodes.Columns = append(nodes.Columns, table.Column{Name: name, Kind: table.Real, Reals: []float64{0.5, 1.5}})
	}
	f.Fuzz(func(t *testing.T, rules string) {
		declared, err := parseOrder(rules, nodes)
		check.Plain(t, err, []byte(rules))
		for _, r := range declared {
			for _, name := range r.Columns() {
				check.Equal(t, name+" is a column", slices.Contains(nodes.Names(), name), true)
			}
		}
		rule.Check(nodes, declared)
	})
}
