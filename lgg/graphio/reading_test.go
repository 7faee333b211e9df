package graphio_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// readingsOf returns a node table with one column of cells, as each reader takes it. None has it if it is refused.
func readingsOf(name string, cells []string) (graphs []*graph.Graph) {
	nodes := "id\t" + name + "\n"
	for row, cell := range cells {
		nodes += fmt.Sprintf("p%d\t%s\n", row, cell)
	}
	const schema = "[tables.people]\nfile = 'nodes.tsv'\nid = 'id'\n" +
		"[tables.knows]\nfile = 'edges.csv'\nlinks = { from = 'people', to = 'people' }\n"
	f := files{
		"edges.csv": "from,to\np0,p1\n", "nodes.tsv": nodes, "graph.toml": schema,
		"more.toml": schema + "[tables.clubs]\n[tables.joins]\nfile = 'edges.csv'\n" +
			"links = { from = 'people', to = 'clubs' }\n",
	}
	for _, source := range []struct {
		name    string
		options graphio.Options
	}{
		{"edges.csv", graphio.Options{NodeTable: "nodes.tsv", ID: "id"}},
		{"edges.csv", graphio.Options{NodeTable: "nodes.tsv", ID: "id", Directed: true}},
		{"graph.toml", graphio.Options{Label: name}},
		{"more.toml", graphio.Options{Relation: "knows"}},
	} {
		g, err := f.read(source.name, source.options)
		if err != nil {
			return nil
		}
		graphs = append(graphs, g)
	}
	return graphs
}

func TestOneMoreRowChangesNoOtherVerbatimCell(t *testing.T) {
	families := [][]string{
		{"1", "2", "30", "NA", ""}, {"1.0", "2.50", "1e3", "-0", "?"}, {"007", "12", "9007199254740993"},
		{"$5", "$1,200.50", "($3)"}, {"1,5", "2,25", "1.234"}, {"yes", "no", "NA", "True"},
		{"Gold", "gold", "GOLD", "silver", "NA"}, {"2024-01-31", "2024-02-01 09:30", "2024-02-01T00:00:00+01:00"},
		{"31/01/2024", "13/02/24", "1/2/2024"}, {"20240131", "20240201", "20231231"},
	}
	changed := 0
	check.Property(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"x", "label"}).Draw(t, "name")
		cells := rapid.SliceOfN(rapid.SampledFrom(rapid.SampledFrom(families).Draw(t, "family")), 2, 8).Draw(t, "cells")
		odd := rapid.SampledFrom(slices.Concat(families...)).Draw(t, "odd")
		without, with := readingsOf(name, cells), readingsOf(name, append(slices.Clone(cells), odd))
		for i := range min(len(without), len(with)) {
			rows := table.AllRows(len(cells))
			check.Equal(t, "the others", with[i].VerbatimTable().Rows(rows), without[i].VerbatimTable().Rows(rows))
			if !slices.Equal(with[i].Table().Columns[1].Rows(rows).Cells(), without[i].Table().Columns[1].Cells()) {
				changed++
			}
		}
	})
	check.Equal(t, "the table that was inferred changes too rarely to test this", changed > 10, true)
}

func TestALongColumnKeepsItsMarksVerbatim(t *testing.T) {
	var cells []string
	for row := range 5000 {
		cells = append(cells, fmt.Sprint(row, ".50"))
	}
	cells[0] = "null"
	for _, last := range []string{"NA", "word"} {
		graphs := readingsOf("x", append(cells, "NaN", last))
		check.Equal(t, "readings", len(graphs), 4)
		for _, g := range graphs {
			got := g.VerbatimTable().Columns[1].Texts
			check.Equal(t, "cells", append(got[:1:1], got[4999:]...), []string{"null", "4999.5", "NaN", last})
		}
	}
}

func TestADeclaredColumnHasOnlyWhatIsDeclared(t *testing.T) {
	g := check.Must(files{
		"nodes.csv": "id,pay,born,seen,paid,mail\na,$5,31/01/1990,31/01/2024,yes,a@b.c\nb,$7,,,no,\n",
		"edges.csv": "from,to,at,size\na,b,1700000000,3\n",
		"graph.toml": `[tables.people]
			file = "nodes.csv"
			id = "id"
			columns.pay = "integer"
			columns.born = "date"
			columns.paid = "boolean"
			columns.mail = "identifier"
			columns.seen = { kind = "date", layout = "02/01/2006" }
			[tables.knows]
			file = "edges.csv"
			links = { from = "people", to = "people" }
			time = "at"
			columns.at = { kind = "integer", range = [0, 2000000000] }`,
	}.read("graph.toml", graphio.Options{}))
	var first []string
	for _, c := range g.VerbatimTable().Columns {
		first = append(first, fmt.Sprint(c.Kind, " ", c.Marked(0), " ", c.Identifier))
	}
	check.Equal(t, "the first row", first, []string{
		"text a false", "integer 5 false", "date 1990-01-31 false", "date 31/01/2024 false", "boolean true false",
		"text a@b.c true",
	})
	r := g.VerbatimRelation(g.Relations()[0])
	check.Equal(t, "the edges' columns", r.Table.Names(), []string{"at"})
	check.Equal(t, "dated by its values and by its range", []bool{g.Relations()[0].Clock.Dated, r.Clock.Dated},
		[]bool{true, false})
}

func TestATypedFormatDeclaresTheKindThatItStores(t *testing.T) {
	days := table.Column{Name: "day", Kind: table.Integer}
	for day := range 28 {
		days.Integers = append(days.Integers, int64(20200101+day%4*10000+day%12*100+day))
	}
	folder := t.TempDir()
	g := check.Must(graph.New(28, []graph.Edge{{U: 0, V: 1}}))
	g = check.Must(g.WithTable(table.Table{Columns: []table.Column{days}}))
	check.Must(graphio.Write(t.Context(), filepath.Join(folder, "edges.csv"), g))
	check.Must(graphio.Destination{Path: filepath.Join(folder, "p"), Tables: "parquet"}.Write(t.Context(), g))
	g = check.Must(graphio.Read(t.Context(), filepath.Join(folder, "edges.csv"),
		graphio.Options{NodeTable: filepath.Join(folder, "p", "nodes.parquet"), ID: "id"}))
	check.Equal(t, "inferred and verbatim", []table.Kind{g.Table().Columns[1].Kind, g.VerbatimTable().Columns[1].Kind},
		[]table.Kind{table.Date, table.Integer})
	check.Equal(t, "values", g.VerbatimTable().Columns[1].Integers, days.Integers)
}

func TestAReplacedColumnLosesItsVerbatimCells(t *testing.T) {
	g := readingsOf("x", []string{"1", "NA"})[0]
	same := check.Must(g.WithTable(g.Table().Without("id")))
	check.Equal(t, "kept", same.VerbatimTable().Columns[0].Texts, []string{"1", "NA"})
	masked := table.Column{Name: "x", Kind: table.Text, Texts: strings.Fields("* *")}
	other := check.Must(g.WithTable(table.Table{Columns: []table.Column{masked}}))
	check.Equal(t, "replaced", other.VerbatimTable().Columns[0].Texts, masked.Texts)
}
