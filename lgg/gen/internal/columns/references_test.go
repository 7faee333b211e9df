package columns_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// staff returns 300 nodes with the given ids, and a table whose header and rows follow the ids.
func staff(t *testing.T, id func(v int) string, header string, row func(v int) string) *graph.Graph {
	t.Helper()
	edges, nodes := []byte("from,to\n"), []byte("id\t"+header+"\n")
	for v := range 300 {
		edges = fmt.Appendf(edges, "%s,%s\n", id(v), id((v+1)%300))
		nodes = fmt.Appendf(nodes, "%s\t%s\n", id(v), row(v))
	}
	files := fstest.MapFS{"e.csv": {Data: edges}, "n.tsv": {Data: nodes}}
	g, err := graphio.ReadFS(t.Context(), files, "e.csv", graphio.Options{NodeTable: "n.tsv", Header: "yes", ID: "id"})
	check.OK(t, err)
	return g
}

func serial(v int) string  { return strconv.Itoa(v + 1) }
func sparse(v int) string  { return strconv.Itoa(200_000 + 2003*v + v*v%1009) }
func badge(v int) string   { return fmt.Sprintf("E%04dX", 7*v) }
func name(v int) string    { return fmt.Sprintf("Ann%c Berg%c", 'a'+v%20, 'a'+v/20) }
func address(v int) string { return fmt.Sprintf("p%d@clinic.test", 7*v) }

// among returns the target of each node, of which there are so many.
func among(targets int) func(v int) int {
	return func(v int) int { return (v*7%targets*37 + 11) % 300 }
}

func spouse(v int) int { return (v + 150) % 300 }

func wholeCells(c table.Column) []string {
	return slices.DeleteFunc(c.AsIntegers().Cells(), func(cell string) bool { return cell == "" })
}

func TestAReferenceNamesSyntheticNodesAndNoRealOne(t *testing.T) {
	for _, c := range []struct {
		column  string
		id, key func(int) string // The key is the id if it is nil.
		target  func(int) int
		spell   func(v int, cell string) string
	}{
		{column: "manager_id", id: sparse, target: among(10)},
		{column: "x", id: sparse, target: among(10)},
		{column: "x", id: sparse, target: among(1)},
		{column: "x", id: sparse, target: among(60)},
		{column: "x", id: sparse, target: among(250)},
		{column: "x", id: sparse, target: func(v int) int { return v * v / 3000 }},
		{column: "x", id: badge, target: among(10), spell: func(_ int, cell string) string {
			return strings.ToLower(cell)
		}},
		{column: "x", id: badge, target: spouse},
		{column: "x", id: serial, target: spouse},
		{column: "x", id: serial, target: func(v int) int { return (v/3*3 + 1) % 300 }},
		{column: "ReportsTo", id: serial, target: among(10)},
		{column: "referred_by", id: serial, target: among(250)},
		{column: "rep_id", id: serial, target: among(10)},
		{column: "manager_id", id: serial, target: func(v int) int { return v % 10 }},
		{column: "x", id: serial, key: name, target: among(10)},
		{column: "x", id: serial, key: name, target: among(250)},
		{column: "x", id: serial, key: address, target: among(60)},
		{column: "x", id: serial, key: address, target: func(v int) int { return v }},
		{column: "boss", id: badge, key: sparse, target: among(10)},
		{column: "x", id: sparse, target: among(60), spell: func(v int, cell string) string {
			return map[bool]string{true: cell + ".0"}[v%7 > 0] // As pandas writes integers beside missing ones.
		}},
		{column: "x", id: sparse, target: among(10), spell: func(v int, cell string) string {
			return map[bool]string{true: cell, false: strconv.Itoa(1_000_000 + v/100)}[v%100 > 0] // It points nowhere.
		}},
	} {
		key, header, at := c.id, "own\t"+c.column, 0
		if c.key != nil {
			key, at = c.key, 1
		}
		g := staff(t, c.id, header, func(v int) string {
			cell := key(c.target(v))
			if c.spell != nil {
				cell = c.spell(v, cell)
			}
			return map[int]string{0: "a", 1: key(v)}[at] + "\t" + cell
		})
		own := g.Table().Columns[2]
		what := fmt.Sprintf("%s, which starts %v", c.column, own.Cells()[:3])
		made, saved := imitate(t, g, "", 300)
		got, keys := made.Columns[2], made.Columns[at].Cells()
		check.Equal(t, what+": kind and cells", []any{got.Kind, len(wholeCells(got))},
			[]any{own.Kind, len(wholeCells(own))})
		check.Equal(t, what+": targets", len(got.Tally()), len(own.Tally()))
		check.Equal(t, what+": the commonest", got.Tally()[0].Count, own.Tally()[0].Count)
		secrets := slices.Concat(wholeCells(own), g.Table().Columns[at].Cells())
		for _, cell := range wholeCells(got) {
			check.Equal(t, what+": "+cell+" is a key, and real",
				[]bool{slices.Contains(keys, cell), slices.Contains(secrets, cell)}, []bool{true, false})
		}
		for _, cell := range secrets {
			isLong := len(cell) > 5 && cell != "1000000"
			check.Equal(t, what+": the model holds "+cell, isLong && strings.Contains(saved, ":"+cell), false)
			check.Equal(t, what+": the model lists "+cell, isLong && strings.Contains(saved, cell+`"`), false)
			check.Equal(t, what+": the model lists "+cell, isLong && strings.Contains(saved, ","+cell), false)
		}
	}
}

