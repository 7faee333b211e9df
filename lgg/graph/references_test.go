package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func integers(name string, n int, value func(v int) int) table.Column {
	c := table.Column{Name: name, Kind: table.Integer}
	for v := range n {
		c.Integers = append(c.Integers, int64(value(v)))
	}
	return c
}

// Each column is taken for a reference in under one table of 100,000.
func TestQuantitiesAndCodesAreNoReferences(t *testing.T) {
	const n = 400
	rng := random.Seed(1).Rand()
	upTo := func(name string, most int) table.Column {
		return integers(name, n, func(int) int { return 1 + rng.IntN(most) })
	}
	price := integers("price", n, func(v int) int { return 100_000 + v*v*7 })
	for _, gap := range []int{1, 2, 10} {
		ids := integers("id", n, func(v int) int { return v*gap + rng.IntN(gap) })
		g := check.Must(testgraph.Planted(n, 1).WithIDs(ids.Cells()))
		g = check.Must(g.WithTable(table.Table{ID: "id", Columns: []table.Column{
			ids, upTo("age", 90), upTo("score", n), upTo("department_id", 12), upTo("household_id", 150),
			upTo("manager", 2), upTo("manager_age", 60), upTo("parent", 3), upTo("constant", 1), price,
			upTo("delayed_by", 200), upTo("friend_num", 50),
			integers("paid", n, func(v int) int { return int(price.Integers[v]) }),
		}}))
		check.Equal(t, fmt.Sprint("references among ids ", gap, " apart"), len(g.References()), 0)
	}
}

func TestClassesThatNameNodesAreRenamedAndMatchedAgain(t *testing.T) {
	ids := integers("id", 60, func(v int) int { return 500_000 + 1009*v*v + v%7 })
	boss := integers("x", 60, func(v int) int { return int(ids.Integers[20+v%2]) })
	labels := graph.Labels{Classes: boss.Cells()[:2]}
	for v := range int32(60) {
		labels.Of = append(labels.Of, v%2)
	}
	g := check.Must(check.Must(testgraph.Planted(60, 1).WithIDs(ids.Cells())).WithLabels(labels))
	g = check.Must(g.WithTable(table.Table{ID: "id", Label: "x", Columns: []table.Column{ids, boss}}))
	r := g.References()[0]
	check.Equal(t, "the reference", []any{r.Column, r.Key, r.Targets[:3]}, []any{"x", "id", []int32{20, 21, 20}})
	renamed := g.WithoutContactClasses()
	check.Equal(t, "classes", renamed.Labels().Classes, []string{"999000000000001", "999000000000002"})
	check.Equal(t, "the column", renamed.Table().Columns[1].Cell(1), "999000000000002")
	check.Equal(t, "matched again", renamed.WithClassNamesOf(g).Labels().Classes, labels.Classes)
	check.Equal(t, "in a public graph", g.WithPublic(true).WithoutContactClasses().Labels().Classes, labels.Classes)
}

func words(name, values string) table.Column {
	return table.Column{Name: name, Kind: table.Text, Texts: strings.Split(values, ";")}
}

func TestPeopleAreToldFromPlacesProductsAndFirms(t *testing.T) {
	const rare = "Zdenek Vrba;Oyelaran Bello;Thuy Pham"
	for _, c := range []table.Column{
		words("x", "Dr. Zdenek Vrba;Dr Bello"), words("x", "Thuy Pham, MD;Zdenek Vrba, MD"), words("x", "DR. VRBA"),
		words("x", "Anna Vrba;JOSÉ BELLO;Pham, Peter;"+rare), words("seenBy", rare), words("attending_physician", rare),
		words("radiologist", rare), words("nurse", "Anna;Peter;Thuy"), words("created_by", "ab;cd;ef;gh;ij;kl;mn;op"),
		words("paid_by", "Anna Vrba;Peter Pham;none"), integers("surgeon_id", 9, func(v int) int { return v % 3 }),
	} {
		check.Equal(t, fmt.Sprint(c.Name, c.Texts), graph.NamesPeople(c), true)
		c.Known = &table.Known{Public: true}
		check.Equal(t, fmt.Sprint("public ", c.Name, c.Texts), graph.NamesPeople(c), false)
	}
	for _, c := range []table.Column{
		words("x", "New York;Santa Clara;George Town;Alice Springs;San Jose"), words("x", "Dr Pepper;Coca Cola;Fanta"),
		words("x", "MR Angiography;MS Office;DR Congo"), words("x", "John Deere Ltd;Robert Bosch GmbH;Paul & Sons"),
		words("brand", "Hugo Boss;Ralph Lauren;Dr. Martens"), words("paid_by", "Direct Debit;Apple Pay"),
		words("audited_by", "Acme Ltd;Vrba Partners"), words("nurse", "yes;no"), words("x", "Anna;Peter;Maria"),
		words("provider", "Blue Cross;Kaiser Permanente"), integers("delayed_by", 90, func(v int) int { return v }),
	} {
		check.Equal(t, fmt.Sprint(c.Name, c.Texts), graph.NamesPeople(c), false)
	}
}

func TestOneMentionOfAPersonIsEnoughAndOfAThingIsNot(t *testing.T) {
	keys := graph.Keys{}.With(words("name", "Anna Vrba;Peter Pham"), words("item", "Red Wine;Rye Bread"))
	for values, want := range map[string]bool{
		"food;gift;Rent (ANNA VRBA)": true, "food;gift;some red wine": false, "a red wine;old rye bread;gift": true,
		"Anna Pham;Vrba": false,
	} {
		check.Equal(t, values, keys.AreMentionedIn(words("memo", values)), want)
	}
}
