package graph_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

func spelled(name string, rows int, cell func(row int) string) table.Column {
	c := table.Column{Name: name, Kind: table.Text}
	for row := range rows {
		c.Texts = append(c.Texts, cell(row))
	}
	return c
}

func TestKeysAreFoundInOtherTables(t *testing.T) {
	code := func(row int) string { return fmt.Sprintf("C%05d", 7*row) }
	far := func(row int) string { return strconv.Itoa(5_000_000 + 977*row + row*row%900) }
	keys := graph.Keys{}.With(spelled("branches id", 600, strconv.Itoa), spelled("customer_id", 600, code),
		spelled("card", 600, far), spelled("users id", 600, strconv.Itoa))
	for _, c := range []struct {
		table.Column
		want int
	}{
		{spelled("age", 300, func(row int) string { return strconv.Itoa(18 + row%70) }), -1},
		{spelled("product_code", 300, func(row int) string { return strconv.Itoa(100 + row%9*50) }), -1},
		{spelled("users", 300, func(row int) string { return strconv.Itoa(row % 9) }), -1},
		{spelled("last_user_id", 300, func(row int) string { return strconv.Itoa(100 + row%9*50) }), 3},
		{spelled("x", 300, func(row int) string { return code(row % 3) }), 1},
		{spelled("x", 300, func(row int) string { return far(row % 3) }), 2},
		{spelled("payee", 300, func(row int) string { return []string{"shop", "bar", "gym", code(5)}[row%4] }), 1},
	} {
		check.Equal(t, fmt.Sprint(c.Name, c.Texts[:4]), keys.Holding(c.Column, 4), c.want)
	}
}

func TestClassesThatAreAnotherSetsIDsAreRenamed(t *testing.T) {
	payer := table.Column{Name: "payer", Kind: table.Category, Levels: []string{"C101", "C102"}}
	payer.Integers = []int64{1, 0}
	g := check.Must(check.Must(graph.New(4, nil)).WithIDs([]string{"c:C101", "c:C102", "a:1", "a:2"}))
	g = check.Must(g.WithLabels(graph.Labels{Of: []int32{-1, -1, 1, 0}, Classes: payer.Levels}))
	for public, want := range map[bool][]string{false: {"person-class-2", "person-class-1"}, true: {"C102", "C101"}} {
		typed := check.Must(g.WithRelations([]graph.NodeSet{
			{Name: "c", Nodes: []int32{0, 1}, Public: public},
			{Name: "a", Nodes: []int32{2, 3}, Table: table.Table{Columns: []table.Column{payer}, Label: "payer"}},
		}, graph.Relation{Name: "owns", From: "c", To: "a", Edges: []graph.Edge{{U: 0, V: 2}}}))
		renamed := typed.WithoutContactClasses()
		check.Equal(t, "the column", renamed.NodeSets()[1].Table.Columns[0].Cells(), want)
		check.Equal(t, "the class of the second", renamed.Labels().Classes[0], want[1])
		check.Equal(t, "named back", renamed.WithClassNamesOf(typed).Labels().Classes, payer.Levels)
	}
}