func TestSpousesNameEachOtherAtAnySize(t *testing.T) {
	g := staff(t, sparse, "spouse\tname", func(v int) string {
		return map[bool]string{true: name(spouse(v))}[v%3 > 0] + "\t" + name(v)
	})
	for _, n := range []int{3, 30, 900} {
		made, _ := imitate(t, g, "", n)
		spouses, names := made.Columns[1].Cells(), made.Columns[2].Cells()
		check.Equal(t, "the married", len(wholeCells(made.Columns[1])), n*2/3)
		for v, cell := range spouses {
			if cell != "" {
				u := slices.Index(names, cell)
				check.Equal(t, "the spouse's spouse", []any{u != v, spouses[u]}, []any{true, names[v]})
			}
		}
	}
}

func TestAPlaceholderStaysAndNobodyManagesThemselves(t *testing.T) {
	g := staff(t, sparse, "manager", func(v int) string {
		return map[bool]string{true: sparse(v % 3), false: "0"}[v > 2]
	})
	made, _ := imitate(t, g, "", 300)
	check.Equal(t, "the rarest", made.Columns[1].Tally()[3], table.Frequency{Value: "0", Count: 3})
	for v := range 300 {
		check.Equal(t, "its own manager", made.Columns[1].Cell(v) == made.Columns[0].Cell(v), false)
	}
}

func TestPeopleWhoAreNoNodesAreMadeUp(t *testing.T) {
	for column, spell := range map[string]func(int) string{
		"manager_id": sparse, "doctorNo": sparse, "Supervisor": name, "approved_by_name": badge, "x": address,
	} {
		for _, targets := range []int{10, 60} {
			g := staff(t, serial, column, func(v int) string { return spell(v % targets) })
			made, saved := imitate(t, g, "", 300)
			own, got := g.Table().Columns[1], made.Columns[1]
			check.Equal(t, column+": kind and people", []any{got.Kind, len(got.Tally())}, []any{own.Kind, targets})
			for _, cell := range own.Cells() {
				check.Equal(t, cell+" is out", slices.Contains(got.Cells(), cell) || strings.Contains(saved, cell),
					false)
			}
			version := check.Must(columns.Options{}.Fit(t.Context(), g, none)).Version()
			hasForm := strings.Contains(saved, `"form"`)
			check.Equal(t, column+": version", version, map[bool]int{false: 3, true: 4}[hasForm])
		}
	}
}

func TestNoRuleHoldsTheNamesOfPeople(t *testing.T) {
	g := staff(t, serial, "doctor\tward", func(v int) string { return fmt.Sprintf("%s\tw%d", name(v%6), v%3) })
	_, saved := imitate(t, g, "", 300)
	check.Equal(t, "a doctor is in the model", strings.Contains(saved, "Berg"), false)
}

func TestAReferenceKeepsItsTieToADepartment(t *testing.T) {
	g := staff(t, sparse, "team\tmanager", func(v int) string { return fmt.Sprintf("t%d\t%s", v%5, sparse(v%5)) })
	made, _ := imitate(t, g, "", 300)
	pairs := make([]string, 300)
	for v := range pairs {
		pairs[v] = made.Columns[1].Cell(v) + made.Columns[2].Cell(v)
	}
	together := 0
	for _, f := range (table.Column{Kind: table.Text, Texts: pairs}).Tally()[:5] {
		together += f.Count
	}
	check.Near(t, "rows with their team's manager", float64(together), 300, 30) // Independent columns give about 80.
}

func TestIDsThatAreInNoColumnAreReferredToByNumber(t *testing.T) {
	g := staff(t, badge, "x", func(v int) string { return badge(among(10)(v)) })
	made, _ := imitate(t, check.Must(g.WithIDs(g.IDs())), "", 50)
	for _, cell := range made.Columns[0].Cells() {
		check.Equal(t, cell+" is a node", check.Must(strconv.Atoi(cell)) < 50, true)
	}
}

func TestAReferenceThatIsAFeatureIsSetToZero(t *testing.T) {
	g := staff(t, sparse, "age\tboss", func(v int) string { return fmt.Sprintf("%d\t%s", 20+v%40, sparse(v%5)) })
	check.Equal(t, "the original's row", g.Features().Row(1), []float32{21, 202_004})
	blank := check.Must(columns.WithoutNamesAsFeatures(t.Context(), g))
	check.Equal(t, "the row that is learnt", blank.Features().Row(1), []float32{21, 0})
}

func TestADamagedReferenceIsRefused(t *testing.T) {
	_, saved := imitate(t, staff(t, sparse, "x", func(v int) string { return sparse(v % 100) }), "", 1)
	for _, damaged := range []string{`"to":1,`, `"to":7,`, `"to":-2,`, `"to":0,"self":-1,`} {
		var model columns.Model
		text := strings.Replace(saved, `"reference":{"to":0,`, `"reference":{`+damaged, 1)
		check.OK(t, json.Unmarshal([]byte(text), &model))
		check.Fails(t, model.Check(), "damaged")
	}
}

func TestARareFlagComesOutAsABooleanDoes(t *testing.T) {
	raised := func(no, yes string) (rows []int) {
		g := ring(t, "fraud", func(v int) string { return map[bool]string{true: yes, false: no}[v%37 == 0] })
		model := check.Must(columns.Options{}.Fit(t.Context(), g, none))
		check.Equal(t, "version", model.Version(), 1)
		made := check.Must(model.Assign(t.Context(), testgraph.Planted(300, 1), none, random.Seed(1))).
			Table().Columns[1]
		check.Equal(t, "kind", made.Kind, g.Table().Columns[1].Kind)
		for v, cell := range made.Cells() {
			if cell != no {
				check.Equal(t, "the other value", cell, yes)
				rows = append(rows, v)
			}
		}
		return rows
	}
	want := raised("false", "true")
	check.Equal(t, "raised flags", len(want), 9)
	for _, pair := range [][2]string{
		{"0", "1"}, {"1", "0"}, {"0.0", "1.0"}, {"-1", "1"}, {"1", "2"}, {"N", "Y"}, {"f", "t"},
	} {
		check.Equal(t, fmt.Sprint(pair), raised(pair[0], pair[1]), want)
	}
	made, _ := imitate(t, ring(t, "x", func(v int) string { return strconv.Itoa(v / 299 * 4711) }), "", 300)
	check.Equal(t, "one node's amount", made.Columns[1].Tally(), []table.Frequency{{Value: "0", Count: 300}})
}

func TestCodesAreNotInvented(t *testing.T) {
	for column, code := range map[string]func(int) string{"x": sparse, "area_code": func(v int) string {
		return strconv.Itoa(10 * v)
	}} {
		g := ring(t, column, func(v int) string { return code(min(v/25, 8) + v/200*(v%20)) })
		made, _ := imitate(t, g, "", 300)
		tally := made.Columns[1].Tally()
		check.Equal(t, "the pool", []any{len(tally), strings.Trim(tally[0].Value, "0"), tally[0].Count},
			[]any{9, "1", 100})
		check.Equal(t, "the common codes", tally[1:], g.Table().Columns[1].Tally()[:8])
	}
}

func TestDatesAsDigitsAreValidOrThePlaceholder(t *testing.T) {
	for layout, none := range map[string]string{"20060102": "0", "200601": "999999", "20060102150405": "-1"} {
		g := ring(t, "paid", func(v int) string {
			return []string{none, "", moment(v).Format(layout)}[min(v%30, 2)]
		})
		made, _ := imitate(t, g, "", 600)
		c, counts := made.Columns[1].AsIntegers(), map[string]int{}
		for _, cell := range c.Cells() {
			if cell != none && cell != "" {
				year := check.Must(time.Parse(layout, cell)).Year()
				cell = map[bool]string{true: "early", false: "late"}[year < 2016]
			}
			counts[cell]++
		}
		check.Equal(t, layout+": placeholders and blanks", []int{counts[none], counts[""]}, []int{20, 20})
		check.Near(t, layout+": early dates", float64(counts["early"]), 560*4/8.55, 20)
	}
}
